package opcobra_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

// refusal returns what Mount panics with, or "".
func refusal[In, Out any](parent *cobra.Command, p *op.Projection[none, In, Out]) (why string) {
	defer func() {
		if r := recover(); r != nil {
			why = r.(error).Error()
		}
	}()
	opcobra.Mount(parent, p, nil)
	return ""
}

func named(name string, path ...string) *op.Projection[none, none, string] {
	o := op.New(op.Spec{Name: name, MCP: op.MCP{ReadOnly: true}}, func(context.Context, none, none) (string, error) { return name, nil })
	return op.CLI(o, op.Command[none, string]{Path: path})
}

func TestPaths(t *testing.T) {
	root := newRoot()
	root.AddCommand(&cobra.Command{Use: "repo"})
	opcobra.Mount(root, named("a", "job", "list"), nil)
	opcobra.Mount(root, named("b", "job"), nil)
	opcobra.Mount(root, named("c", "repo", "key", "add"), nil)
	expect(t, root, "job list", "0|\"a\"\n|")
	expect(t, root, "job", "0|\"b\"\n|")
	expect(t, root, "repo key add", "0|\"c\"\n|")
	expect(t, root, "repo key ad", "2||Error: unknown command \"ad\" for \"app repo key\"\n")
	if got := execute(root, "repo key"); !strings.HasPrefix(got, "0|Usage:") {
		t.Errorf("got %q", got)
	}
}

func TestMountRefuses(t *testing.T) {
	root, repo := newRoot(), &cobra.Command{Use: "repo", Aliases: words{"r"}}
	repo.PersistentFlags().StringP("host", "H", "", "")
	root.AddCommand(repo)
	opcobra.Mount(root, named("a", "job", "list"), nil)
	for got, want := range map[string]string{
		refusal(repo, named("a")):                    `OP201 operation "a" has two projections in one tree, "app job list" and "app repo a"`,
		refusal(root, named("b", "job", "list")):     `OP308 "app job list", which operation "b" asks for`,
		refusal(root, named("b", "r")):               `OP308 "app r", which operation "b" asks for, already runs the command "repo"`,
		refusal(root, named("b", "new", "bad word")): `OP202 "bad word" cannot name a command`,
		refusal[none, none](root, nil):               `OP101 `,
		refusal(root, echo(op.Command[kinds, kinds]{Path: words{"repo", "x"}, Flags: flags{"id": {Short: "H"}}})): `OP303 -H of "app repo x"`,
		refusal(root, echo(op.Command[kinds, kinds]{Flags: flags{"id": {Default: func() {}}}})):                   `OP201 the default of key "id"`,
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	if len(root.Commands()) != 2 || repo.HasSubCommands() {
		t.Error("a refused projection changed the tree")
	}
}

// Whatever Mount accepts, cobra runs, and each spelling reaches its own key.
func TestAcceptedProjectionsWork(t *testing.T) {
	type abc struct {
		A, B, C string `json:",omitempty"`
	}
	r := rand.New(rand.NewPCG(5, 6))
	pick := func(usual string, others ...string) string {
		if r.IntN(3) > 0 {
			return usual
		}
		return others[r.IntN(len(others))]
	}
	names := words{"a", "b", "x", "y", "z", "config", "json", "help", "Bad"}
	accepted := 0
	for range 600 {
		declared := flags{}
		for _, key := range (words{"A", "B", "C"}) {
			declared[key] = op.Flag{
				Name: pick(strings.ToLower(key), names...), Short: pick("", "p", "q", "c", "h", "pq"),
				Aliases: strings.Fields(pick("", names...)), Inherit: r.IntN(12) == 0,
			}
		}
		root := newRoot()
		root.PersistentFlags().StringP("config", "c", "", "")
		if refusal(root, echo(op.Command[abc, abc]{Flags: declared})) != "" {
			continue
		}
		accepted++
		for key, f := range declared {
			for _, spelling := range append(words{"--" + f.Name, "-" + f.Short}, "--"+strings.Join(f.Aliases, "")) {
				if strings.Trim(spelling, "-") != "" {
					expect(t, root, "echo "+spelling+" v", fmt.Sprintf("0|{\n  %q: \"v\"\n}\n|", key))
					config := root.PersistentFlags().Lookup("config")
					config.Changed, _ = false, config.Value.Set("")
				}
			}
		}
	}
	if accepted < 30 || accepted > 570 {
		t.Errorf("%d of 600 were accepted, which tests little", accepted)
	}
}

type described struct {
	Mode   string   `json:"mode" jsonschema:"How to run" enum:"fast,slow"`
	Lane   string   `json:"laneKey" jsonschema:"The lane, such as \x60ci\x60"`
	States []string `json:"states,omitempty" enum:"on,off,odd"`
	Limit  int      `json:"limit,omitempty" jsonschema:"Most rows" default:"20"`
	Argv   []string `json:"argv,omitempty"`
}

func describedRoot() *cobra.Command {
	o := op.New(op.Spec{Name: "run", Description: "Run a job\n\nAt length.", Errors: []*op.Error{errGone}},
		func(context.Context, none, described) (any, error) { return nil, nil })
	root := newRoot()
	opcobra.Mount(root, op.CLI(o, op.Command[described, any]{
		Aliases: words{"r"}, Positionals: words{"mode", "argv"},
		Flags: flags{"laneKey": {Name: "lane", Short: "l"}, "states": {Name: "state", Split: ",", Aliases: words{"status"}}},
	}), nil)
	return root
}

// expectHelp leaves the spacing to pflag.
func expectHelp(t *testing.T, root *cobra.Command, line, want string) {
	t.Helper()
	if got := execute(root, line); !slices.Equal(strings.Fields(got), strings.Fields(want)) {
		t.Errorf("%s:\n got %s\nwant %s", line, got, want)
	}
}

func TestHelp(t *testing.T) {
	expectHelp(t, describedRoot(), "r --help", `0|Run a job

At length.

Arguments:
  <mode>   How to run (one of: fast, slow)

Errors:
  gone   it is gone (exit status 4)

Usage:
  app run [flags] <mode> [--] [<argv>...]

Aliases:
  run, r

Flags:
  -h, --help            help for run
      --json            Print the result as JSON
  -l, --lane string     The lane, such as 'ci' (required)
      --limit int       Most rows (default 20)
      --ndjson          Print progress and the result as JSON, one event on each line
      --state strings   (one of: on, off, odd; separated by ","; also --status)
      --yes             Do not ask for confirmation
|`)
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"run f":                    "fast :4",
		"run --state o":            "on off odd :4",
		"run --status on,o":        "on,off on,odd :4",
		"run --limit 1":            ":4",
		"run --lane x":             ":0",
		"run fast x":               ":0",
		"run --lim":                "--limit Most rows (default 20) :4",
		"run fast ls --state of":   ":0",
		"run --state on --state o": "on off odd :4",
	} {
		stdout := strings.Split(execute(describedRoot(), "__complete "+line), "|")[1]
		if got := strings.Join(strings.Fields(stdout), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
