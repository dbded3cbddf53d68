package lsptest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// A connection is JSON-RPC with gopls. It reads only while it waits, so it needs no lock.
type connection struct {
	t   testing.TB
	in  io.Writer
	out *bufio.Reader

	pending     int             // rounds of diagnosis that have been triggered and have not ended
	rounds      map[string]bool // the tokens of their progress reports
	watched     []string
	diagnostics map[string][]Diagnostic // by URI
}

type message struct {
	ID                    json.RawMessage
	Method                string
	Params, Result, Error json.RawMessage
}

func connect(t testing.TB, gopls, dir string, env ...string) *connection {
	c := &connection{t: t, rounds: map[string]bool{}, diagnostics: map[string][]Diagnostic{}}
	cmd := exec.Command(gopls, "serve")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), env...)
	in, err := cmd.StdinPipe()
	c.check(err)
	out, err := cmd.StdoutPipe()
	c.check(err)
	c.check(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	c.in, c.out = in, bufio.NewReader(out)
	return c
}

func (c *connection) check(err error) {
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *connection) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	c.check(err)
	_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	c.check(err)
}

// trigger sends a notification that starts a round of diagnosis, and waits until it has started.
func (c *connection) trigger(method string, params object) {
	c.pending++
	started := len(c.rounds)
	c.send(object{"method": method, "params": params})
	for len(c.rounds) == started {
		c.receive()
	}
}

func (c *connection) settle() {
	for c.pending > 0 {
		c.receive()
	}
}

func (c *connection) call(method string, params object, result any) {
	c.send(object{"id": 1, "method": method, "params": params})
	for {
		if m := c.receive(); m.Method == "" {
			if m.Error != nil {
				c.t.Fatalf("%s: %s", method, m.Error)
			}
			c.check(json.Unmarshal(m.Result, result))
			return
		}
	}
}

// receive reads one message, and deals with it unless it is a response.
func (c *connection) receive() (m message) {
	header, err := textproto.NewReader(c.out).ReadMIMEHeader()
	c.check(err)
	size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	c.check(err)
	var body bytes.Buffer
	_, err = io.CopyN(&body, c.out, size)
	c.check(err)
	c.check(json.Unmarshal(body.Bytes(), &m))

	var params struct {
		URI         string
		Diagnostics []Diagnostic

		Token string
		Value struct{ Kind, Title string }

		Registrations []struct {
			RegisterOptions struct {
				Watchers []struct{ GlobPattern string }
			}
		}
	}
	if m.Params != nil {
		c.check(json.Unmarshal(m.Params, &params))
	}
	switch m.Method {
	case "textDocument/publishDiagnostics":
		c.diagnostics[params.URI] = params.Diagnostics
	case "$/progress":
		if strings.HasPrefix(params.Value.Title, "diagnosing ") {
			c.rounds[params.Token] = true
		} else if params.Value.Kind == "end" && c.rounds[params.Token] {
			c.pending--
		}
	case "client/registerCapability":
		for _, r := range params.Registrations {
			for _, watcher := range r.RegisterOptions.Watchers {
				c.watched = append(c.watched, watcher.GlobPattern)
			}
		}
	}
	if m.Method != "" && m.ID != nil {
		c.send(object{"id": m.ID, "result": nil})
	}
	return m
}
