package difftest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
	"github.com/opvet/opvet/internal/finding"
)

// claims gives, for each rule, the facts of probe/effects that its message asserts.
var claims = map[string]func(message string) []string{
	"OP104": ignoredFlag, "OP312": ignoredFlag,
	"OP313": func(message string) (facts []string) {
		for _, flag := range regexp.MustCompile(`--(\w+)`).FindAllStringSubmatch(message, -1) {
			facts = append(facts, part(`of "(.*?)"`, message)+" ignores "+flag[1])
		}
		return facts
	},
	"OP311": func(m string) []string {
		return []string{part(`of --\w+ of "(.*?)"`, m) + " lacks the default of " + part(`of --(\w+)`, m)}
	},
	"OP212": func(m string) []string { return []string{commandIn(m) + " panics"} },
	"OP105": func(m string) []string { return []string{"ignores " + part(`argument "(\w+)"`, m)} },
	"OP215": func(m string) []string { return []string{"lacks the default of " + part(`argument "(\w+)"`, m)} },
	"OP213": func(string) []string { return []string{"lacks content"} },
	"OP214": func(string) []string { return []string{"prints"} },
	"OP216": func(string) []string { return []string{"panics"} },
}

func part(pattern, message string) string {
	return regexp.MustCompile(pattern).FindStringSubmatch(message)[1]
}

// commandIn returns the first command that a message names. A program without commands is run as its "a".
func commandIn(message string) string { return part(`"(app.*?)"`, message+`"app a"`) }

func ignoredFlag(message string) []string {
	flag, command := part(`-(f\d)`, message), commandIn(message)
	if command == "app" {
		return []string{"app a ignores " + flag, "app b ignores " + flag}
	}
	return []string{command + " ignores " + flag}
}

// TestEffects runs each generated program with and without each input, and demands that the runs bear out every finding.
func TestEffects(t *testing.T) {
	dir, found := newModule(t), map[string]int{}
	imports := map[string]string{
		"cobra": "github.com/spf13/cobra", "viper": "github.com/spf13/viper", "mcp": mcpgoPath + "/mcp", "server": mcpgoPath + "/server",
		"kong": libraries["kong"].imports["kong"], "kingpin": libraries["kingpin"].imports["kingpin"], "flags": libraries["goflags"].imports["flags"],
		"ffcli": libraries["ffcli"].imports["ffcli"], "ff": libraries["ff4"].imports["ff"], "cli": libraries["urfave3"].imports["cli"], "flag": "flag",
		"effects": modulePath + "/probe/effects", "seen": modulePath + "/probe/effects/seen",
	}
	others, libraryOf, foundIn := slices.Sorted(maps.Keys(dispatchers)), map[string]string{}, map[string]int{}
	total := 5 * *count // the programs are small
	for first := 0; first < total; first += batchSize {
		if err := os.RemoveAll(filepath.Join(dir, "apart")); err != nil {
			t.Fatal(err)
		}
		var together, calls strings.Builder
		sources := map[string]string{}
		for i := first; i < min(first+batchSize, total); i++ {
			id := *seed + uint64(i)
			g, name := &inputs{Rand: rand.New(rand.NewPCG(id, 1))}, fmt.Sprint("p", id)
			generate, probe, main := g.commands, "OfCommands", "_ = build§().Execute()"
			switch id % 5 {
			case 0:
				generate, probe, main = g.tool, "OfTool", "_ = server.ServeStdio(build§())"
			case 1, 2:
				libraryOf[name] = others[id/5%uint64(len(others))]
				generate = func() string { return g.dispatch(dispatchers[libraryOf[name]]) }
				probe, main = "OfLines", "build§(os.Args[1:])"
			}
			unique := strings.NewReplacer("§", name).Replace
			sources[name] = unique(generate())
			harness.Write(t, filepath.Join(dir, "apart", name, "main.go"), goFile("main", sources[name]+unique("func main() { "+main+" }\n"), imports))
			together.WriteString(sources[name])
			fmt.Fprintf(&calls, "%q: effects.%s(build%[1]s),\n", name, probe)
		}
		harness.Write(t, filepath.Join(dir, "together/main.go"), goFile("main", together.String()+"func main() { effects.Print(map[string]effects.Facts{\n"+calls.String()+"}) }\n", imports))
		var facts map[string]map[string]bool
		var findings []finding.Finding
		harness.Decode(t, harness.Go(t, dir, nil, "run", "-mod=mod", "-gcflags="+modulePath+"/together=-N -l -dwarf=false", "./together"), &facts)
		harness.Decode(t, harness.Lint(t, dir, "--format", "json", "./apart/..."), &findings)
		for _, f := range findings {
			name, claim := filepath.Base(filepath.Dir(f.File)), claims[f.Code]
			if libraryOf[name] != "" {
				foundIn[libraryOf[name]+" "+f.Code]++
			}
			if found[f.Code]++; claim != nil && slices.ContainsFunc(claim(f.Message), func(fact string) bool { return !facts[name][fact] }) {
				t.Errorf("false alarm (-seed %s -programs 1): %s %s\n%s", name[1:], f.Code, f.Message, sources[name])
			}
		}
	}
	t.Logf("%d programs: %v, of which %v", total, found, foundIn)
	for _, library := range others {
		if *count >= 64 && foundIn[library+" OP104"] == 0 {
			t.Errorf("the round never tests OP104 in %s", library)
		}
	}
	for code := range claims {
		if *count >= 64 && found[code] == 0 {
			t.Errorf("the round never tests %s", code)
		}
	}
}

// inputs writes a program that reads some of its inputs, each in one of many ways. § makes its names unique.
type inputs struct {
	*rand.Rand
	decls, body strings.Builder
	names       int
}

func (g *inputs) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *inputs) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// function declares a function, and returns its name.
func (g *inputs) function(signature, body string) string {
	name := g.name("help") + "§"
	fmt.Fprintf(&g.decls, "func %s%s { %s }\n", name, signature, body)
	return name
}

// readField returns code that reads a field through o, which points to a struct of type options§.
func (g *inputs) readField(field string, depth int) string {
	if depth == 0 {
		return "seen.Out(o." + field + ")"
	}
	inner := g.readField(field, depth-1)
	switch g.IntN(9) {
	case 0:
		return g.function("(o *options§)", inner) + "(o)"
	case 1:
		return g.function("(v options§)", "o := &v; "+inner) + "(*o)"
	case 2:
		method := g.name("m")
		fmt.Fprintf(&g.decls, "func (o *options§) %s() { %s }\n", method, inner)
		return g.oneOf("o."+method+"()", "{ f := o."+method+"; f() }", "interface{ "+method+"() }(o)."+method+"()")
	case 3:
		return "for _, o := range []*options§{o} { " + inner + " }"
	case 4:
		return "{ o := " + g.function("(o *options§) *options§", "return o") + "(o); " + inner + " }"
	case 5:
		return "{ p := &o." + field + "; func() { seen.Out(*p) }() }"
	case 6:
		return "defer func(o *options§) { " + inner + " }(o)"
	case 7:
		return "{ var o2 *options§; o2 = o; o := o2; " + inner + " }"
	}
	return "{ w := struct{ o *options§ }{o}; o := w.o; " + inner + " }"
}

func (g *inputs) commands() string {
	hooks := map[string][]string{}
	g.decls.WriteString("type options§ struct{ F0, F1, F2 string }\nvar global0§, global1§ string\n")
	var definitions strings.Builder
	for i := range 2 + g.IntN(4) {
		owner, set, name, usual := g.oneOf("root", "a", "a", "b"), "Flags", fmt.Sprint("f", i), g.oneOf(`""`, `""`, `"usual"`)
		if owner == "root" {
			set = "PersistentFlags"
		}
		variable := g.oneOf("", "", "global0§", "global1§", "local", "o.F0", "o.F1", "o.F2")
		read := fmt.Sprintf("if f := cmd.Flag(%q); f != nil { seen.Out(f.Value) }", name)
		if variable == "" {
			fmt.Fprintf(&definitions, "%s.%s().String(%q, %s, \"\")\n", owner, set, name, usual)
		} else {
			fmt.Fprintf(&definitions, "%s.%s().StringVar(&%s, %q, %s, \"\")\n", owner, set, variable, name, usual)
		}
		switch field, isField := strings.CutPrefix(variable, "o."); {
		case variable == "" && g.IntN(3) > 0:
			key := g.oneOf("key", "key", "other")
			if g.IntN(4) == 0 {
				key, hooks[owner] = name, append([]string{"_ = viper.BindPFlags(cmd.Flags())"}, hooks[owner]...)
			} else {
				fmt.Fprintf(&definitions, "_ = viper.BindPFlag(%q, %s.%s().Lookup(%q))\n", key, owner, set, name)
			}
			read = fmt.Sprintf("seen.Out(viper.GetString(%q))", key)
		case variable == "" || g.IntN(6) == 0:
		case isField:
			read = g.readField(field, g.IntN(3))
		case variable != "local" && g.IntN(2) == 0:
			read = g.function("()", "seen.Out("+variable+")") + "()"
		default:
			read = "seen.Out(" + variable + ")"
		}
		for range g.IntN(3) {
			hook := g.oneOf(owner, owner, "root", "a", "b", "aHook")
			hooks[hook] = append(hooks[hook], read)
		}
	}
	hook := func(name string, last ...string) string {
		return "func(cmd *cobra.Command, args []string) {\n" + strings.Join(slices.Concat(hooks[name], last), "\n") + "\nseen.Out()\n}"
	}
	fmt.Fprintf(&g.body, "o, local := new(options§), \"\"\n_, _ = o, local\nglobal0§, global1§ = \"\", \"\"\nroot := &cobra.Command{Use: \"app\", PersistentPreRun: %s}\n", hook("root"))
	for _, name := range []string{"a", "b"} {
		validator := g.oneOf("nil", "cobra.ExactArgs(1)", "cobra.MaximumNArgs(2)", "cobra.MinimumNArgs(2)", "cobra.RangeArgs(1, 2)")
		fmt.Fprintf(&g.body, "%s := &cobra.Command{Use: \"%[1]s [WORD]...\", Args: %s, Run: %s}\n", name, validator, hook(name, g.index("cmd.Flags().NArg()")))
	}
	if g.IntN(2) == 0 {
		fmt.Fprintf(&g.body, "a.PersistentPreRun = %s\n", hook("aHook", g.oneOf("", "", "cmd.Root().PersistentPreRun(cmd, args)")))
	}
	return g.decls.String() + "func build§() *cobra.Command {\n" + g.body.String() + definitions.String() + "root.AddCommand(a, b)\nreturn root\n}\n"
}

// index returns code that indexes the arguments, perhaps after a check that may or may not suffice. count is how the library gives their number.
func (g *inputs) index(count string) string {
	n := g.oneOf("0", "1", "2")
	use := "seen.Out(" + g.oneOf("args[0]", "args[1]", "args[1:]", "args[2:]", "args") + ")"
	switch length := g.oneOf("len(args)", "len(args)", "len(args)", count, "len(args)+0", "len(strings.Join(args, \"\"))"); g.IntN(6) {
	case 0:
		return use
	case 1:
		return "if " + length + g.oneOf(" > ", " >= ", " == ", " != ") + n + " { " + use + " }"
	case 2:
		return "if " + length + g.oneOf(" < ", " <= ", " != ") + n + " { return }; " + use
	case 3:
		return "if " + g.function("(args []string) bool", "return len(args) > "+n) + "(args) { " + use + " }"
	case 4:
		return "switch " + length + " { case 0: default: " + use + " }"
	}
	return "for range args { " + use + " }"
}

func (g *inputs) tool() string {
	g.decls.WriteString("type options§ struct{ F0 string `json:\"a0\"`; F1 string `json:\"a1\"`; F2 string `json:\"a2\"` }\ntype total§ struct{ Sum int `json:\"sum\"` }\n")
	decodes := g.IntN(2) == 0
	if decodes {
		g.body.WriteString(g.oneOf(
			"o := new(options§); _ = req.BindArguments(o)",
			"var v options§; data, _ := json.Marshal(req.GetArguments()); _ = json.Unmarshal(data, &v); o := &v",
			"o := "+g.function("(req mcp.CallToolRequest) *options§", "var v options§; _ = req.BindArguments(&v); return &v")+"(req)",
		) + "\nif o == nil { return nil, nil }\n")
	}
	var options []string
	for i := range 3 {
		name := fmt.Sprint("a", i)
		options = append(options, fmt.Sprintf("mcp.WithString(%q, mcp.DefaultString(\"usual\"))", name))
		switch {
		case g.IntN(4) == 0:
		case decodes:
			g.body.WriteString(g.readField(fmt.Sprint("F", i), g.IntN(4)) + "\n")
		default:
			fmt.Fprintf(&g.body, g.oneOf("seen.Out(req.GetString(%q, \"usual\"))\n", "seen.Out(req.GetString(%q, \"odd\"))\n", "seen.Out(req.GetArguments()[%q])\n"), name)
		}
	}
	prints := g.oneOf("", "", "fmt.Println(1)", "fmt.Fprint(os.Stdout, 1)", "fmt.Fprint(io.Discard, 1)", "if seen.Text == \"never\" { fmt.Println(1) }")
	if g.IntN(2) == 0 {
		prints = g.function("()", g.oneOf("", "if seen.Text != \"never\" { return }; ")+prints) + "()"
	}
	result := g.oneOf("NewToolResultText(\"\")", "NewToolResultStructuredOnly(total§{})", "NewToolResultStructuredOnly(map[string]int{\"sum\": 1})", "NewToolResultStructuredOnly(map[string]int{})")
	template := "notes://" + g.oneOf("{id}", "{id}", "{id}", "{+path}", "{a,b}", "{?q*}", "{id", "{note-id}", "a b")
	return fmt.Sprintf(`%sfunc build§() *server.MCPServer {
s := server.NewMCPServer("demo", "1")
s.AddTool(mcp.NewTool("t", mcp.WithOutputSchema[total§](), %s), func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
%s%s
return mcp.%s, nil
})
func() {
defer func() { seen.Panicked = recover() != nil }()
s.AddResourceTemplate(mcp.NewResourceTemplate(%q, "note"), nil)
}()
return s
}
`, &g.decls, strings.Join(options, ", "), &g.body, prints, result, template)
}
