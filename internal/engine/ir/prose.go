package ir

import (
	"path/filepath"
	"sort"
	"strings"

	"github.com/opvet/opvet/internal/finding"
)

// Prose is what one of the user's packages says to its readers. No evaluation depends on it.
type Prose struct {
	Pkg   *Package
	Texts []Text
	// Names are its string literals and JSON keys that look like the name of a tool, an argument or a flag, sorted.
	Names []string
	// Unseen are the words that may be flags or commands although the model lacks them, sorted: those in the files
	// of other builds, and those that the code compares a string with.
	Unseen []string
	// Declared are the words that it gives a library as names, sorted. The code that does so may run on another platform only.
	Declared []string
	// Prefixes are the first words that it looks for in a line, or cuts from one, as a prompt within a program does.
	Prefixes   []string
	Directives []Directive
}

// Loc returns a spot of the package as a place.
func (p *Prose) Loc(at Spot) Loc { return Loc{Decl: &Decl{Pkg: p.Pkg, File: at.File}, Pos: at.Pos} }

// Position returns a spot with an absolute file name.
func (p *Prose) Position(at Spot) finding.Position {
	return finding.Position{File: filepath.Join(p.Pkg.Dir, at.File), Line: int(at.Line), Column: int(at.Col)}
}

// Spot is a position in a file, which is named from the folder of its package.
type Spot struct {
	File string
	Pos
}

// Text is a string as it is put together from literals. What is not known of it is one byte, 1.
type Text struct {
	Value string
	Role  Role
	// Use is the expression that gives it, and Owner the literal of a library's type that has it in a field, if any.
	Use, Owner Spot
	// Declaration names the function or variable that it is in.
	Declaration string
	Spans       []Span
}

// Role says where a text is shown.
type Role uint8

// The roles.
const (
	// Message is any text that is not written straight into one of a library's fields or calls.
	Message Role = iota
	Help
	Example
)

// Span says that a text goes on from Offset as the source does from At.
type Span struct {
	Offset int32
	At     Spot
}

// At returns where the byte at an offset of the text is written.
func (t *Text) At(offset int) Spot {
	span := t.Spans[sort.Search(len(t.Spans), func(i int) bool { return int(t.Spans[i].Offset) > offset })-1]
	at, before := span.At, t.Value[span.Offset:offset]
	if last := strings.LastIndexByte(before, '\n'); last >= 0 {
		at.Line, at.Col, before = at.Line+int32(strings.Count(before, "\n")), 1, before[last+1:]
	}
	at.Col += int32(len(before))
	return at
}
