// Package finding defines what opvet reports, free of any host's file set.
package finding

import "cmp"

// Severity says how bad a rule's findings are. Either kind fails a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Position is a place in a file. Line and Column count from 1, Column in bytes.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Related is another place that takes part in a finding.
type Related struct {
	Message string `json:"message"`
	Position
}

// Edit replaces the text Old, which starts at Position, with New.
type Edit struct {
	Position
	Old, New string
}

// Fix is a safe change that removes a finding.
type Fix struct {
	Message string
	Edits   []Edit
}

// Finding is one fault. Message does not hold the code.
type Finding struct {
	Code     string   `json:"code"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Position is the line that has to change. It may be in another package than the one that proves the fault.
	Position
	// Anchor is a place in the package that proves the fault, for hosts that can report nowhere else.
	// It is zero when Position is in that package.
	Anchor Position `json:"-"`
	// Subject is the name that the fault is about. It tells apart a rule's findings at one position, and
	// unlike Message it is the same in every program that shares the fault.
	Subject string `json:"-"`
	// Declaration names the function, variable or type that Position is in, without its package.
	Declaration string `json:"-"`
	// Fingerprint identifies the finding in a baseline and in SARIF.
	Fingerprint string `json:"-"`
	// Local is set if no Go code decides the finding but that of the package at Position and its imports.
	Local   bool      `json:"-"`
	Related []Related `json:"related"`
	Fix     *Fix      `json:"-"`
}

// Compare orders findings by position, then code and message.
func Compare(a, b Finding) int {
	return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
}
