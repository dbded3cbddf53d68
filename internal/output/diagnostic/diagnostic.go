// Package diagnostic turns findings into the diagnostics of go/analysis.
package diagnostic

import (
	"bytes"
	"go/scanner"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

// A Converter places findings in the file set of one pass.
type Converter struct {
	pass  *analysis.Pass
	files map[string]*token.File
}

// For returns the converter of a pass.
func For(pass *analysis.Pass) *Converter {
	c := &Converter{pass, map[string]*token.File{}}
	for _, file := range pass.Files {
		tokens := pass.Fset.File(file.FileStart)
		c.files[tokens.Name()] = tokens
	}
	return c
}

// Convert returns a finding's diagnostic. Its message starts with the code, which some hosts show nowhere else.
func (c *Converter) Convert(f finding.Finding) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: c.Pos(f.Position), Category: f.Code, Message: f.Code + " " + f.Message, URL: rule.Info{Code: f.Code, Name: f.Rule}.URL()}
	if length := TokenLength(c.textAt(f.File, d.Pos)); length > 0 {
		d.End = d.Pos + token.Pos(length)
	}
	for _, related := range f.Related {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: c.Pos(related.Position), Message: related.Message})
	}
	if f.Fix != nil {
		d.SuggestedFixes = c.fixes(f.Fix)
	}
	return d
}

// Pos returns a position in the pass's file set.
func (c *Converter) Pos(at finding.Position) token.Pos {
	if file := c.files[at.File]; file != nil && at.Line <= file.LineCount() {
		return min(file.LineStart(at.Line)+token.Pos(at.Column-1), token.Pos(file.Base()+file.Size()))
	}
	// The file belongs to another package, which not every host has parsed, or cgo has rewritten it.
	// A made-up file with just enough lines and columns gives the same position in all of them.
	lines := make([]int, at.Line)
	for i := range lines {
		lines[i] = i
	}
	file := c.pass.Fset.AddFile(at.File, -1, at.Line+at.Column)
	file.SetLines(lines)
	return file.LineStart(at.Line) + token.Pos(at.Column-1)
}

// textAt returns the text of one of the pass's own files from pos on, or nil if the host does not have it.
func (c *Converter) textAt(name string, pos token.Pos) []byte {
	file := c.files[name]
	if file == nil || file != c.pass.Fset.File(pos) || c.pass.ReadFile == nil {
		return nil
	}
	text, err := c.pass.ReadFile(name)
	if err != nil || len(text) != file.Size() {
		return nil
	}
	return text[file.Offset(pos):]
}

// fixes returns the fix, or nothing if a text that it replaces is not where it says. Hosts edit
// by offset without looking, and cgo and //line directives move positions.
func (c *Converter) fixes(fix *finding.Fix) []analysis.SuggestedFix {
	suggested := analysis.SuggestedFix{Message: fix.Message}
	for _, edit := range fix.Edits {
		start := c.Pos(edit.Position)
		if text := c.textAt(edit.File, start); text == nil || !bytes.HasPrefix(text, []byte(edit.Old)) {
			return nil
		}
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: start, End: start + token.Pos(len(edit.Old)), NewText: []byte(edit.New)})
	}
	return []analysis.SuggestedFix{suggested}
}

// TokenLength returns how much of a line to underline: the literal, comment or dotted name that text starts with, if any.
func TokenLength(text []byte) int {
	text, _, _ = bytes.Cut(text, []byte("\n"))
	text = bytes.TrimSuffix(text, []byte("\r"))
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	length := 0
	for {
		at, tok, literal := s.Scan()
		if !tok.IsLiteral() && tok != token.COMMENT {
			return length
		}
		length = file.Offset(at) + len(literal)
		if _, next, _ := s.Scan(); tok != token.IDENT || next != token.PERIOD {
			return length
		}
	}
}
