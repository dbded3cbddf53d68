package analyzers_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/analyzers"
)

const mountPreamble = `package main

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

type words = []string
type Paging struct{ Page uint8 ` + "`json:\"page,omitempty\" default:\"1\"`" + ` }

var _, _ = time.Second, jsonschema.Schema{}

func run[In any](context.Context, any, In) (any, error) { return nil, nil }
func keep[In any](context.Context, *In) error          { return nil }
func parse(word string) (any, error)                   { return word, nil }
func other(name string, path ...string) *op.Projection[any, any, any] {
	return op.CLI(op.New(op.Spec{Name: name}, run[any]), op.Command[any, any]{Path: path})
}

func refusal(scenario func()) (why string) {
	defer func() {
		if r := recover(); r != nil {
			why = r.(error).Error()
		}
	}()
	scenario()
	return ""
}
`

// scenarios writes random command trees, each of which ends by mounting a random projection.
type scenarios struct{ *rand.Rand }

func (s scenarios) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// rarely gives one of the choices once in n times, and otherwise nothing.
func (s scenarios) rarely(n int, choices ...string) string {
	if s.IntN(n) > 0 {
		return ""
	}
	return s.pick(choices...)
}

func (s scenarios) input(i int) (declaration string, keys []string) {
	pool := []string{"ticket", "laneKey", "limit", "argv", "force", "lane_key", "config", "yes", "filter"}
	s.Shuffle(len(pool), func(a, b int) { pool[a], pool[b] = pool[b], pool[a] })
	keys = pool[:1+s.IntN(4)]
	var fields []string
	for j, key := range keys {
		kind := s.pick(`string|enum:"a,b"|minLength:"2"|pattern:"^a"|default:"a"|pattern:"^a" default:"b"`, `int|minimum:"1"|maximum:"4"|default:"3"|enum:"1,5"|maximum:"4" default:"5"`,
			`*float64|exclusiveMinimum:"0"`, `bool|default:"true"`, `[]string|enum:"a,b"|minItems:"1"|default:"a,b"`, `[]int|maximum:"2"`,
			`map[string]int|default:"{}"`, `Paging|default:"{}"`, `time.Time|format:"date-time"`, `any|default:"1"`, `[][]string|maxItems:"1"`,
			`time.Duration|default:"90s"|minimum:"1m" default:"1s"|maximum:"1ms"`, `string|format:"password" minLength:"2"`)
		parts := strings.Split(kind, "|")
		tags := s.rarely(2, parts[1:]...) + " " + s.rarely(40, `minimum:"x"`, `default:"0"`, `default:"z"`, `minlength:"1"`, `jsonschema:"a=b"`)
		fields = append(fields, fmt.Sprintf("F%d %s `json:\"%s%s\" %s`", j, parts[0], key, s.pick("", ",omitempty", ",omitempty"), tags))
	}
	fields = append(fields, s.rarely(6, "Paging", "hidden chan int"), s.rarely(60, "Done chan int"))
	return fmt.Sprintf("type in%d struct{ %s }", i, strings.Join(slices.DeleteFunc(fields, func(f string) bool { return f == "" }), "; ")), keys
}

func (s scenarios) flag() string {
	return "{" + s.rarely(4, `Name: "lane",`, `Name: "config",`, `Name: "json",`, `Name: "Lane",`, `Name: "host",`, `Name: "help",`, `Name: "limit-file",`) +
		s.rarely(3, `Short: "l",`, `Short: "c",`, `Short: "h",`, `Short: "H",`, `Short: "ab",`, `Short: "x",`) +
		s.rarely(8, `Aliases: words{"lane"},`, `Aliases: words{"ticket", "x"},`) +
		s.rarely(6, `Default: 0,`, `Default: "a",`, `Default: 2.5,`, `Default: true,`, `Default: words{"a"},`, `Default: []int{1, 3},`,
			`Default: time.Second,`, `Default: Paging{Page: 2},`, `Default: map[string]any{"n": 1},`, `Default: words(nil),`) +
		s.rarely(8, "Optional: true,") + s.rarely(12, `Split: ",",`) + s.rarely(8, "Parse: parse,") + s.rarely(8, "Inherit: true,") +
		s.rarely(8, `Env: "APP_KEY",`, `Env: "$KEY",`) + s.rarely(8, "File: true,") + "}"
}

func (s scenarios) scenario(i int) string {
	input, keys := s.input(i)
	var flags, positionals string
	for _, key := range append(keys, s.rarely(12, "page", "lane-key", "nothing"), s.rarely(8, keys[0]+".page")) {
		if key != "" {
			flags += s.rarely(2, fmt.Sprintf("%q: %s,", key, s.flag()))
			positionals += s.rarely(4, fmt.Sprintf("%q,", key))
		}
	}
	tree := `root, repo := &cobra.Command{Use: "app"}, &cobra.Command{Use: "repo [name]", Aliases: words{"r"}}; ` +
		s.rarely(2, `root.PersistentFlags().StringP("config", "c", "", "");`, `root.PersistentFlags().BoolP("force", "l", false, "");`) +
		s.rarely(2, `repo.PersistentFlags().StringSliceP("host", "H", nil, "");`, `repo.PersistentFlags().Duration("limit", 0, "");`) +
		`root.AddCommand(repo); ` +
		s.rarely(2, `opcobra.Mount(root, other("a", "job", "list"), nil);`, `opcobra.Mount(root, other("b", "job"), nil);`) +
		s.rarely(20, `opcobra.Mount(repo, other("subject", "x"), nil);`) +
		s.rarely(5, `root.PersistentFlags().Bool("json", false, "");`, `root.PersistentFlags().String("json", "", "");`, `root.Flags().String("lane", "", "");`)
	spec := `op.Spec{Name: "subject",` + s.rarely(2, "MCP: op.MCP{ReadOnly: true},") + s.rarely(8,
		`InputSchema: func(s *jsonschema.Schema) { s.Required = nil },`,
		`InputSchema: func(s *jsonschema.Schema) { s.Properties["extraKey"] = &jsonschema.Schema{Type: "string"}; s.Properties["Extra_key"] = &jsonschema.Schema{Type: "integer"} },`) + "}"
	command := fmt.Sprintf("op.Command[in%d, any]{Flags: map[string]op.Flag{%s}, Positionals: words{%s},", i, flags, positionals) +
		s.rarely(2, `Path: words{"job"},`, `Path: words{"job", "list"},`, `Path: words{"repo", "add"},`, `Path: words{"r", "add"},`, `Path: words{"job", "new"},`, `Path: words{"a b"},`) +
		s.rarely(6, `Aliases: words{"r"},`, `Aliases: words{"s", "s"},`, `Aliases: words{"job"},`, `Aliases: words{"ls"},`) +
		s.rarely(4, "Confirm: op.ConfirmNever,", "Confirm: op.ConfirmAlways,") + s.rarely(2, fmt.Sprintf("MapInput: keep[in%d],", i)) + "}"
	return fmt.Sprintf("%s; func scenario%d() { %s opcobra.Mount(%s, op.CLI(op.New(%s, run[in%d]), %s), nil); root.SetArgs(words{\"--help\"}); root.SetOut(os.Stderr); _ = root.Execute() }\n",
		input, i, tree, s.pick("root", "root", "repo"), spec, i, command)
}

// TestFindingsAreRefusals compiles and runs random programs, and demands that opvet reports a projection
// exactly when Mount refuses it: in the same words, or under the same code where its input has no usable schema.
func TestFindingsAreRefusals(t *testing.T) {
	t.Parallel()
	const count = 200
	s := scenarios{rand.New(rand.NewPCG(3, 1))}
	lines, calls := make([]string, count), ""
	for i := range lines {
		lines[i], calls = s.scenario(i), calls+fmt.Sprintf("refusal(scenario%d),", i)
	}
	source := mountPreamble + strings.Join(lines, "") + "func main() { _ = json.NewEncoder(os.Stdout).Encode(words{" + calls + "}) }\n"
	file := filepath.Join(cases(t), "op", "random", "main.go")

	refusals, found := runProgram(t, file, source), make([][]string, count)
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: cases(t), Overlay: map[string][]byte{file: []byte(source)}}, "./op/random")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Analyzer}, loaded, nil)
	if err != nil || graph.Roots[0].Err != nil {
		t.Fatal(err, graph)
	}
	for _, d := range graph.Roots[0].Diagnostics {
		i := loaded[0].Fset.Position(d.Pos).Line - strings.Count(mountPreamble, "\n") - 1
		if i < 0 {
			t.Fatalf("outside any scenario: %s", d.Message)
		}
		if d.Category != "OP104" { // the root's own flags are there only to collide with
			found[i] = append(found[i], d.Message)
		}
	}

	codes := map[string]int{}
	for i, refusal := range refusals {
		want := slices.Sorted(strings.Lines(refusal))
		for j := range want {
			want[j] = strings.TrimSpace(want[j])
			codes[want[j][:5]]++
		}
		slices.Sort(found[i])
		agree := slices.Equal(found[i], want)
		if refusal == "" {
			codes["none"]++
		} else if code := refusal[:5]; code == "OP204" || code == "OP205" || code == "OP207" { // Mount stops at the first of these
			agree = slices.ContainsFunc(found[i], func(message string) bool { return strings.HasPrefix(message, code) })
		}
		if !agree {
			t.Errorf("%s\nMount: %q\nopvet: %q", lines[i], want, found[i])
		}
	}
	for code := range strings.FieldsSeq("none OP201 OP202 OP204 OP205 OP207 OP301 OP302 OP303 OP304 OP305 OP308") {
		if codes[code] == 0 {
			t.Errorf("no scenario ends in %s: %v", code, codes)
		}
	}
	t.Log(codes)
}

// runProgram runs source as if it were file, and decodes what it prints.
func runProgram(t *testing.T, file, source string) (printed []string) {
	t.Helper()
	text, overlay := filepath.Join(t.TempDir(), "main.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {file: text}})
	for name, data := range map[string][]byte{text: []byte(source), overlay: replacements} {
		if err := os.WriteFile(name, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var stderr strings.Builder
	cmd := exec.Command("go", "-C", cases(t), "run", "-overlay", overlay, file)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, &printed) != nil {
		t.Fatalf("%v: %.2000s%.2000s", err, out, stderr.String())
	}
	return printed
}
