package lower

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/engine/ir"
)

var (
	testFiles    = token.NewFileSet()
	testImporter = importer.Default()
)

// lowered returns the declarations of package p by their names. A version makes it a dependency.
func lowered(t *testing.T, text, version string) map[string]*ir.Decl {
	t.Helper()
	decls := map[string]*ir.Decl{}
	unit, _ := lowerText(t, text, version)
	for _, d := range unit.Decls {
		decls[d.Name()] = d
	}
	return decls
}

func lowerText(t *testing.T, text, version string) (*ir.Unit, *ast.File) {
	t.Helper()
	file, err := parser.ParseFile(testFiles, "/p/p.go", "package p\n"+text, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	pkg, err := (&types.Config{Importer: testImporter}).Check("example.com/p", testFiles, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	var imports []string
	for _, imported := range pkg.Imports() {
		imports = append(imports, imported.Path())
	}
	module := &analysis.Module{Path: pkg.Path(), Version: version}
	source := Source{Fset: testFiles, Files: []*ast.File{file}, Pkg: pkg, Info: info, Module: module}
	return Package(source, ExtentOf(pkg.Path(), module, imports, nil), nil), file
}

// A driver keeps the units of a whole module, which must not cost the memory of its syntax.
func TestUnitLetsGoOfTheSyntax(t *testing.T) {
	unit, file := lowerText(t, `import "flag"; func Define() { flag.Bool("x", false, "use --x to do so") }`, "")
	syntax := weak.Make(file)
	if runtime.GC(); syntax.Value() != nil {
		t.Error("the syntax is still in memory")
	}
	runtime.KeepAlive(unit)
}

var flagNames = []struct {
	flag ir.Flags
	name string
}{
	{ir.Uses, "Uses"}, {ir.Touches, "Touches"}, {ir.Declares, "Declares"}, {ir.Own, "Own"}, {ir.Public, "Public"}, {ir.Inspects, "Inspects"},
	{ir.Standalone, "Standalone"}, {ir.Registers, "Registers"}, {ir.Exits, "Exits"}, {ir.Mutable, "Mutable"}, {ir.Constant, "Constant"},
}

// TestFlags says what lowering tells the evaluator of each declaration. A comment lists the flags of its line.
func TestFlags(t *testing.T) {
	const text = `import ("flag"; "fmt"; "os")

func Work(n int) int { return n + 1 }                          //
func Define(set *flag.FlagSet) { set.Bool("x", false, "") }    // Uses Touches Declares Own
func Wrap(name string) { Define(flag.NewFlagSet(name, 0)) }    // Uses Touches Declares Own
func Global(name string) { flag.Bool(name, false, "") }        // Uses Touches Declares Own Public
func Read(set *flag.FlagSet) { set.Lookup("x") }               // Uses Touches Own
func Show(set *flag.FlagSet) { fmt.Println(set.Name()) }       // Uses Touches Own Inspects
func InTest() bool { return flag.Lookup("test.v") != nil }     // Uses Touches Own Standalone
func Log(string) { InTest() }                                  //
func Client() *int { Wrap("private"); return nil }             // Uses Touches Declares Own Standalone
func Fetch(string) { Client() }                                // Uses Touches Declares
func Make() any { return options{} }                           // Touches Declares Own
func Offer(set *flag.FlagSet) { fmt.Println(options{}) }       // Uses Touches Declares Own
func Register(f func()) { table = append(table, f) }           // Registers
func Stop() { os.Exit(1) }                                     // Exits
func Fatal() {}                                                //
func Names() string { return linked + string(fixed) }          //
func Limit(string) int { return limit.n }                      //
func Offered(string) any { return offered }                    // Uses Touches Declares Own Public
var table []func()                                             // Mutable
var linked = "set with -X"                                     //
var fixed key = "not a plain string"                           // Constant

var limit = func() *size { Global("limit"); return nil }()
var offered = func() *options { Global("offer"); return nil }()

type size struct{ n int }
type key string
type options struct{}
func (options) Add(set *flag.FlagSet) { Define(set) }
`
	decls := lowered(t, text, "")
	for line := range strings.Lines(text) {
		code, want, ok := strings.Cut(line, " //")
		if !ok {
			continue
		}
		name, _, _ := strings.Cut(strings.Fields(code)[1], "(")
		var got []string
		for _, f := range flagNames {
			if decls[name].Has(f.flag) {
				got = append(got, f.name)
			}
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s has %v, want %v", name, got, strings.Fields(want))
		}
	}
}

// A record stays constant if all that it is lent to only reads it.
func TestLentRecords(t *testing.T) {
	const decls = `import "fmt"
type option struct { name string; also []string }
type named interface{ Name() string }
var o = option{name: "zone"}
var kept *option
func (o option) Name() string { return o.name }
func (o *option) Ask() { ask(o) }
func (o *option) Rename() { o.name = "" }
func (o *option) Keep() { kept = o }
func (o *option) Scan() { fmt.Scan(&o.name) }
func (o *option) Reset() { *o = option{} }
func (o *option) Alias() { o.also[0] = "" }
func ask(n named) { println(n.Name()) }
func show(o *option) { for range o.also { o.Ask() } }
func assert(n named) { n.(*option).name = "" }
`
	for use, want := range map[string]bool{
		"o.Ask()": true, "show(&o)": true, "ask(&o)": true,
		"o.Rename()": false, "o.Keep()": false, "o.Scan()": false, "o.Reset()": false, "o.Alias()": false, "assert(&o)": false, "fmt.Scan(&o)": false,
	} {
		if got := lowered(t, decls+"func Use() func() { println(o.name); return func() { "+use+" } }", "")["o"].Has(ir.Constant); got != want {
			t.Errorf("with %s, it is constant: %t", use, got)
		}
	}
}

func TestWhatIsLowered(t *testing.T) {
	const helpers = `func Filter[T any](list []T) []T { return list }
func Pointer(s string) *string { return &s }
func Work() { reached() }
func reached() {}
func unreached() {}
`
	const withLibrary = "import \"flag\"\nfunc Add(set *flag.FlagSet) { reached() }\n" + helpers
	for _, c := range []struct{ says, text, version, want string }{
		{"all that the user's package offers can reach", helpers, "", "Filter Pointer Work reached"},
		{"of a dependency, generic functions and those that make a pointer", helpers, "v1.0.0", "Filter Pointer"},
		{"and what touches a library, with all that it reaches", withLibrary, "v1.0.0", "Add Filter Pointer reached"},
	} {
		var got []string
		for name, d := range lowered(t, c.text, c.version) {
			if d.Kind == ir.FuncDecl {
				got = append(got, name)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.says, got, c.want)
		}
	}
}

// A check is a branch with one arm that gives up. The evaluator takes it to be passable.
func TestChecks(t *testing.T) {
	for body, want := range map[string]bool{
		`if bad { return errors.New("bad") }; return nil`:     true,
		`if bad { panic("bad") }; return nil`:                 true,
		`if !bad { println() } else { panic(1) }; return nil`: true,
		`if bad { println() }; return nil`:                    false,
	} {
		got := false
		code := lowered(t, "import \"errors\"\nvar _ = errors.New\nfunc F(bad bool) error {"+body+"}", "")["F"].Code()
		code.Walk(func(n *ir.Node) { got = got || n.Op == ir.If && n.Has(ir.Check) })
		if got != want {
			t.Errorf("%s has a check: %t", body, got)
		}
	}
}

// MayMatter decides by text alone whether a dependency's file is parsed with its bodies, so it must spare no helper and no sign.
func TestMayMatter(t *testing.T) {
	for text, want := range map[string]bool{
		"func Map[T any](v T) T {":            true,
		"func String(v string) *string {":     true,
		"func run() { parse(os.Args[1:]) }":   true,
		`const method = "tools/list"`:         true,
		"func IsNil(v any) bool {":            true,
		"func New(name string) *Client {":     false,
		"func (c *Client) Names() []string {": false,
	} {
		if got := MayMatter([]byte("package p\n" + text + "\n")); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
