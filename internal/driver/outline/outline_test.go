package outline_test

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/driver/outline"
)

// Each declaration hides a trap for a reader that does not parse.
var declarations = []string{
	"func A() { _ = \"}\\\"}\"; _ = '}'; _ = '\\''; _ = `}\n\\` /* } */ // }\n}; var AfterA int",
	"var B = [...]struct{ x [len([2]int{1})]int }{{}, 5: {}}",
	"const C = len([ /* c */ ... ]func(){func() { _ = 1 }, nil}) / 1",
	"var D = [...][len([1]int{0})]int{{1}, {2}}",
	"type E struct /* { */ \n{ f func() interface{ m() hidden } `tag:\"{//\"` }; type hidden struct{ n int }",
	"type mystruct []int; var F, G = mystruct{1,\n2}, func() struct{ a int } { return struct{ a int }{1} }()",
	"const ( first = iota * 2; _; H ); const unused = 1",
	"type inner struct{}; func (inner) Visible() {}; func (inner) seal() {}; type I struct{ inner }; type Sealed interface{ seal() }; var J = accept(I{}); func accept[T Sealed](t T) T { return t }",
	"type K[T any] struct{}; func (k *K[T]) get() (t T) { return }; var L = new(K[string]).get()",
	"type M int; type alias = M; func (alias) ViaAlias() {}",
	"var n, N = pair(); func pair() (int, string) { return 0, \"\" }; var O, o error = nil, nil",
	"func P[T interface{ ~[]E }, E any](T, ...E) map[string]func() { return nil }",
	"type S struct{ a, b *leaf; c map[int]leaf; d []S; e chan<- leaf; f func(x leaf); g [2]*int }; type leaf struct{ N int }; var T = S{}.b.N",
	"type U struct{ p *U; c chan int }; func (u U) V(a, b int, c ...string) (d error) { return nil }; var W map[U]int",
	"const Q = `a\r\n{` + \"/*\" // \"\n/* ' */ var R = 'x' / 2",
}

// api type-checks files, and describes what importers can see, with its positions.
func api(t *testing.T, fset *token.FileSet, files []*ast.File, importer types.Importer) (*types.Package, string) {
	t.Helper()
	conf := types.Config{IgnoreFuncBodies: true, Importer: importer}
	pkg, err := conf.Check(files[0].Name.Name, fset, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			fmt.Fprintln(&b, fset.Position(object.Pos()), object, object.Type().Underlying())
			if c, ok := object.(*types.Const); ok {
				fmt.Fprintln(&b, c.Val().ExactString())
			}
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				if method.Obj().Exported() {
					fmt.Fprintln(&b, method)
				}
			}
		}
	}
	return pkg, b.String()
}

// essentials describes what decides whether an importer type-checks, from all of the source or from its least outline.
func essentials(t *testing.T, src string, least bool) string {
	t.Helper()
	fset, text := token.NewFileSet(), []byte(src)
	if least {
		text = outline.Compact(text)
	}
	files := []*ast.File{parse(t, fset, "p.go", text)}
	if least {
		outline.DropParameterNames(files, func(*ast.FuncDecl) bool { return false })
		outline.Prune(files, path.Base, true)
	}
	pkg, _ := api(t, fset, files, nil)
	var b strings.Builder
	arity := func(t types.Type) string {
		sig, _ := t.(*types.Signature)
		if sig == nil {
			return t.String()
		}
		return fmt.Sprint(sig.Params().Len(), sig.Results().Len(), sig.Variadic())
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if named, ok := object.Type().(*types.Named); !object.Exported() || ok && named.TypeParams() != nil {
			continue
		}
		fmt.Fprintln(&b, name, arity(object.Type()), types.Comparable(object.Type()), types.SizesFor("gc", "amd64").Sizeof(types.Default(object.Type())))
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				fmt.Fprintln(&b, method.Obj().Name(), arity(method.Type()))
			}
		}
	}
	return b.String()
}

func parse(t *testing.T, fset *token.FileSet, name string, src []byte) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(fset, name, src, parser.SkipObjectResolution)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return file
}

func TestOutlineKeepsTheAPI(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		src := "package p\n"
		for _, i := range random.Perm(len(declarations))[:1+random.IntN(len(declarations))] {
			src += declarations[i] + []string{"\n", "\r\n", "; ", " /*\n*/ ", " // {\n"}[random.IntN(5)]
		}
		fset := token.NewFileSet()
		_, want := api(t, fset, []*ast.File{parse(t, fset, "p.go", []byte(src))}, nil)
		files := []*ast.File{parse(t, fset, "p.go", outline.Skim([]byte(src)))}
		outline.Prune(files, path.Base, false)
		if _, got := api(t, fset, files, nil); got != want {
			t.Fatalf("source:\n%s\ngot:\n%s\nwant:\n%s", src, got, want)
		}
		if got, want := essentials(t, src, true), essentials(t, src, false); got != want {
			t.Fatalf("source:\n%s\ngot:\n%s\nwant:\n%s", src, got, want)
		}
		outline.Skim([]byte(src[:random.IntN(len(src))])) // a cut-off file must not panic
	}
}

func TestOutlineDropsTheRest(t *testing.T) {
	files := []*ast.File{parse(t, token.NewFileSet(), "p.go", outline.Skim([]byte(`package p
import ("body"; "private"; "public"; "field"; "value"; "element"; "method"; "pointer"; "reached"; _ "effect"; . "dot"; r "renamed")
func A(public.T, r.T) { body.F() }
func b(private.T) {}
type C struct { b field.T; p *pointer.T; q, s []reached.T }
var G = C{}.s
func (C) d(method.T) {}
var E int = value.V
var F = []int{element.V}
var _ = private.V`)))}
	if got, want := outline.Prune(files, path.Base, true), []string{"dot", "field", "public", "reached", "renamed"}; !slices.Equal(got, want) {
		t.Errorf("imports %v, want %v", got, want)
	}
}

// std loads the standard library from source, and records each package's API.
type std struct {
	t        *testing.T
	outlined bool
	fset     *token.FileSet
	packages map[string]*types.Package
	apis     map[string]string
}

func (s *std) Import(importPath string) (*types.Package, error) {
	if pkg := s.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	context := build.Default
	context.CgoEnabled = false
	dir := importPath
	if strings.HasPrefix(dir, "golang.org/") {
		dir = "vendor/" + dir
	}
	found, err := context.ImportDir(filepath.Join(context.GOROOT, "src", dir), 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range found.GoFiles {
		src, err := os.ReadFile(filepath.Join(found.Dir, name))
		if err != nil {
			return nil, err
		}
		if s.outlined {
			src = outline.Skim(src)
		}
		files = append(files, parse(s.t, s.fset, name, src))
	}
	if s.outlined {
		outline.Prune(files, func(p string) string { return path.Base(strings.TrimSuffix(p, "/v2")) }, false)
	}
	s.packages[importPath], s.apis[importPath] = api(s.t, s.fset, files, s)
	return s.packages[importPath], nil
}

func TestOutlineKeepsTheStandardLibrary(t *testing.T) {
	load := func(outlined bool) *std {
		return &std{t, outlined, token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}, map[string]string{}}
	}
	whole, outlined := load(false), load(true)
	if _, err := whole.Import("net/http"); err != nil {
		t.Fatal(err)
	}
	for importPath, want := range whole.apis {
		if _, err := outlined.Import(importPath); err != nil || outlined.apis[importPath] != want {
			t.Errorf("%s differs (%v)", importPath, err)
		}
	}
}

func TestDropData(t *testing.T) {
	const text = "package p\nvar a = []byte{1, 2, 3, 4,\n5, 6}; var b = []int{1, 2}\nvar c = []int{1, 2, 3, 4, n}\nvar d = `[]byte{1, 2, 3, 4, 5}`\n"
	got := string(outline.DropData([]byte(text), 3))
	if want := strings.Replace(text, "1, 2, 3, 4,\n5, 6", "0:0,\n    ", 1); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
