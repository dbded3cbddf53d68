package difftest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
)

// A reader is how one library defines a string with a default, and reads it by name.
type reader struct {
	imports map[string]string
	// param is the parameter x through which a handler reads.
	param string
	// define and read are formats for a name, and define for a default too.
	define, read string
	// run is a format for a function that builds a command or tool from definitions and a handler's body, and runs it.
	run string
}

var readers = []reader{
	{
		libraries["cobra"].imports, "x *cobra.Command", "x.Flags().String(%q, %q, \"\")\n", "first(x.Flags().GetString(%s))",
		"x := &cobra.Command{Use: \"app\", Run: func(x *cobra.Command, _ []string) {\n%[2]s}}\n%[1]sx.SetArgs([]string{})\n_ = x.Execute()\n",
	},
	{
		libraries["urfave3"].imports, "x *cli.Command", "&cli.StringFlag{Name: %q, Value: %q},\n", "x.String(%s)",
		"_ = (&cli.Command{Name: \"app\", Flags: []cli.Flag{\n%s}, Action: func(_ context.Context, x *cli.Command) error {\n%sreturn nil\n}}).Run(context.Background(), []string{\"app\"})\n",
	},
	{
		libraries["mcpgo"].imports, "x mcp.CallToolRequest", "mcp.WithString(%q, mcp.DefaultString(%q)),\n", "x.GetString(%s, \"\")",
		"s := server.NewMCPServer(\"app\", \"1\")\ns.AddTool(mcp.NewTool(\"t\",\n%s), func(_ context.Context, x mcp.CallToolRequest) (*mcp.CallToolResult, error) {\n%sreturn nil, nil\n})\ncall.WithDefaults(s)\n",
	},
}

// opposites are names that are a slip apart, and mean different things.
var opposites = [][2]string{{"insecure", "secure"}, {"include", "exclude"}, {"min-size", "max-size"}, {"ipv6", "ipv4"}, {"port", "sort"}}

// slippedProgram returns a package whose function Run prints what it reads: as it was meant, and with one slip.
func slippedProgram(id uint64) (meant, slipped string) {
	p := &program{Rand: rand.New(rand.NewPCG(id, 1)), id: id}
	r := readers[id%uint64(len(readers))]
	right := pick(p, "dry-run", "log-file", "per-page")
	wrong := pick(p, strings.ReplaceAll(right, "-", "_"), strings.ReplaceAll(right, "-", ""), strings.ToUpper(right))
	defined, forgotten := []string{right, pick(p, "tag", "zone")}, ""
	if p.oneIn(4) { // the slip is a missing definition, and the read is right
		pair := pick(p, opposites...)
		right, wrong, defined[0], forgotten = pair[0], pair[0], pair[1], pair[0]
	}
	idiom := p.IntN(7)
	write := func(name string, defined ...string) string {
		definitions := func(names ...string) (text string) {
			for _, name := range names {
				if name != "" {
					text += fmt.Sprintf(r.define, name, "value of "+name)
				}
			}
			return text
		}
		show := func(key string) string { return "fmt.Print(" + fmt.Sprintf(r.read, key) + ", \";\")\n" }
		literal := fmt.Sprintf("%q", name)
		// Where the slipped literal has a second use, the program as it was meant has two literals.
		other := fmt.Sprintf("%q", wrong)
		var body, helpers, second string
		switch idiom {
		case 0, 1:
			body = show(literal)
		case 2:
			body, helpers = "show(x)\n", fmt.Sprintf("func show(%s) {\n%s}\n", r.param, show(literal))
		case 3:
			if name == wrong {
				other = "key"
			}
			body = "key := " + literal + "\n" + show("key") + "fmt.Print(\"APP_\" + " + other + ")\n"
		case 4:
			if name == wrong {
				other = "key"
			}
			body, helpers = "show(x, "+literal+")\n", fmt.Sprintf("func show(%s, key string) {\n%sfmt.Print(%s)\n}\n", r.param, show("key"), other)
		case 5: // a second command or tool has the slipped spelling, and shares the code
			body, second = "show(x)\n", "show(x)\n"
			if name != wrong {
				second = show(other)
			}
			helpers = fmt.Sprintf("func show(%s) {\n%s}\n", r.param, show(literal))
			second = "{\n" + fmt.Sprintf(r.run, definitions(wrong), second) + "}\n"
		case 6: // the first read hides the second
			body = "if " + fmt.Sprintf(r.read, literal) + " != \"\" {\n" + show(literal) + "}\n"
		}
		imports := map[string]string{"call": modulePath + "/probe/call"}
		maps.Copy(imports, r.imports)
		code := "func Run() {\n" + second + fmt.Sprintf(r.run, definitions(defined...), body) + "}\n\n" + helpers
		return goFile(p.folder(), code+"\nfunc first(s string, _ error) string { return s }\n", imports)
	}
	return write(right, append(defined, forgotten)...), write(wrong, defined...)
}

// TestFixesKeepTheMeaning applies every fix that opvet offers, and demands that each program that it
// has changed then behaves as the program without the slip does.
func TestFixesKeepTheMeaning(t *testing.T) {
	dir, slipped := newModule(t), map[uint64]string{}
	var calls strings.Builder
	imports := map[string]string{}
	for i := range uint64(*count) {
		name := fmt.Sprint("p", *seed+i)
		meant, text := slippedProgram(*seed + i)
		slipped[*seed+i] = text
		for folder, text := range map[string]string{"meant": meant, "slipped": text} {
			harness.Write(t, filepath.Join(dir, folder, name, "run.go"), text)
		}
	}
	harness.Lint(t, dir, "--fix", "./slipped/...")

	fixed := make([]int, len(readers))
	for id, before := range slipped {
		name := fmt.Sprint("p", id)
		after, err := os.ReadFile(filepath.Join(dir, "slipped", name, "run.go"))
		if err != nil {
			t.Fatal(err)
		}
		if string(after) != before {
			fixed[id%uint64(len(readers))]++
			imports["meant"+name], imports["slipped"+name] = modulePath+"/meant/"+name, modulePath+"/slipped/"+name
			fmt.Fprintf(&calls, "fmt.Print(\"%[1]s\\t\")\nmeant%[1]s.Run()\nfmt.Print(\"\\t\")\nslipped%[1]s.Run()\nfmt.Println()\n", name)
		}
	}
	if t.Logf("of %d programs, by library, %v got a fix", *count, fixed); *count >= 64 && slices.Contains(fixed, 0) {
		t.Fatal("the round tests no fix of some library")
	}
	harness.Write(t, filepath.Join(dir, "compare", "main.go"), goFile("main", "func main() {\n"+calls.String()+"}\n", imports))
	for line := range strings.Lines(string(harness.Go(t, dir, nil, "run", "-mod=mod", "./compare"))) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if name, meant, got := fields[0], fields[1], fields[2]; got != meant || !strings.Contains(meant, "value of") {
			t.Errorf("%s prints %q once it is fixed, and %q without the slip; repeat it with -seed %s -programs 1", name, got, meant, name[1:])
		}
	}
}
