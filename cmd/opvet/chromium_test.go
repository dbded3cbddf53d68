//go:build browser && unix

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// browser drives one tab of headless Chromium over the DevTools protocol, on a pair of pipes.
type browser struct {
	t        *testing.T
	to, from *os.File
	replies  *bufio.Reader
	session  string
	calls    int
	// requests are the addresses that the tab has asked for, and complaints its exceptions and refusals.
	requests, complaints []string
}

type params map[string]any

// reply has the parts of the protocol's results that the tests use.
type reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value string }
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(), "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with it
	}
	commands, to, err := os.Pipe()
	from, replies, err2 := os.Pipe()
	if err != nil || err2 != nil {
		t.Fatal(err, err2)
	}
	cmd := exec.Command("chromium", args...)
	cmd.ExtraFiles = []*os.File{commands, replies}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = commands.Close(), replies.Close()
	t.Cleanup(func() {
		_, _ = to.WriteString(`{"id": 0, "method": "Browser.close"}` + "\x00")
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		_, _, _ = cmd.Wait(), to.Close(), from.Close()
	})
	b := &browser{t: t, to: to, from: from, replies: bufio.NewReader(from)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Network", "Runtime", "Log"} {
		b.call(domain+".enable", params{})
	}
	b.resize(1280)
	return b
}

func (b *browser) resize(width int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
}

// search types a query in place of the last one.
func (b *browser) search(query string) {
	b.eval(`document.activeElement.blur()`)
	b.press("/")
	b.write(query)
}

func (b *browser) call(method string, with params) reply {
	b.t.Helper()
	b.calls++
	request := params{"id": b.calls, "method": method, "params": with}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, _ := json.Marshal(request)
	_, _ = b.to.Write(append(data, 0)) // if it fails, so does the read
	_ = b.from.SetReadDeadline(time.Now().Add(2 * time.Minute))
	for {
		var message struct {
			ID     int
			Method string
			Params struct{ Request struct{ URL string } }
			Result reply
			Error  json.RawMessage
		}
		data, err := b.replies.ReadBytes(0)
		if err != nil || json.Unmarshal(data[:len(data)-1], &message) != nil || message.Error != nil {
			b.t.Fatalf("%s: %v %s", method, err, data)
		}
		switch {
		case message.ID == b.calls:
			return message.Result
		case message.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, message.Params.Request.URL)
		case message.Method == "Runtime.exceptionThrown" || message.Method == "Log.entryAdded":
			b.complaints = append(b.complaints, string(data))
		}
	}
}

// eval returns an expression's value as a string, once the page has loaded and handled its pending events.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"awaitPromise": true, "expression": `(async () => {
		do await new Promise((done) => setTimeout(done, 20)); while (document.readyState !== "complete");
		return String(` + expression + `);
	})()`}).Result.Value
}

func (b *browser) open(address string) {
	b.call("Page.navigate", params{"url": address})
	b.eval("null")
}

func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

func (b *browser) write(text string) { b.call("Input.insertText", params{"text": text}) }

func (b *browser) press(keys ...string) {
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}
	for _, key := range keys {
		for _, kind := range []string{"rawKeyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", params{"type": kind, "key": key, "windowsVirtualKeyCode": codes[key]})
		}
		b.eval("null")
	}
}

func (b *browser) equals(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// shows demands that the details have each of the parts as text.
func (b *browser) shows(parts ...string) {
	b.t.Helper()
	got := b.eval(`document.querySelector("main").innerText.replace(/\s+/g, " ")`)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("no %q in %q", part, got)
		}
	}
}

func (b *browser) capture(file string) {
	if err := os.WriteFile(file, b.call("Page.captureScreenshot", params{}).Data, 0o644); err != nil {
		b.t.Fatal(err)
	}
}

// demandQuiet fails unless the tab has loaded the page and nothing else, without any complaint.
func (b *browser) demandQuiet(page string) {
	b.t.Helper()
	if len(b.requests) == 0 || len(b.complaints) > 0 {
		b.t.Errorf("requests %q, complaints %q", b.requests, b.complaints)
	}
	for _, address := range b.requests {
		if address != page {
			b.t.Errorf("the page loads %s", address)
		}
	}
}
