package opcobra_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

func newRoot() *cobra.Command { return &cobra.Command{Use: "app", SilenceUsage: true} }

// execute returns "exit status|stdout|stderr".
func execute(root *cobra.Command, line string) string {
	var stdout, stderr strings.Builder
	root.SetArgs(strings.Fields(line))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := opcobra.ExitCode(root.Execute())
	return fmt.Sprint(status, "|", stdout.String(), "|", stderr.String())
}

func expect(t *testing.T, root *cobra.Command, line, want string) {
	t.Helper()
	if got := execute(root, line); got != want {
		t.Errorf("%s:\n got %q\nwant %q", line, got, want)
	}
}

type outcome struct {
	Status int    `json:"status,omitempty" maximum:"300"`
	Fail   string `json:"fail,omitempty" enum:"domain,hidden,plain,cancel,result"`
}

func (o outcome) Render(w io.Writer) error {
	_, err := fmt.Fprint(w, "status ", o.Status)
	return err
}

var errGone = &op.Error{Code: "gone", Message: "it is gone", Exit: 4}

type hiding struct{ error }

func (hiding) Error() string   { return "other words" }
func (h hiding) Unwrap() error { return h.error }

// workRoot mounts an operation that confirms, and logs its life in events.
func workRoot(events *words) *cobra.Command {
	work := op.New(op.Spec{Name: "work"}, func(ctx context.Context, _ none, in outcome) (outcome, error) {
		*events = append(*events, "run")
		if in.Fail == "result" {
			in.Status = 301
		}
		failures := map[string]error{"domain": fmt.Errorf("%w: t1", errGone), "hidden": hiding{errGone}, "plain": errors.New("broke"), "cancel": context.Canceled}
		if err := failures[in.Fail]; err != nil {
			return in, err
		}
		return in, op.Emit(ctx, "on "+op.InvocationOf(ctx).Surface)
	})
	root := newRoot()
	root.SetIn(strings.NewReader("y\n")) // a pipe is no terminal, whatever it says
	opcobra.Mount(root, op.CLI(work, op.Command[outcome, outcome]{ExitCode: func(o outcome) int { return o.Status }}),
		func(*cobra.Command) (none, func(), error) {
			*events = append(*events, "open")
			return none{}, func() { *events = append(*events, "close") }, nil
		})
	return root
}

func TestRun(t *testing.T) {
	var events words
	root := workRoot(&events) // one tree for all the lines: nothing may carry over
	for _, c := range []struct {
		line, want string
		runs       bool
	}{
		{"work --yes", "0|on cli\nstatus 0\n|", true},
		{"work --yes --json --status 3", "3|{\n  \"status\": 3\n}\n|on cli\n", true},
		{"work --yes --status 256", "1|on cli\nstatus 256\n|", true},
		{"work --yes --ndjson", `0|{"type":"line","line":"on cli"}` + "\n" + `{"type":"result","result":{}}` + "\n|", true},
		{"work --yes --fail domain --json", "4||Error: gone: it is gone: t1\n", true},
		{"work --yes --fail domain --ndjson", `4|{"type":"error","error":{"code":"gone","message":"it is gone: t1"}}` + "\n|Error: gone: it is gone: t1\n", true},
		{"work --yes --fail hidden", "4||Error: gone: other words\n", true},
		{"work --yes --fail plain", "1||Error: broke\n", true},
		{"work --yes --fail cancel", "130||Error: context canceled\n", true},
		{"work --yes --fail result", "1|on cli\n|Error: operation \"work\" gave an invalid result: /status must be at most 300, not 301\n", true},
		{"work --yes --status 301", "2||Error: --status must be at most 300, not 301\n", false},
		{"work --yes --nope", "2||Error: unknown flag: --nope\n", false},
		{"work", "2||Error: \"app work\" needs confirmation and there is no terminal to ask on; pass --yes\n", false},
		{"work --yes --json --ndjson", "2||Error: --json and --ndjson cannot be used together\n", false},
		{"zzz", "2||Error: unknown command \"zzz\" for \"app\"\nRun 'app --help' for usage.\n", false},
	} {
		events = nil
		expect(t, root, c.line, c.want)
		if got, want := strings.Join(events, " "), map[bool]string{true: "open run close"}[c.runs]; got != want {
			t.Errorf("%s: got events %q, want %q", c.line, got, want)
		}
	}
}

func TestUsageIsOnlyForUsageErrors(t *testing.T) {
	root := workRoot(new(words))
	root.SilenceUsage = false
	expect(t, root, "work --yes --fail plain", "1||Error: broke\n")
	if got := execute(root, "work --status x"); !strings.Contains(got, "Usage:") {
		t.Errorf("got %q", got)
	}
}

func TestOpenFails(t *testing.T) {
	root := newRoot()
	opcobra.Mount(root, kindsCLI, func(*cobra.Command) (none, func(), error) { return none{}, nil, errors.New("no database") })
	expect(t, root, "echo", "1||Error: no database\n")
}

func TestNoResult(t *testing.T) {
	root := newRoot()
	quiet := op.New(op.Spec{Name: "quiet"}, func(context.Context, none, any) (any, error) { return nil, nil })
	opcobra.Mount(root, op.CLI(quiet, op.Command[any, any]{Confirm: op.ConfirmNever}), nil)
	expect(t, root, "quiet", "0||")
	expect(t, root, "quiet --json", "0|null\n|")
}

func TestEmitFromManyGoroutines(t *testing.T) {
	var late func() error
	chatter := op.New(op.Spec{Name: "chatter", MCP: op.MCP{ReadOnly: true}}, func(ctx context.Context, _, _ none) (none, error) {
		late = func() error { return op.Emit(ctx, "late") }
		var wg sync.WaitGroup
		for i := range 200 {
			wg.Go(func() { _ = op.Emit(ctx, fmt.Sprint(i, "\n")) })
		}
		wg.Wait()
		return none{}, nil
	})
	root := newRoot()
	opcobra.Mount(root, op.CLI(chatter, op.Command[none, none]{}), nil)
	lines := strings.Fields(strings.Split(execute(root, "chatter --ndjson"), "|")[1])
	for _, line := range lines {
		if !json.Valid([]byte(line)) {
			t.Fatalf("torn line %q", line)
		}
	}
	if len(lines) != 201 || late() == nil {
		t.Errorf("got %d lines, and %v from a late Emit", len(lines), late())
	}
}

func TestInherit(t *testing.T) {
	for line, want := range map[string]string{
		"echo":                            `{"perPage":9,"name":"prod"}`,
		"-s dev echo --tags a,b --size 2": `{"perPage":2,"name":"dev","tags":["a","b"]}`,
		"--json echo --space= --offset 0": `{"perPage":9,"name":""}`,
		"echo --size 0":                   `Error:--sizemustbeatleast1,not0`,
	} {
		root := newRoot()
		root.PersistentFlags().StringP("space", "s", "prod", "")
		root.PersistentFlags().StringSlice("tags", nil, "")
		root.PersistentFlags().Int("size", 4, "")
		root.PersistentFlags().Int("offset", 0, "")
		root.PersistentFlags().Bool("json", false, "")
		opcobra.Mount(root, echo(op.Command[kinds, kinds]{Flags: flags{
			"name": {Name: "space", Inherit: true}, "tags": {Inherit: true}, "offset": {Inherit: true},
			"perPage": {Name: "size", Inherit: true, Default: 9},
		}}), nil)
		if got := strings.Trim(strings.Join(strings.Fields(execute(root, line)[1:]), ""), "|"); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestInheritedJSON(t *testing.T) {
	root := newRoot()
	asJSON := root.PersistentFlags().Bool("json", false, "")
	opcobra.Mount(root, GreetCLI, nil)
	expect(t, root, "greet --json you", "0|{\n  \"text\": \" you\"\n}\n|")
	if !*asJSON {
		t.Error("the ancestor's flag was shadowed")
	}
}

func TestHooksSeeFlagsAfterAPositional(t *testing.T) {
	root, seen := newRoot(), false
	verbose := root.PersistentFlags().Bool("verbose", false, "")
	root.PersistentPreRun = func(*cobra.Command, []string) { seen = *verbose }
	opcobra.Mount(root, echo(op.Command[boxed, boxed]{Positionals: words{"box", "argv"}}), nil)
	if got := execute(root, "echo b --verbose ls"); got[0] != '0' || !seen {
		t.Errorf("got %q, and the hook saw %t", got, seen)
	}
	if got := execute(root, "echo b --help"); !strings.HasPrefix(got, "0|Usage:") {
		t.Errorf("got %q", got)
	}
}

type fragile struct {
	Where string `json:"where"`
}

func (f fragile) breakAt(where string) {
	if f.Where == where {
		panic("broken in " + where)
	}
}

func (f fragile) Render(io.Writer) error {
	f.breakAt("render")
	return nil
}

func TestPanics(t *testing.T) {
	closed := 0
	o := op.New(op.Spec{Name: "work", MCP: op.MCP{ReadOnly: true}}, func(_ context.Context, _ none, in fragile) (fragile, error) {
		if in.breakAt("run"); in.Where == "nil" {
			var err *op.Error
			return in, err
		}
		return in, nil
	})
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, op.CLI(o, op.Command[fragile, fragile]{
		Positionals: words{"where"},
		MapInput:    func(_ context.Context, in *fragile) error { in.breakAt("map"); return nil },
		ExitCode:    func(out fragile) int { out.breakAt("exit"); return 0 },
	}), func(*cobra.Command) (none, func(), error) { return none{}, func() { closed++ }, nil })
	for where, want := range map[string]string{
		"map": "broken in map", "run": "broken in run", "render": "broken in render", "exit": "broken in exit", "nil": "a nil *op.Error was returned",
	} {
		got := execute(root, "work "+where)
		if !strings.HasPrefix(got, `1||panic in operation "work": `+want) || !strings.Contains(got, "goroutine ") ||
			!strings.HasSuffix(got, "Error: internal: operation \"work\" panicked\n") {
			t.Errorf("%s: got %s", where, got)
		}
	}
	if got := execute(root, "work run --ndjson"); !strings.HasPrefix(got, `1|{"type":"error","error":{"code":"internal",`) || closed != 5 {
		t.Errorf("got %s, and %d closes", got, closed)
	}
}
