// Package difftest compares opvet with the libraries themselves, on generated programs.
//
// Each program is written twice: as a main package for opvet, and as one file of a binary that
// holds a whole batch. There a probe from testdata builds it against the real library and tries
// every command. The probe alone decides whether the program is faulty.
package difftest

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
	"github.com/opvet/opvet/internal/finding"
)

var (
	count = flag.Int("programs", 64, "how many programs to generate")
	seed  = flag.Uint64("seed", 1, "the seed of the first program; each further one takes the next")
	only  = flag.String("libraries", "", "the `names` of the libraries to test, separated by commas (default all)")
	with  = flag.String("with", "", "`module@version`s to use instead of those in testdata/go.mod, separated by commas")
)

// batchSize keeps the compiler's memory small, while linking stays a small part of the time.
const batchSize = 400

// library is a generator of programs, and has a probe of its name.
type library struct {
	// generate writes the function that builds the program's surface, and returns its name.
	generate func(*program) string
	// use is the statement with which main uses the result; %s is that name.
	use     string
	imports map[string]string
}

const (
	pflagPath     = "github.com/spf13/pflag"
	mcpgoPath     = "github.com/mark3labs/mcp-go"
	mcpGolangPath = "github.com/metoro-io/mcp-golang"
	googlePath    = "github.com/google/jsonschema-go"
)

var libraries = map[string]library{
	"cobra":     {cobraProgram, "_ = %s().Execute()", map[string]string{"cobra": "github.com/spf13/cobra", "pflag": pflagPath}},
	"pflag":     {flagProgram("pflag"), "_ = %s().Parse(os.Args[1:])", map[string]string{"pflag": pflagPath}},
	"flag":      {flagProgram("flag"), "_ = %s().Parse(os.Args[1:])", map[string]string{"flag": "flag"}},
	"urfave2":   {urfaveProgram(2), "_ = %s().Run(os.Args)", map[string]string{"cli": "github.com/urfave/cli/v2"}},
	"urfave3":   {urfaveProgram(3), "_ = %s().Run(context.Background(), os.Args)", map[string]string{"cli": "github.com/urfave/cli/v3"}},
	"kong":      {kongProgram, "_, _ = %s().Parse(os.Args[1:])", map[string]string{"kong": "github.com/alecthomas/kong"}},
	"urfave1":   {urfave1Program, "_ = %s().Run(os.Args)", map[string]string{"cli": "github.com/urfave/cli"}},
	"kingpin":   {kingpinProgram, "_, _ = %s().Parse(os.Args[1:])", map[string]string{"kingpin": "github.com/alecthomas/kingpin/v2"}},
	"goflags":   {goFlagsProgram, "_, _ = %s().Parse()", map[string]string{"flags": "github.com/jessevdk/go-flags"}},
	"ffcli":     {ffcliProgram, "_ = %s().Parse(os.Args[1:])", map[string]string{"ffcli": "github.com/peterbourgon/ff/v3/ffcli", "flag": "flag"}},
	"ff4":       {ff4Program, "_ = %s().Parse(os.Args[1:])", map[string]string{"ff": "github.com/peterbourgon/ff/v4"}},
	"hashicorp": {hashicorpProgram, "_, _ = %s().Run()", map[string]string{"cli": "github.com/hashicorp/cli", "flag": "flag"}},
	"mcpgolang": {mcpGolangProgram, "_ = %s(stdio.NewStdioServerTransport()).Serve()", map[string]string{
		"mcp": mcpGolangPath, "transport": mcpGolangPath + "/transport", "stdio": mcpGolangPath + "/transport/stdio",
	}},
	"gosdk": {sdkProgram, "_ = %s().Run(context.Background(), &mcp.StdioTransport{})", map[string]string{
		"mcp": "github.com/modelcontextprotocol/go-sdk/mcp", "jsonschema": googlePath + "/jsonschema",
	}},
	"mcpgo": {mcpgoProgram, "_ = server.ServeStdio(%s())", map[string]string{
		"mcp": mcpgoPath + "/mcp", "server": mcpgoPath + "/server", "invopop": "github.com/invopop/jsonschema",
	}},
}

func TestMain(m *testing.M) { harness.Main(m) }

func TestAgainstLibraries(t *testing.T) {
	names := slices.Sorted(maps.Keys(libraries))
	if *only != "" {
		names = strings.Split(*only, ",")
	}
	dir := newModule(t)
	versions := versionsIn(t, dir)
	var faulty, items int
	for first := 0; first < *count; first += batchSize {
		var batch []*program
		for i := first; i < min(first+batchSize, *count); i++ {
			id := *seed + uint64(i)
			p := &program{Rand: rand.New(rand.NewPCG(id, 0)), id: id, library: names[id%uint64(len(names))], versions: versions}
			if libraries[p.library].generate == nil {
				t.Fatalf("no library %q", p.library)
			}
			p.build = libraries[p.library].generate(p)
			batch = append(batch, p)
		}
		writeBatch(t, dir, batch)
		ran, seen := runBatch(t, dir), analyseBatch(t, dir)
		for _, p := range batch {
			if compare(t, p, ran[p.folder()], seen[p.folder()]) {
				faulty++
			} else {
				items += len(ran[p.folder()].Surface)
			}
		}
	}
	t.Logf("%d programs: %d faulty, and %d commands, flags and tools in the others", *count, faulty, items)
	if *count >= 32 && (faulty == 0 || faulty == *count) {
		t.Error("the round tests only one side")
	}
}

// versionsIn returns a module's versions of those libraries whose API differs between the tested releases.
func versionsIn(t *testing.T, dir string) map[string]string {
	versions := map[string]string{}
	for line := range strings.Lines(string(harness.Go(t, dir, nil, "list", "-m", mcpgoPath, googlePath))) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		versions[path] = version
	}
	return versions
}

// outcome is what a probe, or opvet, makes of one program.
type outcome struct {
	Faults  []string
	Surface []string
	// Items counts the commands or tools, so that one that was declared and never arrived shows.
	Items int
}

// compare reports where opvet and the library disagree, and returns whether the program is faulty.
func compare(t *testing.T, p *program, ran, seen *outcome) (faulty bool) {
	t.Helper()
	if ran == nil || seen == nil {
		t.Fatalf("%s is missing from the probe's output (%v) or from opvet's (%v)", p.folder(), ran, seen)
	}
	if len(ran.Faults) == 0 && ran.Items < p.declared {
		ran.Faults = []string{fmt.Sprintf("%d of %d declarations arrived", ran.Items, p.declared)}
	}
	fail := func(what string, lines []string) {
		t.Errorf("%s (-libraries %s -seed %d -programs 1):\n\t%s", what, p.library, p.id, strings.Join(lines, "\n\t"))
		if *count == 1 {
			t.Logf("package main\n%s\npackage decl\n%s", &p.files[0], &p.files[1])
		}
	}
	var differences []string
	for _, side := range []struct {
		mark       string
		one, other []string
	}{{"library: ", ran.Surface, seen.Surface}, {"opvet:   ", seen.Surface, ran.Surface}} {
		for _, line := range side.one {
			if !slices.Contains(side.other, line) {
				differences = append(differences, side.mark+line)
			}
		}
	}
	switch faulty = len(ran.Faults) > 0; {
	case faulty && len(seen.Faults) == 0:
		fail("missed fault", ran.Faults[:1])
	case !faulty && len(seen.Faults) > 0:
		fail("false alarm", seen.Faults)
	case !faulty && len(differences) > 0:
		fail("different surface", differences)
	}
	return faulty
}

// newModule returns a module with the probes, and the library versions of the rules' own cases.
func newModule(t *testing.T) string {
	t.Helper()
	dir := harness.NewModule(t)
	harness.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	if *with != "" {
		harness.Go(t, dir, nil, append([]string{"get"}, strings.Split(*with, ",")...)...)
	}
	return dir
}

const modulePath = "example.com/cases"

func writeBatch(t *testing.T, dir string, batch []*program) {
	t.Helper()
	for _, folder := range []string{"apart", "together"} {
		if err := os.RemoveAll(filepath.Join(dir, folder)); err != nil {
			t.Fatal(err)
		}
	}
	var calls strings.Builder
	probes := map[string]string{"probe": modulePath + "/probe"}
	for _, p := range batch {
		for _, folder := range []string{"apart/" + p.folder(), "together"} {
			imports := maps.Clone(libraries[p.library].imports)
			imports["decl"] = modulePath + "/" + folder + "/decl"
			main := p.files[0].String()
			if folder != "together" {
				main += "func main() {\n" + fmt.Sprintf(libraries[p.library].use, p.build) + "\n}\n"
			}
			harness.Write(t, filepath.Join(dir, folder, p.folder()+".go"), goFile("main", main, imports))
			if p.files[1].Len() > 0 {
				harness.Write(t, filepath.Join(dir, folder, "decl", p.folder()+".go"), goFile("decl", p.files[1].String(), imports))
			}
		}
		probes[p.library+"probe"] = modulePath + "/probe/" + p.library
		fmt.Fprintf(&calls, "probe.Run(%q, func(o *probe.Outcome) { %sprobe.Try(o, %s) })\n", p.folder(), p.library, p.build)
	}
	harness.Write(t, filepath.Join(dir, "together/main.go"), goFile("main", "func main() {\n"+calls.String()+"probe.Print()\n}\n", probes))
}

func runBatch(t *testing.T, dir string) (outcomes map[string]*outcome) {
	t.Helper()
	harness.Decode(t, harness.Go(t, dir, nil, "run", "-mod=mod", "-gcflags="+modulePath+"/together/...=-N -l -dwarf=false", "./together"), &outcomes)
	return outcomes
}

func analyseBatch(t *testing.T, dir string) map[string]*outcome {
	t.Helper()
	outcomes := map[string]*outcome{}
	at := func(file string) *outcome {
		parts := strings.Split(filepath.ToSlash(file), "/")
		folder := parts[slices.Index(parts, "apart")+1]
		if outcomes[folder] == nil {
			outcomes[folder] = new(outcome)
		}
		return outcomes[folder]
	}
	var findings []finding.Finding
	harness.Decode(t, harness.Lint(t, dir, "--format", "json", "./apart/..."), &findings)
	for _, f := range findings {
		// No probe here can see what clients refuse, nor what is never read. TestEffects covers that.
		if !slices.Contains([]string{"OP104", "OP105", "OP208", "OP213"}, f.Code) {
			at(f.File).Faults = append(at(f.File).Faults, f.Code+" "+f.Message)
		}
	}
	var s surface
	harness.Decode(t, harness.Opvet(t, dir, "inspect", "--format", "json", "./apart/..."), &s)
	s.lines(func(file, line string) { at(file).Surface = append(at(file).Surface, line) })
	return outcomes
}
