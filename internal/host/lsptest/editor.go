// Package lsptest drives gopls over LSP as an editor does, for tests and benchmarks.
package lsptest

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/bmatcuk/doublestar/v4"
)

// The part of LSP that is used here. Lines and characters count from 0, characters in UTF-16.
type (
	// Position is a place in a buffer.
	Position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	// Range is the text between two places.
	Range struct {
		Start Position `json:"start"`
		End   Position `json:"end"`
	}
	// Location is a range of a file.
	Location struct {
		URI   string `json:"uri"`
		Range Range  `json:"range"`
	}
	// Diagnostic is a squiggle.
	Diagnostic struct {
		Range           Range  `json:"range"`
		Severity        int    `json:"severity"`
		Source          string `json:"source"`
		Code            string `json:"code"`
		Message         string `json:"message"`
		CodeDescription struct {
			Href string `json:"href"`
		} `json:"codeDescription"`
		Related []struct {
			Location Location `json:"location"`
			Message  string   `json:"message"`
		} `json:"relatedInformation"`
	}
)

// The severities of a Diagnostic.
const (
	Error   = 1
	Warning = 2
)

type object = map[string]any

// An Editor is a session with gopls. Each method returns when gopls has published all that follows from it.
type Editor struct {
	*connection
	buffers map[string]string // by file
	version int
}

// Start runs gopls on the folder until the test ends, with its own cache and opvet's in cache.
func Start(t testing.TB, gopls, dir, cache string, settings map[string]any) *Editor {
	t.Helper()
	e := &Editor{connection: connect(t, gopls, dir, "GOPLSCACHE="+cache, "OPVET_CACHE="+cache), buffers: map[string]string{}}
	options := object{"verboseWorkDoneProgress": true, "diagnosticsDelay": "0s"}
	maps.Copy(options, settings)
	e.call("initialize", object{
		"rootUri": uri(dir), "initializationOptions": options,
		"capabilities": object{
			"window":       object{"workDoneProgress": true},
			"workspace":    object{"didChangeWatchedFiles": object{"dynamicRegistration": true}},
			"textDocument": object{"publishDiagnostics": object{"relatedInformation": true}},
		},
	}, new(object))
	e.trigger("initialized", object{})
	e.settle()
	return e
}

func uri(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
}

// File returns the file that a location is in.
func (l Location) File() string {
	path, _ := url.PathUnescape(strings.TrimPrefix(l.URI, "file://")) // gopls escapes it well
	return filepath.FromSlash(path)
}

// Open opens files.
func (e *Editor) Open(files ...string) {
	for _, file := range files {
		text, err := os.ReadFile(file)
		e.check(err)
		e.buffers[file] = string(text)
		e.trigger("textDocument/didOpen", object{"textDocument": object{"uri": uri(file), "languageId": "go", "version": 0, "text": string(text)}})
	}
	e.settle()
}

// Close closes a file, and forgets its unsaved edits.
func (e *Editor) Close(file string) {
	delete(e.buffers, file)
	e.trigger("textDocument/didClose", object{"textDocument": object{"uri": uri(file)}})
	e.settle()
}

// AwaitIdle returns once gopls has stopped working in the background. It reports no progress
// while it indexes the module cache, which can take both cores for minutes, but it allocates.
func (e *Editor) AwaitIdle() {
	allocated := func() uint64 {
		var stats struct{ TotalAlloc uint64 }
		e.call("workspace/executeCommand", object{"command": "gopls.mem_stats"}, &stats)
		return stats.TotalAlloc
	}
	for before := allocated(); ; {
		time.Sleep(time.Second)
		now := allocated()
		if now-before < 1<<20 {
			return
		}
		before = now
	}
}

// Text returns the buffer of an open file, or else the text on disk.
func (e *Editor) Text(file string) string {
	text, open := e.buffers[file]
	if !open {
		data, err := os.ReadFile(file)
		e.check(err)
		text = string(data)
	}
	return text
}

// Marked returns the files for which gopls has ever published diagnostics.
func (e *Editor) Marked() (files []string) {
	for uri := range e.diagnostics {
		files = append(files, Location{URI: uri}.File())
	}
	return files
}

// Edit replaces a buffer, and does not save it.
func (e *Editor) Edit(file, text string) {
	e.buffers[file] = text
	e.version++
	e.trigger("textDocument/didChange", object{
		"textDocument": object{"uri": uri(file), "version": e.version}, "contentChanges": []object{{"text": text}},
	})
	e.settle()
}

// ChangedOnDisk tells gopls of a file's change, if it has asked to hear of that file.
func (e *Editor) ChangedOnDisk(file string) {
	const changed, deleted = 2, 3
	kind := changed
	if _, err := os.Stat(file); err != nil {
		kind = deleted
	}
	if slices.ContainsFunc(e.watched, func(glob string) bool { return doublestar.MatchUnvalidated(glob, filepath.ToSlash(file)) }) {
		e.trigger("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri(file), "type": kind}}})
		e.settle()
	}
}

// Diagnostics returns what a file shows now.
func (e *Editor) Diagnostics(file string) []Diagnostic { return e.diagnostics[uri(file)] }

// QuickFix applies the one quick fix of a diagnostic to its buffer.
func (e *Editor) QuickFix(file string, d Diagnostic) {
	var actions []struct {
		Edit struct {
			DocumentChanges []struct {
				Edits []struct {
					Range   Range
					NewText string
				}
			}
		}
	}
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": uri(file)}, "range": d.Range,
		"context": object{"diagnostics": []Diagnostic{d}, "only": []string{"quickfix"}},
	}, &actions)
	if len(actions) != 1 || len(actions[0].Edit.DocumentChanges) != 1 {
		e.t.Fatalf("the quick fixes of %q are %+v, want one", d.Message, actions)
	}
	text := e.buffers[file]
	for _, edit := range slices.Backward(actions[0].Edit.DocumentChanges[0].Edits) {
		text = text[:offset(text, edit.Range.Start)] + edit.NewText + text[offset(text, edit.Range.End):]
	}
	e.Edit(file, text)
}

// Column returns the column of a place in the text, in bytes and from 1.
func Column(text string, p Position) int {
	line := utf16.Encode([]rune(strings.Split(text, "\n")[p.Line]))
	return len(string(utf16.Decode(line[:p.Character]))) + 1
}

func offset(text string, p Position) int {
	return len(strings.Join(strings.SplitAfter(text, "\n")[:p.Line], "")) + Column(text, p) - 1
}
