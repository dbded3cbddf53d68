package reference

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/text/document"
	"github.com/opvet/opvet/internal/text/grammar"
)

// Document is a file of the module that is not Go.
type Document struct {
	File string
	Data []byte
}

// Position returns the place of a byte.
func (d Document) Position(offset int) finding.Position {
	before := d.Data[:offset]
	return finding.Position{File: d.File, Line: bytes.Count(before, []byte("\n")) + 1, Column: offset - bytes.LastIndexByte(before, '\n')}
}

// DocumentFault is a finding in a document.
type DocumentFault struct {
	finding.Finding
	Offset int
}

// DocumentChecker checks the documents of one module. It is safe for concurrent use.
type DocumentChecker struct {
	*Module
	root  string
	names []string
	// cues are what a document must hold to run a program.
	cues []cue
}

// DocumentChecker returns the checker for the module whose folder is root.
func (m *Module) DocumentChecker(root string) *DocumentChecker {
	c := &DocumentChecker{Module: m, root: root, names: m.Names()}
	if len(c.names) > 0 {
		for _, name := range append(slices.Clip(c.names), "go run ") {
			c.cues = append(c.cues, newCue(name))
		}
	}
	return c
}

// Check returns the faults in a document, and the comments in it that speak to opvet. It keeps no part of d.Data.
func (c *DocumentChecker) Check(d Document) (faults []DocumentFault, comments []document.Comment) {
	names, root := c.names, c.root
	if !slices.ContainsFunc(c.cues, func(word cue) bool { return word.in(d.Data) }) || document.Historical(strings.TrimPrefix(d.File, root+string(filepath.Separator))) {
		names = nil
	}
	if names == nil && !directiveCue.in(d.Data) {
		return nil, nil
	}
	kind := document.KindOf(d.File)
	content := document.Read(kind, d.Data, wanted(names))
	dirs := []string{filepath.Dir(d.File), root}
	if kind == document.Workflow {
		dirs = dirs[1:]
	}
	for _, ref := range content.References {
		var programs []*grammar.Program
		byPath := ref.Words[0].Text == "go" && len(ref.Words) > 1 && ref.Words[1].Text == "run"
		if byPath && ref.Inline && len(ref.Words) > 2 && !strings.Contains(ref.Words[2].Text, "/") {
			continue // in a sentence, "go run ." is as likely to run the reader's own program
		}
		programs, ref.Call = c.resolve(ref.Call, names, dirs...)
		// A folder such as "web" names its program only to those who read in it, unless it is there to be installed.
		programs = slices.DeleteFunc(programs, func(p *grammar.Program) bool {
			return !byPath && p.Name != strings.ReplaceAll(ref.Words[0].Text, " ", "-") && p.Dir != root && filepath.Base(filepath.Dir(p.Dir)) != "cmd" && !within(p.Dir, d.File)
		})
		if r := c.refusal(nearest(programs, func(p *grammar.Program) string { return p.Dir }, d.File), ref, content.Text); r != nil {
			faults = append(faults, DocumentFault{Offset: r.Word.Offset, Finding: finding.Finding{
				Code: docsInvalid.Code, Rule: docsInvalid.Name, Severity: docsInvalid.Severity, Message: r.Message,
				Subject: r.Message, Position: d.Position(r.Word.Offset), Declaration: filepath.Base(d.File),
			}})
		}
	}
	return faults, content.Comments
}

// nearest returns the programs that lie in the innermost folder around a file that has any.
func nearest[P any](programs []P, dirOf func(P) string, file string) []P {
	for dir := filepath.Dir(file); len(programs) > 1 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if near := slices.DeleteFunc(slices.Clone(programs), func(p P) bool { return !within(dir, dirOf(p)) }); len(near) > 0 {
			return near
		}
	}
	return programs
}

func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}
