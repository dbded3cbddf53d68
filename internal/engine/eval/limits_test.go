package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/model"
)

// repeat joins n copies of a format, which has each one's number as its first operand and the next as its second.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"%.0[1]s%.0[2]s\n", fmt.Sprint(i), fmt.Sprint(i+1))
	}
	return text.String()
}

// TestLimits has a program that reaches each limit. The model must name the limit, and must no longer do so
// once the limit is lifted. The two budgets of steps are lowered first, to keep the test quick.
func TestLimits(t *testing.T) {
	const named = `root := &cobra.Command{Use: "app"}
		root.Flags().Bool("x", false, "")
		%s
		_ = root.Execute()`
	again := func(condition string) string {
		return fmt.Sprintf(named, "if "+condition+" {\nroot.Flags().Bool(\"x\", false, \"\")\n}")
	}
	const busy = `func busy(c *cobra.Command) { for i := range 500 { c.Flags().Bool(fmt.Sprint("f", i), false, "") } }`
	inputs := repeat(24, `e%[1]s := os.Getenv("%[1]s") == "1"`)
	programs := map[*limit.Limit]adaptertest.Spec{
		limit.RootSteps:    {Decls: busy, Main: fmt.Sprintf(named, "busy(root)")},
		limit.PackageSteps: {Decls: busy, Main: fmt.Sprintf(named, "busy(root)")},
		limit.Depth: {
			Decls: `func dive(c *cobra.Command, n int) { if n > 0 { dive(c, n-1) } else { c.Flags().Bool("y", false, "") } }`,
			Main:  fmt.Sprintf(named, "dive(root, 600)"),
		},
		limit.Size: {Main: "list := []int{1}\nfor range 17 { list = append(list, list...) }\n" + again("len(list) == 1<<17")},
		limit.HelperSteps: {
			Decls: "func sum() (n int) {\nfor i := 0; i < 5000; i++ { n += 1 }\nreturn n\n}",
			Main:  again("sum() == 5000"),
		},
		limit.HelperBranches: {
			Decls: "func yes() bool { return true }\nfunc wander() bool {\n" + repeat(20, `if os.Getenv("%[1]s") == "1" { fmt.Println() }`) + "return yes()\n}",
			Main:  again("wander()"),
		},
		limit.RepeatSteps: {
			Decls: "type box struct{ on bool }\nfunc fill(b *box) {\n" + repeat(200, "_ = %[1]s + len(\"\"[:0])") + "b.on = true\n}",
			Main:  "fill(new(box))\nfill(new(box))\nb := new(box)\nfill(b)\n" + again("b.on"),
		},
		limit.Turns: {
			Main: "n := 0\nfor {\nif n++; n == 20 { break }\n}\n" + again("n == 20"),
		},
		limit.Alternatives: {
			Main: "word, name := os.Getenv(\"A\"), \"\"\n" + repeat(20, `if word == "%[1]s" { name = "n%[1]s" }`) + again(`name == "n3"`),
		},
		limit.ConditionNodes: {
			Main: inputs + again(strings.ReplaceAll(repeat(24, "e%[1]s !="), "\n", " ")+`(os.Getenv("A") == "1" && os.Getenv("B") == "1")`),
		},
		limit.ConditionWork: {
			Main: inputs + again("!(e0 && e12 || e1 && e13 || e2 && e14 || e3 && e15 || e4 && e16 || e5 && e17 || e6 && e18 || e7 && e19 || e8 && e20 || e9 && e21 || e10 && e22 || e11 && e23)"),
		},
		limit.Rivals: {
			Main: "root := &cobra.Command{Use: \"app\"}\nswitch os.Getenv(\"A\") {\n" + repeat(40, `case "%[1]s": root.Flags().Bool("x", false, "")`) + "}\n_ = root.Execute()",
		},
	}
	lowered := map[*limit.Limit]int{limit.RootSteps: 10_000, limit.PackageSteps: 10_000}
	for l, spec := range programs {
		for _, lifted := range []bool{false, true} {
			restore := setLimits(l, lowered[l], lifted)
			spec.Says, spec.AnyFindings = fmt.Sprintf("%s lifted=%t", l.Name, lifted), true
			spec.Check = func(t *testing.T, m *model.Model) {
				if reached := slices.ContainsFunc(m.AllGaps(), func(gap model.Gap) bool { return gap.Limit == l }); reached == lifted {
					t.Errorf("the gaps are %+v", m.AllGaps())
				}
			}
			adaptertest.Run(t, library.Cobra, []adaptertest.Spec{spec})
			restore()
		}
	}
	// TestWrapping and the adapters' tests of CutShort have the other two.
	if len(programs)+2 != len(limit.All) || len(limit.All) > 15 {
		t.Errorf("there are %d limits, and %d programs", len(limit.All), len(programs))
	}
}

// setLimits gives l a lower value if that is not 0, or lifts it. A limit on conditions is tested with the other one lifted.
func setLimits(l *limit.Limit, lower int, lifted bool) (restore func()) {
	old := map[*limit.Limit]int{}
	set := func(l *limit.Limit, value int) { old[l], l.Value = l.Value, value }
	switch {
	case lifted:
		set(l, l.Value*1000)
	case lower != 0:
		set(l, lower)
	}
	if other := map[*limit.Limit]*limit.Limit{limit.ConditionWork: limit.ConditionNodes, limit.ConditionNodes: limit.ConditionWork}[l]; other != nil {
		set(other, other.Value*1000)
	}
	return func() {
		for l, value := range old {
			l.Value = value
		}
	}
}

func TestWrapping(t *testing.T) {
	wrapped := func(levels int) adaptertest.Spec {
		return adaptertest.Spec{
			Decls: "type box struct{ in *box; args map[string]any }\nfunc open(b *box) any {\nfor b.in != nil { b = b.in }\nreturn b.args[\"pge\"].(float64)\n}",
			Main: `server.NewMCPServer("app", "1").AddTool(mcp.NewTool("list", mcp.WithNumber("page")), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				fmt.Println(open(` + strings.Repeat("&box{in: ", levels-1) + "&box{args: r.GetArguments()" + strings.Repeat("}", levels) + `))
				return nil, nil
			})`,
		}
	}
	shallow, deep := wrapped(2), wrapped(4)
	shallow.Says, shallow.Finds = "arguments are found inside the program's own structs", []string{`OP209 tool "list" reads the argument "pge"`}
	deep.Says, deep.Check = "past the limit, the model says that they were not", func(t *testing.T, m *model.Model) {
		if len(m.Gaps) != 1 || m.Gaps[0].Limit != limit.Wrapping {
			t.Errorf("the gaps are %+v", m.Gaps)
		}
	}
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{shallow, deep}, library.MCPGoServer)
}

// TestRealWork has programs whose real work must not use up the steps, and one whose table must get enough of them.
func TestRealWork(t *testing.T) {
	defer setLimits(limit.RootSteps, 300_000, false)()
	defer setLimits(limit.PackageSteps, 300_000, false)()
	const commands = `root := &cobra.Command{Use: "app"}
		for i := range 100 { root.AddCommand(&cobra.Command{Use: fmt.Sprint("c", i), Run: func(*cobra.Command, []string) { fmt.Println(work(%s)) }}) }
		_ = root.Execute()`
	noGaps := func(t *testing.T, m *model.Model) {
		if len(m.Gaps) > 0 {
			t.Errorf("the gaps are %+v", m.Gaps)
		}
	}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{
			Says: "a client with a flag set of its own is evaluated once, and its callers are not",
			Decls: `func client() *int { set := pflag.NewFlagSet("", 0)
				for i := range 200 { set.Bool(fmt.Sprint("f", i), false, "") }
				return nil
			}
			func work(string) *int { return client() }`,
			Main: strings.Replace(commands, "%s", `""`, 1), Check: noGaps,
		},
		{
			Says:  "costly plain data is not built again for every command",
			Decls: "type config struct{ n int }\nfunc work() *config {\nc := new(config)\nfor range 2000 { c.n++ }\nreturn c\n}",
			Main:  strings.Replace(commands, "%s", "", 1), Check: noGaps,
		},
		{
			Says: "each row of a table earns a helper more steps",
			Decls: "type row struct{ name string }\nfunc last() (name string) {\nfor _, r := range []row{\n" + repeat(300, `{"n%[1]s"},`) +
				"} {\nfor range 60 { name = r.name }\n}\nreturn name\n}",
			Main:  "pflag.Bool(last(), false, \"\")\npflag.Bool(\"n299\", false, \"\")",
			Finds: []string{"OP301 --n299"},
		},
		{
			Says:  "a hook's helper may compute a name from the fields of a struct",
			Decls: "type key struct{ name string }\nfunc (k *key) flag() string { return k.name }",
			Main: `root := &cobra.Command{Use: "app", Run: func(c *cobra.Command, _ []string) { _, _ = c.Flags().GetBool((&key{"missing"}).flag()) }}
				_ = root.Execute()`,
			Finds: []string{"OP306 --missing"},
		},
		{
			Says:  "a function that fills a table gets more steps than a helper",
			Decls: "var names []func() string\nfunc fill() {\nfor i := 0; i < 5000; i++ {}\nfor n := 0; n < 2; n++ { names = append(names, func() string { return \"x\" }) }\n}",
			Main:  "fill()\nfor _, name := range names { pflag.Bool(name(), false, \"\") }",
			Finds: []string{"OP301 --x"},
		},
	}, library.Pflag)
}

// Programs without tools use the libraries of schemas too, and for their real work.
func TestSchemasWithoutTools(t *testing.T) {
	defer setLimits(limit.RootSteps, 400_000, false)()
	adaptertest.Run(t, library.JSONSchema, []adaptertest.Spec{{
		Says:  "such code is a helper",
		Decls: "func build() *jsonschema.Schema {\nn := 0\nfor n != 60_000 { n += 3; n -= 2 }\nreturn &jsonschema.Schema{MinItems: &n}\n}",
		Main:  "fmt.Println(build())",
	}})
}

// TestNoRepetition has programs in which each evaluation of some function makes a flag set, which counts them.
func TestNoRepetition(t *testing.T) {
	const mark = `pflag.NewFlagSet("mark", 0).Bool("x", false, "")`
	evaluated := func(want int) func(*testing.T, *model.Model) {
		return func(t *testing.T, m *model.Model) {
			got := 0
			for _, set := range m.FlagSets {
				if set.Name == "mark" {
					got++
				}
			}
			if got != want {
				t.Errorf("it was evaluated %d times, want %d", got, want)
			}
		}
	}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{
			Says:  "a validator that does not count the arguments, which is tried once and run once",
			Main:  "_ = (&cobra.Command{Use: \"app\", Run: func(*cobra.Command, []string) {}, Args: func(*cobra.Command, []string) error {\n" + mark + "\nreturn nil\n}}).Execute()",
			Check: evaluated(2), AnyFindings: true,
		},
		{
			Says: "a recursion through a struct of which nothing is known",
			Decls: "type option struct{ aliases []string }\nfunc add(o option) {\n" + mark + `
				for range o.aliases { var alias option; fmt.Sscan("", &alias); add(alias) } }`,
			Main:  `add(option{[]string{"a"}})`,
			Check: evaluated(2), AnyFindings: true,
		},
	}, library.Pflag)
}

// TestCharges has programs that take few steps to run, but much memory or time once they are in the model.
func TestCharges(t *testing.T) {
	defer setLimits(limit.PackageSteps, 60_000, false)()
	cutShort := func(t *testing.T, m *model.Model) {
		if !m.OutOfBudget() {
			t.Error("the budget has sufficed")
		}
	}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{
			Says: "each declaration", AnyFindings: true, Check: cutShort,
			Main: `set := new(cobra.Command).Flags()
				for i := range 1500 { set.Bool(strconv.Itoa(i), false, "") }`,
		},
		{
			Says: "each command", AnyFindings: true, Check: cutShort,
			Main: `for range 500 { _ = &cobra.Command{Use: "c"} }`,
		},
		{
			Says: "each ancestor of a command", AnyFindings: true, Check: cutShort,
			Main: `c := &cobra.Command{Use: "app"}
				for range 100 { below := &cobra.Command{Use: "c"}; c.AddCommand(below); c = below }
				_ = c.Execute()`,
		},
	})
}

func TestNoRepeatedCallback(t *testing.T) {
	adaptertest.Run(t, library.Pflag, []adaptertest.Spec{{
		Says: "a costly closure that declares nothing runs once for each thing that it holds",
		Decls: `func watch(name string) {
		pflag.NewFlagSet("own", 0).Bool("x", false, "")
		new(sync.Pool).Put(func() {
			for range 10000 { println(1) }
			for range 10000 { println(2) }
			println(pflag.CommandLine.Changed(name))
		})
	}`,
		Main: `pflag.Bool("a", false, ""); pflag.Bool("b", false, "")
	for range 5 { watch("a"); watch("b") }
	pflag.Parse()`,
		AnyFindings: true,
		Check: func(t *testing.T, m *model.Model) {
			if len(m.FlagReads) != 2 {
				t.Errorf("it ran %d times, want 2", len(m.FlagReads))
			}
		},
	}})
}
