package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "hauler")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "hauler")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// state is a queue's folder, through which to run the built program.
type state string

func (s state) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env = append(os.Environ(), "HAULER_STATE="+string(s))
	return cmd
}

func (s state) run(t *testing.T, args ...string) (stdout, stderr string, exit int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (s state) expect(t *testing.T, exit int, output string, args ...string) {
	t.Helper()
	if stdout, stderr, got := s.run(t, args...); got != exit || stdout+stderr != output {
		t.Errorf("%q:\n got %d %q\nwant %d %q", args, got, stdout+stderr, exit, output)
	}
}

func (s state) connect(t *testing.T) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: s.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func call(t *testing.T, session *mcp.ClientSession, tool, args string) *mcp.CallToolResult {
	t.Helper()
	reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "hauler_" + tool, Arguments: json.RawMessage(args)})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// One story is played on two queues: by the command line on one, and by an MCP client over stdio on the other.
func TestSurfacesAgree(t *testing.T) {
	cli, session := state(t.TempDir()), state(t.TempDir()).connect(t)
	covered := map[string]bool{}
	for _, step := range []struct {
		argv          []string
		args, holding string
	}{
		{[]string{"status"}, `{}`, `"jobs":[]`},
		{[]string{"request", "-C", "/", "sh", "-c", "echo a; printf b >&2; exit 7"}, `{"cwd":"/","argv":["sh","-c","echo a; printf b >&2; exit 7"]}`, `"t1"`},
		{[]string{"await", "--timeout", "90s", "t1"}, `{"ticket":"t1","timeout":"90s"}`, `"exitCode":7`},
		{[]string{"result", "t1"}, `{"ticket":"t1"}`, `"status":"failed"`},
		{[]string{"log", "t1"}, `{"ticket":"t1"}`, `"tail":["a","b"]`},
		{[]string{"request", "-C", "/", "--lane", "slow", "sleep", "30"}, `{"cwd":"/","laneKey":"slow","argv":["sleep","30"]}`, `"t2"`},
		{[]string{"kill", "--yes", "t2"}, `{"ticket":"t2"}`, `"status":"killed"`},
		{[]string{"last", "--lane", "default"}, `{"laneKey":"default"}`, `"t1"`},
		{[]string{"status", "--status", "killed", "--status", "done"}, `{"statuses":["killed","done"]}`, `"t2"`},
	} {
		name := step.argv[0]
		stdout, stderr, _ := cli.run(t, append([]string{name, "--json"}, step.argv[1:]...)...)
		var printed any
		if err := json.Unmarshal([]byte(stdout), &printed); err != nil {
			t.Fatalf("%q: %v: %s", step.argv, err, stderr)
		}
		byCLI, _ := json.Marshal(printed)
		byMCP, _ := json.Marshal(call(t, session, name, step.args).StructuredContent)
		if string(byCLI) != string(byMCP) || !strings.Contains(string(byCLI), step.holding) {
			t.Errorf("%q, which should hold %s:\n cli %s\n mcp %s", step.argv, step.holding, byCLI, byMCP)
		}
		covered["hauler_"+name] = true
	}
	tools, err := session.ListTools(t.Context(), nil)
	if err != nil || len(tools.Tools) != 7 || len(covered) != 7 {
		t.Fatalf("the story covers %v of %v, %v", covered, tools, err)
	}
}

func TestSurfacesShareTheQueueAndItsErrors(t *testing.T) {
	s := state(t.TempDir())
	session := s.connect(t)
	call(t, session, "request", `{"cwd":"/","argv":["pwd"]}`)
	s.expect(t, 0, "/\n", "log", "t1")

	const message = "no_job: no such job: t9"
	s.expect(t, 3, "Error: "+message+"\n", "result", "t9")
	if reply := call(t, session, "result", `{"ticket":"t9"}`); !reply.IsError || reply.Content[0].(*mcp.TextContent).Text != message {
		t.Errorf("got %+v", reply)
	}
	if reply := call(t, session, "request", `{"cwd":"/","argv":null}`); !reply.IsError {
		t.Errorf("got %+v", reply)
	}
}

func TestBadArgumentsOpenNothing(t *testing.T) {
	s := state(filepath.Join(t.TempDir(), "queue"))
	s.expect(t, 2, "Error: --limit must be at least 1, not 0\n", "status", "--limit", "0")
	s.expect(t, 2, "Error: \"hauler kill\" needs confirmation and there is no terminal to ask on; pass --yes\n", "kill", "t1")
	if _, err := os.Stat(string(s)); err == nil {
		t.Error("the queue was created")
	}
}

func TestOrderAndStreaming(t *testing.T) {
	s := state(t.TempDir())
	s.expect(t, 0, "t1\n", "request", "sh", "-c", "echo started; sleep 30")
	s.expect(t, 0, "t2\n", "request", "true")
	s.expect(t, 0, "t3\n", "request", "-C", "/", "--lane", "other", "--after", "t1", "true")

	follower := s.command("log", "t1")
	stream, err := follower.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := follower.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(stream).ReadString('\n'); line != "started\n" {
		t.Errorf("got %q, %v", line, err)
	}
	if err := follower.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}
	if got := fmt.Sprint(follower.Wait()); got != "exit status 130" {
		t.Errorf("an interrupt gave %s", got)
	}

	s.expect(t, 0, "TICKET  LANE-KEY  ARGV  CWD  AFTER  STATUS\nt3      other     true  /    t1     queued\n", "status", "--lane", "other")
	s.expect(t, 124, "Error: timeout: the job did not finish in time: t2 is queued\n", "await", "--timeout", "50ms", "t2")
	s.expect(t, 4, "Error: unfinished: the job has not finished: t1 is running\n", "result", "t1")
	s.expect(t, 0, "t1 killed: sh -c echo started; sleep 30\n", "kill", "--yes", "t1")
	s.expect(t, 0, "t2 done: true\n", "await", "t2")
	s.expect(t, 1, "t3 failed (t1 did not succeed): true\n", "await", "t3")
}

func TestDeadWorker(t *testing.T) {
	s := state(t.TempDir())
	s.expect(t, 0, "t1\n", "request", "sh", "-c", "kill -9 $PPID")
	s.expect(t, 1, "t1 failed (its worker died): sh -c kill -9 $PPID\n", "await", "t1")
}
