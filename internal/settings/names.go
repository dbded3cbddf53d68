package settings

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckNames rejects the settings that name nothing: a glob that matches no file, and a package, function
// or document that does not exist. It looks at the files of every build, whatever the tags and platform.
//
// dependency returns the folder of a package of another module, or "" if there is no such package.
func (s *Settings) CheckNames(dependency func(importPath string) string) error {
	var errs []error
	fail := func(key string, i int, problem string) {
		if problem != "" {
			errs = append(errs, s.errorAt(s.lines[key][i], "%s: %s", key, problem))
		}
	}
	for i, glob := range s.Exclude {
		if !matchesAny(s.base(), normalGlob(glob)) {
			fail("exclude", i, fmt.Sprintf("%q matches no file or folder; a glob starts at the folder of %s", glob, FileName))
		}
	}
	for i, p := range s.Passthrough {
		fail("passthrough", i, s.passthroughProblem(p, dependency))
	}
	for i, m := range s.Manifests {
		if m.Package != "" && !isProgram(s.folderOf(s.Root, m.Package)) {
			fail("manifests", i, m.Package+" is not a main package")
		} else if m.OpenRPC != "" && !isFile(s.Path(m.OpenRPC)) {
			fail("manifests", i, m.OpenRPC+" does not exist")
		}
	}
	for i, entry := range s.Helpers {
		parent, isTree := strings.CutSuffix(entry, "/...")
		if dir := s.folderOf(s.Root, parent); !isProgram(dir) && (!isTree || !HasProgram(dir)) {
			fail("helpers", i, entry+" names no main package")
		}
	}
	return errors.Join(errs...)
}

func matchesAny(dir, glob string) bool {
	found := errors.New("found")
	err := doublestar.GlobWalk(os.DirFS(dir), glob, func(string, fs.DirEntry) error { return found }, doublestar.WithNoFollow())
	return errors.Is(err, found)
}

// goFiles returns the Go files of a folder, for every build but without tests.
func goFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			names = append(names, filepath.Join(dir, name))
		}
	}
	return names
}

// isProgram reports whether a folder holds a main package. A file with a build constraint, such as a
// generator, may have another package name than the rest, so it counts only if all the files have one.
func isProgram(dir string) bool {
	inSomeBuild := false
	for _, name := range goFiles(dir) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			continue
		}
		line := buildLine(file)
		if line == "" {
			return file.Name.Name == "main"
		}
		inSomeBuild = inSomeBuild || file.Name.Name == "main" && line != "//go:build ignore"
	}
	return inSomeBuild
}

func buildLine(file *ast.File) string {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) {
				return strings.TrimSpace(comment.Text)
			}
		}
	}
	return ""
}

// HasProgram reports whether the pattern dir/... has a main package, in dir's module or in a nested one.
func HasProgram(dir string) bool {
	entries, _ := os.ReadDir(dir) // a missing folder has none
	return isProgram(dir) || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		skipped := name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor"
		return entry.IsDir() && !skipped && HasProgram(filepath.Join(dir, name))
	})
}

// passthroughProblem says what is wrong with an entry of passthrough, or returns "".
func (s *Settings) passthroughProblem(p Passthrough, dependency func(string) string) string {
	// The import path may itself have dots after its last slash, so each dot there may be its end.
	for dot := strings.LastIndexByte(p.Func, '/') + 1; dot < len(p.Func); dot++ {
		if p.Func[dot] != '.' {
			continue
		}
		path, name := p.Func[:dot], p.Func[dot+1:]
		files := goFiles(s.importedFolder(path))
		if len(files) == 0 {
			files = goFiles(dependency(path))
		}
		if len(files) == 0 {
			continue
		}
		funcs := declaredFuncs(files)
		signature, declared := funcs[name]
		switch {
		case !declared:
			return fmt.Sprintf("%s has no function, method or function type %q%s", path, name, hint(name, slices.Sorted(maps.Keys(funcs))))
		case signature != nil && p.Argument > signature.Params.NumFields():
			return fmt.Sprintf("%s has no argument %d", p.Func, p.Argument)
		}
		return ""
	}
	return "there is no package for " + p.Func + "; write its whole import path"
}

// declaredFuncs returns the functions, methods (as Type.Method) and function types of some files.
// A type that is defined from another named one may be a function type too, and has a nil signature.
func declaredFuncs(files []string) map[string]*ast.FuncType {
	funcs := map[string]*ast.FuncType{}
	for _, name := range files {
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution) // loading reports the errors
		if file == nil {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				funcs[receiverPrefix(node)+node.Name.Name] = node.Type
				return false
			case *ast.TypeSpec:
				addFuncsOfType(funcs, node)
				return false
			}
			return true
		})
	}
	return funcs
}

func addFuncsOfType(funcs map[string]*ast.FuncType, spec *ast.TypeSpec) {
	switch t := spec.Type.(type) {
	case *ast.FuncType:
		funcs[spec.Name.Name] = t
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		funcs[spec.Name.Name] = nil
	case *ast.InterfaceType:
		for _, method := range t.Methods.List {
			if signature, ok := method.Type.(*ast.FuncType); ok {
				funcs[spec.Name.Name+"."+method.Names[0].Name] = signature
			}
		}
	}
}

// receiverPrefix returns "Type." for a method, and "" for a function.
func receiverPrefix(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() > 0 {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}
