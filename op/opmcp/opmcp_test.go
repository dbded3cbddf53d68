package opmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/opvet/opvet/op/opmcp"
)

type none = struct{}

func newServer() *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "test"}, nil) }

func connect(tb testing.TB, server *mcp.Server, options *mcp.ClientOptions) *mcp.ClientSession {
	tb.Helper()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(context.Background(), far, nil); err != nil {
		tb.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, options).Connect(context.Background(), near, nil)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = session.Close() })
	return session
}

func serve[In, Out any](t *testing.T, run func(context.Context, none, In) (Out, error), options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	server := newServer()
	opmcp.Add(server, op.New(op.Spec{Name: "tool"}, run), none{})
	return connect(t, server, options)
}

// call returns the reply as "text | structured content", with "error " before a failure.
func call(t *testing.T, session *mcp.ClientSession, args string) string {
	t.Helper()
	reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool", Arguments: json.RawMessage(args)})
	if err != nil {
		t.Fatal(err)
	}
	var text string
	for _, c := range reply.Content {
		text += c.(*mcp.TextContent).Text
	}
	if reply.IsError {
		return fmt.Sprint("error ", text, " | ", reply.Meta["error"], reply.StructuredContent)
	}
	return fmt.Sprint(text, " | ", reply.StructuredContent)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

type input struct {
	ID    int64  `json:"id,omitempty"`
	Limit int    `json:"limit,omitempty" minimum:"1" default:"20"`
	Mode  string `json:"mode,omitempty" enum:"fast,slow"`
	Extra any    `json:"extra,omitempty"`
}

type summary struct {
	Text string `json:"text"`
}

func (s *summary) Render(w io.Writer) error {
	_, err := fmt.Fprint(w, "rendered ", s.Text)
	return err
}

func summarize(_ context.Context, _ none, in input) (summary, error) {
	return summary{fmt.Sprint(in.ID, in.Limit)}, nil
}

func TestArguments(t *testing.T) {
	session := serve(t, summarize, nil)
	refused := func(why string) string {
		return "error invalid_input: " + why + " | map[code:invalid_input message:" + why + "] <nil>"
	}
	for args, want := range map[string]string{
		`{}`:                        "rendered 0 20 | map[text:0 20]",
		`null`:                      "rendered 0 20 | map[text:0 20]",
		`{"id":9007199254740993}`:   "rendered 9007199254740993 20 | map[text:9007199254740993 20]",
		`{"id":1e3,"limit":2.0}`:    "rendered 1000 2 | map[text:1000 2]",
		`{"limit":0,"mode":"warp"}`: refused(`/limit must be at least 1, not 0; /mode must be one of "fast", "slow", not "warp"`),
		`{"LIMIT":0}`:               refused("/LIMIT is not a known property"),
		`{"id":1e19}`:               refused("/id is out of range: 10000000000000000000 does not fit in int64"),
		`{"extra":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`: refused("/extra is nested deeper than 64 levels"),
	} {
		expect(t, call(t, session, args), want)
	}
}

func giving[Out any](t *testing.T, out Out, err error) string {
	t.Helper()
	return call(t, serve(t, func(context.Context, none, any) (Out, error) { return out, err }, nil), `{}`)
}

func TestResults(t *testing.T) {
	type counts struct {
		ByName map[string]int `json:"byName"`
	}
	expect(t, giving(t, counts{}, nil), `{"byName":{}} | map[byName:map[]]`)
	expect(t, giving[*counts](t, nil, nil), `{"byName":{}} | map[byName:map[]]`)
	expect(t, giving[any](t, nil, nil), ` | <nil>`)
	expect(t, giving[any](t, []int{1}, nil), `[1] | <nil>`)
	expect(t, giving[any](t, map[string]int{"a": 1}, nil), `{"a":1} | map[a:1]`)

	var deep any
	for range 65 {
		deep = []any{deep}
	}
	for got, want := range map[string]string{
		giving(t, input{Mode: "warp"}, nil): `error operation "tool" gave an invalid result: /mode must be one of`,
		giving(t, deep, nil):                `error operation "tool" gave an invalid result: /0 is nested deeper`,
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	missing := &op.Error{Code: "missing", Message: "no such job"}
	expect(t, giving(t, none{}, fmt.Errorf("%w: t1", missing)), "error missing: no such job: t1 | map[code:missing message:no such job: t1] <nil>")
	expect(t, giving(t, none{}, errors.New("disk full")), "error disk full | map[message:disk full] <nil>")
}

func TestAddRefusesAListResult(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "OP204 ") {
			t.Errorf("got %s", got)
		}
	}()
	giving(t, []string{}, nil)
}

func TestProgress(t *testing.T) {
	notes := make(chan string, 4)
	session := serve(t, func(ctx context.Context, _, _ none) (any, error) {
		return nil, errors.Join(op.Emit(ctx, op.InvocationOf(ctx).Surface), op.Emit(ctx, "second"))
	}, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
		notes <- fmt.Sprintln(req.Params.ProgressToken, req.Params.Progress, req.Params.Message)
	}})
	expect(t, call(t, session, `{}`), " | <nil>") // with no token, nothing is sent
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool", Meta: mcp.Meta{"progressToken": "p"}}); err != nil {
		t.Fatal(err)
	}
	expect(t, <-notes+<-notes, "p 1 mcp\np 2 second\n")
}

func TestProjectionsLeaveTheToolListAlone(t *testing.T) {
	list := func(projected bool) string {
		o := op.New(op.Spec{Name: "tool", Description: "Sum up", MCP: op.MCP{ReadOnly: true}}, summarize)
		if projected {
			root := &cobra.Command{Use: "app"}
			opcobra.Mount(root, op.CLI(o, op.Command[input, summary]{
				Description: "Other words", Positionals: []string{"id"},
				Flags: map[string]op.Flag{"limit": {Name: "max", Default: 5, Description: "More words"}, "mode": {Default: "fast"}},
			}), nil)
			root.SetArgs([]string{"tool", "7"})
			root.SetOut(io.Discard)
			if err := root.Execute(); err != nil {
				t.Fatal(err)
			}
		}
		server := newServer()
		opmcp.Add(server, o, none{})
		tools, err := connect(t, server, nil).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(tools.Tools)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	plain := list(false)
	expect(t, list(true), plain)
	for _, want := range []string{`"default":20`, `"readOnlyHint":true`, `"outputSchema"`, `"Sum up"`} {
		if !strings.Contains(plain, want) {
			t.Errorf("%s lacks %s", plain, want)
		}
	}
}

func TestAPanicFailsOneCall(t *testing.T) {
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(was *os.File) { os.Stderr, _ = was, stderr.Close() }(os.Stderr)
	os.Stderr = stderr
	session := serve(t, func(_ context.Context, _ none, in input) (summary, error) {
		var failure *op.Error
		switch in.Mode {
		case "fast":
			panic("out of luck")
		case "slow":
			return summary{}, failure
		}
		return summary{"alive"}, nil
	}, nil)
	const internal = `error internal: operation "tool" panicked | map[code:internal message:operation "tool" panicked] <nil>`
	expect(t, call(t, session, `{"mode":"fast"}`), internal)
	expect(t, call(t, session, `{"mode":"slow"}`), internal)
	expect(t, call(t, session, `{}`), "rendered alive | map[text:alive]")
	if logged, _ := os.ReadFile(stderr.Name()); !strings.Contains(string(logged), "out of luck\n\ngoroutine ") {
		t.Errorf("stderr has %q", logged)
	}
}

func TestSecrets(t *testing.T) {
	type login struct {
		Password string `json:"password,omitempty" format:"password" pattern:"^[a-z0-9]+$" default:"hunter1"`
	}
	session := serve(t, func(_ context.Context, _ none, in login) (summary, error) {
		return summary{fmt.Sprint(in.Password == "hunter1")}, nil
	}, nil)
	const why = "/password must match ^[a-z0-9]+$"
	expect(t, call(t, session, `{"password":"hunter2!"}`), "error invalid_input: "+why+" | map[code:invalid_input message:"+why+"] <nil>")
	expect(t, call(t, session, `{}`), "rendered true | map[text:true]")
	if tools, err := session.ListTools(t.Context(), nil); err != nil || strings.Contains(fmt.Sprint(tools.Tools[0].InputSchema), "hunter") {
		t.Errorf("got %v, %v", tools.Tools[0].InputSchema, err)
	}
}

// The public API is enough for a surface, if this one needs nothing else.
func TestImportsNothingInternal(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	source, readErr := os.ReadFile("opmcp.go")
	if err != nil || readErr != nil || len(pkg.GoFiles) != 1 {
		t.Fatal(pkg.GoFiles, err, readErr)
	}
	if imports := strings.Join(pkg.Imports, " "); strings.Contains(imports, "/internal/") || strings.Contains(string(source), ".Core()") {
		t.Errorf("opmcp imports %s", imports)
	}
}
