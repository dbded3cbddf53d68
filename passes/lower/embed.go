package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/embeds"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// embedPatterns returns those of the go:embed directives in some comments, which may be nil.
func embedPatterns(docs ...*ast.CommentGroup) (patterns []string) {
	for _, doc := range docs {
		for i := 0; doc != nil && i < len(doc.List); i++ {
			if text := doc.List[i].Text; strings.HasPrefix(text, embeds.Directive) {
				patterns = append(patterns, embeds.Patterns([]byte(text))...)
			}
		}
	}
	return patterns
}

// embeddedValue returns the value of a variable that go:embed fills. An embed.FS has a field for each file.
func (f *function) embeddedValue(it *item) *ir.Node {
	var files []embeds.File
	for _, pattern := range it.embeds {
		if f.Embedded == nil {
			return unknown()
		}
		more := f.Embedded(f.unit.Pkg.Dir, pattern)
		if files = append(files, more...); len(more) == 0 {
			return unknown()
		}
	}
	slices.SortFunc(files, func(a, b embeds.File) int { return strings.Compare(a.Name, b.Name) })
	fs := &ir.Node{Op: ir.StructLit, T: f.typ(it.obj.Type())}
	for i, file := range slices.Compact(files) {
		fs.Kids = append(fs.Kids, &ir.Node{Op: ir.Entry, S: file.Name, Kids: []*ir.Node{f.embeddedFile(it.sym+"#"+strconv.Itoa(i), file)}})
	}
	if kindOf(it.obj.Type()) != reflect.Struct {
		return fs.Kids[0].Kids[0]
	}
	return fs
}

// embeddedFile declares a file's text as a constant of its own, so that what it says has positions in that file.
func (f *function) embeddedFile(sym string, file embeds.File) *ir.Node {
	if !file.Known {
		return unknown()
	}
	start := ir.Pos{Line: 1, Col: 1}
	d := &ir.Decl{Sym: sym, Kind: ir.VarDecl, Flags: ir.Constant, Pkg: f.unit.Pkg, File: file.Name, Pos: start}
	code := f.newFunction(nil).finish(nil, nil, block(node(ir.Return, &ir.Node{Op: ir.String, S: file.Text, Flags: ir.Raw, Pos: start})))
	code.Pos = start
	d.SetCode(code)
	f.unit.Decls, f.refs = append(f.unit.Decls, d), append(f.refs, sym)
	return &ir.Node{Op: ir.Global, S: sym, T: ir.Basic(reflect.String)}
}

// decodesDeclarations reports whether fn decodes JSON or YAML, in code that may be handed an embedded file.
func (f *function) decodesDeclarations(fn *types.Func) bool {
	path := fn.Pkg().Path()
	decodes := (strings.HasPrefix(fn.Name(), "Unmarshal") || fn.Name() == "Decode") && (path == "encoding/json" || library.YAML[path] != 0)
	return decodes && (f.item.has(ir.Touches) || f.embeds)
}
