package eval_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// These programs define and read flags of package flag, which shows what the evaluator knows of their values and paths.

const defineX = `flag.Bool("x", false, "")` + "\n"

var twice = []string{"OP301 -x"}

func TestValues(t *testing.T) {
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{
		{
			Says:  "names are computed through structs, pointers, maps, closures and generic functions",
			Decls: "type row struct{ name string }\nfunc first[T any](list ...T) T { return list[0] }",
			Main: `rows := map[string]*row{"k": {}}
				func(r *row) { r.name = strings.ToLower("X") }(rows["k"])
				flag.Bool(first(rows["k"]).name, false, "")
				` + defineX,
			Finds: twice,
		},
		{
			Says:  "a method is found through an interface and an embedded field",
			Decls: "type named struct{}\nfunc (named) name() string { return \"x\" }\ntype outer struct{ named }",
			Main:  "var v interface{ name() string } = &outer{}\nflag.Bool(v.name(), false, \"\")\n" + defineX,
			Finds: twice,
		},
		{
			Says:  "a context keeps its values, also under a key in a variable",
			Decls: "type key string\nvar nameKey, otherKey key = \"name\", \"other\"",
			Main: `ctx := context.WithValue(context.WithValue(context.Background(), nameKey, "x"), otherKey, "y")
				flag.Bool(ctx.Value(nameKey).(string), false, "")
				` + defineX,
			Finds: twice,
		},
		{
			Says: "sorting a slice that was appended to leaves the first one alone",
			Main: `names := []string{"x"}
				slices.Sort(append(names, "a"))
				flag.Bool(names[0], false, "")
				` + defineX,
			Finds: twice,
		},
		{
			Says:  "a phrase that a translator may override is taken at its default, and a word is not",
			Decls: "func tr(key, text string) string {\nif other, ok := os.LookupEnv(key); ok { return other }\nreturn text\n}",
			Main:  `flag.Bool("x", false, tr("X", "say more"))` + "\n" + `flag.Bool("y", false, tr("Y", "word"))`,
			Check: func(t *testing.T, m *model.Model) {
				if flags := m.FlagSets[0].Entries; !flags[0].Usage.Is("say more") || flags[1].Usage.Known {
					t.Errorf("the usages are %+v and %+v", flags[0].Usage, flags[1].Usage)
				}
			},
		},
		{
			Says:  "a variable that is only cloned keeps its value",
			Decls: "type option struct{ off bool }\nvar base option\nfunc (o *option) clone() *option { c := *o; return &c }\nfunc get() *option { return base.clone() }",
			Main:  defineX + "if !get().off {\n" + defineX + "}",
			Finds: twice,
		},
		{
			Says: "a variable that unknown code has had is lost",
			Main: "name := \"x\"\n_, _ = fmt.Sscan(\"y\", &name)\nflag.Bool(name, false, \"\")\n" + defineX,
		},
		{
			Says:  "a string that the linker may set decides no comparison",
			Decls: `var mode = "debug"`,
			Main:  defineX + "if mode == \"debug\" {\n" + defineX + "}",
		},
	})
}

func TestPaths(t *testing.T) {
	const onInput, onLost = `if os.Getenv("A") == "1" {` + "\n", "if time.Now().Unix() == 1 {\n"
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{
		{Says: "the arms of a branch exclude each other", Main: onInput + defineX + "} else {\n" + defineX + "}"},
		{Says: "the environment can take any branch", Main: defineX + onInput + defineX + "}", Finds: twice},
		{Says: "no proof rests on a lost value", Main: defineX + onLost + defineX + "}"},
		{Says: "mixing a lost value with a free one does not free it", Main: defineX + "if os.Getenv(time.Now().String())+time.Now().String() == \"1\" {\n" + defineX + "}"},
		{Says: "code that collides with itself is faulty whenever it runs", Main: onLost + defineX + defineX + "}", Finds: twice},
		{Says: "a check is taken to be passable", Main: defineX + onLost + "os.Exit(1)\n}\n" + defineX, Finds: twice},
		{Says: "an exit ends its paths", Main: onInput + defineX + "os.Exit(0)\n}\n" + defineX},
		{Says: "a function's name does not make it exit", Decls: "func fatal() {}", Main: onInput + defineX + "fatal()\n}\n" + defineX, Finds: twice},
		{Says: "a goroutine that exits does not end its caller's paths", Main: "go func() { os.Exit(1) }()\n" + defineX + defineX, Finds: twice},
		{Says: "a loop over a known table is unrolled", Main: "for range []int{1, 2} {\n" + defineX + "}", Finds: twice},
		{Says: "a loop of unknown length may turn only once", Main: "for range time.Now().Second() {\n" + defineX + "}"},
		{Says: "a deferred call runs", Main: defineX + "defer " + defineX, Finds: twice},
		{
			Says:  "a Once runs its function once",
			Decls: "var once sync.Once\nfunc define() { once.Do(func() { " + defineX + " }) }",
			Main:  "define()\ndefine()",
		},
		{
			Says: "two Onces of unknown origin may be the same",
			Main: "set := flag.NewFlagSet(\"\", 0)\nvar a, b *sync.Once\n_, _ = fmt.Sscan(\"\", &a, &b)\n" +
				"a.Do(func() { set.Bool(\"x\", false, \"\") })\nb.Do(func() { set.Bool(\"x\", false, \"\") })",
		},
	})
}

func TestRoots(t *testing.T) {
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{
		{
			Says:  "a function that nothing calls is evaluated by itself",
			Decls: "func build() { set := flag.NewFlagSet(\"\", 0)\nset.Bool(\"x\", false, \"\")\nset.Bool(\"x\", false, \"\") }",
			Finds: twice,
		},
		{
			Says: "what one such function stores, another does not see",
			Decls: "var name = \"y\"\nfunc a() { name = \"x\"\n_ = flag.NewFlagSet(\"\", 0) }\n" +
				"func b() { set := flag.NewFlagSet(\"\", 0)\nset.Bool(\"x\", false, \"\")\nset.Bool(name, false, \"\") }",
		},
		{
			Says:  "a function that unknown code is handed is evaluated too",
			Main:  "time.AfterFunc(1, func() {\n" + defineX + defineX + "})",
			Finds: twice,
		},
		{
			Says:  "a duplicate is found 200 calls deep",
			Decls: "func dive(n int) { if n > 0 { dive(n - 1) } else { " + defineX + " } }",
			Main:  defineX + "dive(200)",
			Finds: twice,
		},
	})
}
