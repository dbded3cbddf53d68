// Package gopls is what the files that "opvet install gopls" adds to gopls call. It has no other use.
package gopls

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"sync"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/diagnostic"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
)

// Watched are the globs of the files whose change makes gopls analyse again.
var Watched = []string{"**/" + settings.FileName, "**/" + settings.BaselineName, "**/*.manifest.json"}

// Request describes one of gopls's snapshots.
type Request struct {
	Root       string // the folder of the go.work or the go.mod
	Env        []string
	BuildFlags []string
	Unsaved    map[string][]byte // by absolute file name
	Open       []string          // the open Go files, in which a failure shows
}

// A Checker finds the diagnostics of one of gopls's views. The zero value is ready.
type Checker struct {
	mu      sync.Mutex
	query   string // that of session
	session *driver.Session
}

// Span is a part of a file, in bytes.
type Span struct {
	File       string
	Text       []byte // of the whole file
	Start, End int
}

// Note is a text for a span: a message, or a replacement.
type Note struct {
	Span
	Note string
}

// Diagnostic is a finding, in the terms that gopls converts from.
type Diagnostic struct {
	Span
	Code, URL, Message string
	IsError            bool
	Related            []Note
	FixTitle           string
	Edits              []Note
}

// Check returns the findings in every file of the workspace's modules.
func (c *Checker) Check(ctx context.Context, r Request) (diagnostics []Diagnostic) {
	texts := &texts{unsaved: r.Unsaved, read: map[string][]byte{}}
	defer func() {
		if cause := recover(); cause != nil { // it would end the editor's whole session
			diagnostics = texts.failure(r.Open, fmt.Errorf("panic: %v", cause))
		}
	}()
	report, err := c.sessionFor(r).Run(ctx, r.Unsaved)
	if ctx.Err() != nil {
		return nil
	}
	// gopls shows the errors in the code by itself.
	if incomplete, ok := errors.AsType[*driver.Incomplete](err); err != nil && (!ok || incomplete.Internal) {
		diagnostics = texts.failure(r.Open, err)
	}
	if report != nil {
		for _, f := range report.Findings {
			if d, ok := texts.convert(f); ok {
				diagnostics = append(diagnostics, d)
			}
		}
	}
	return diagnostics
}

func (c *Checker) sessionFor(r Request) *driver.Session {
	s, err := settings.Find(r.Root) // the driver reports an error
	q := driver.Query{Dir: r.Root, Patterns: []string{"work"}, Flags: r.BuildFlags, Tests: err == nil && s.Tests, Env: r.Env}
	c.mu.Lock()
	defer c.mu.Unlock()
	if key := fmt.Sprintf("%#v", q); key != c.query {
		dir, _ := cache.Dir() // without one, there is no cache
		c.query, c.session = key, driver.NewSession(q, dir)
	}
	return c.session
}

// texts reads each file once.
type texts struct {
	unsaved overlay.Files
	read    map[string][]byte
}

func (t *texts) of(file string) []byte {
	text, known := t.read[file]
	if !known {
		text, _ = t.unsaved.ReadFile(file) // a //line directive can name any file
		t.read[file] = text
	}
	return text
}

// span returns the token at a position, unless the file has no such position.
func (t *texts) span(at finding.Position) (Span, bool) {
	text := t.of(at.File)
	number, start := 1, 0
	for line := range bytes.Lines(text) {
		if number == at.Line {
			start += min(at.Column-1, len(bytes.TrimRight(line, "\r\n")))
			return Span{at.File, text, start, start + diagnostic.TokenLength(text[start:])}, true
		}
		number, start = number+1, start+len(line)
	}
	return Span{}, false
}

func (t *texts) convert(f finding.Finding) (Diagnostic, bool) {
	span, ok := t.span(f.Position)
	d := Diagnostic{
		Span: span, Code: f.Code, URL: rule.Info{Code: f.Code, Name: f.Rule}.URL(),
		Message: f.Code + " " + f.Message, IsError: f.Severity == finding.Error,
	}
	for _, related := range f.Related {
		if span, ok := t.span(related.Position); ok {
			d.Related = append(d.Related, Note{span, related.Message})
		}
	}
	if f.Fix != nil {
		d.FixTitle, d.Edits = f.Fix.Message, t.edits(f.Fix)
	}
	return d, ok
}

// edits returns those of a fix, or none if a text that it replaces is not where it says.
func (t *texts) edits(fix *finding.Fix) (edits []Note) {
	for _, edit := range fix.Edits {
		span, ok := t.span(edit.Position)
		if !ok || !bytes.HasPrefix(span.Text[span.Start:], []byte(edit.Old)) {
			return nil
		}
		span.End = span.Start + len(edit.Old)
		edits = append(edits, Note{span, edit.New})
	}
	return edits
}

// failure marks the package clause of each open file, so that a check that did not run never looks clean.
func (t *texts) failure(open []string, err error) (diagnostics []Diagnostic) {
	for _, name := range open {
		span := Span{File: name, Text: t.of(name)}
		if file, err := parser.ParseFile(token.NewFileSet(), name, span.Text, parser.PackageClauseOnly); err == nil {
			span.Start, span.End = int(file.Package-file.FileStart), int(file.Name.End()-file.FileStart)
		}
		diagnostics = append(diagnostics, Diagnostic{Span: span, Code: "failure", IsError: true, Message: "opvet could not check the module: " + err.Error()})
	}
	return diagnostics
}
