package lower

import (
	"go/ast"
	"go/build/constraint"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// listFiles records which files the host has chosen. No host says what build context it loaded,
// so this is how a later stage tells whether it is the one that a manifest describes.
func (p *pkg) listFiles() {
	if p.unit.Pkg.ThirdParty {
		return
	}
	for _, file := range p.Files {
		at := p.Fset.Position(file.Package)
		p.unit.Files = append(p.unit.Files, ir.File{Name: filepath.Base(at.Filename), Constraint: constraintOf(file), Loaded: true, Line: int32(at.Line)})
	}
	for _, name := range p.IgnoredFiles {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := p.ReadFile(name) // one that cannot be read has no constraint to excuse its absence
		file, _ := parser.ParseFile(token.NewFileSet(), name, append(text, '\n'), parser.PackageClauseOnly|parser.ParseComments)
		p.unit.Files = append(p.unit.Files, ir.File{Name: filepath.Base(name), Constraint: constraintOf(file)})
	}
	for _, it := range p.order {
		if it.queued && it.fn != nil {
			p.notePlatform(it.fn)
		} else if it.queued && it.value != nil {
			p.notePlatform(it.value)
		}
	}
	for _, file := range p.Files { // a constant's value is copied to wherever it is used
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
				p.notePlatform(group)
			}
		}
	}
}

// notePlatform ties the package to the platform that it was loaded for, if some of its code uses a
// constant that differs between platforms. It does so as a file with no name and that constraint would.
func (p *pkg) notePlatform(code ast.Node) {
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		c, ok := p.Info.Uses[id].(*types.Const)
		if !ok || c.Pkg() == nil {
			continue
		}
		file := ir.File{Loaded: true}
		switch c.Pkg().Path() + "." + c.Name() {
		case "runtime.GOOS", "runtime.GOARCH": // an editor may load another platform than that of its own process
			file.Constraint = constant.StringVal(c.Val())
		case "os.DevNull", "os.PathSeparator", "os.PathListSeparator", "path/filepath.Separator", "path/filepath.ListSeparator":
			if file.Constraint = "!windows"; p.GOOS == "windows" {
				file.Constraint = "windows"
			}
		case "math.MaxInt", "math.MinInt", "math.MaxUint", "strconv.IntSize", "math/bits.UintSize":
			file.Constraint = p.GOARCH
		}
		if file.Constraint != "" && !slices.Contains(p.unit.Files, file) {
			p.unit.Files = append(p.unit.Files, file)
		}
	}
}

func constraintOf(file *ast.File) string {
	for _, group := range file.Comments {
		if file.Package.IsValid() && group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) {
				return strings.TrimSpace(strings.TrimPrefix(comment.Text, "//go:build"))
			}
		}
	}
	return ""
}
