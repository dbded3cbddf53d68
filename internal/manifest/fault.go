package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// The codes of the rules that a document can break.
const (
	CodeSecret   = "OP217"
	CodeDangling = "OP401"
	CodeExternal = "OP402"
	CodeInvalid  = "OP403"
	CodeGeneric  = "OP404"
	CodeDrift    = "OP405"
)

// Fault is one mistake in a manifest or an OpenRPC document.
type Fault struct {
	Code         string
	Line, Column int
	Path         string // such as $.methods[3].name; "" in a text that is not JSON
	Message      string
	Harmless     bool // the document can be used all the same
}

// Optional reports whether the settings may turn off the rule that the fault breaks.
func (f Fault) Optional() bool { return f.Harmless && f.Code != CodeInvalid }

// String reads like `12:7: OP401 $.methods[3].result.$ref: ...`, to follow a file's name and a colon.
func (f Fault) String() string {
	if f.Path == "" {
		return fmt.Sprintf("%d:%d: %s %s", f.Line, f.Column, f.Code, f.Message)
	}
	return fmt.Sprintf("%d:%d: %s %s: %s", f.Line, f.Column, f.Code, f.Path, f.Message)
}

// Text is a parsed document that gathers its faults.
type Text struct {
	Root *jsonv.Node // nil if it is not JSON

	data    []byte
	lines   jsonv.Lines
	locator jsonv.Locator
	faults  []Fault
}

// ParseText parses a document. What is wrong with its JSON becomes its first faults.
func ParseText(data []byte) *Text {
	root, err := jsonv.Parse(data)
	t := &Text{Root: root, data: data, locator: jsonv.Locator{Root: root}}
	errs, _ := errors.AsType[jsonv.Errors](err)
	for _, e := range errs {
		t.faults = append(t.faults, Fault{Code: CodeInvalid, Line: e.Line, Column: e.Column, Message: e.Message})
	}
	return t
}

// FaultAt returns a fault placed at a node of the document.
func (t *Text) FaultAt(n *jsonv.Node, code, message string) Fault {
	if t.lines == nil {
		t.lines = jsonv.NewLines(t.data)
	}
	line, column := t.lines.Position(n.Offset)
	return Fault{Code: code, Line: line, Column: column, Path: t.locator.Path(n), Message: message}
}

// Report records a fault at a node.
func (t *Text) Report(n *jsonv.Node, code, format string, args ...any) {
	t.faults = append(t.faults, t.FaultAt(n, code, fmt.Sprintf(format, args...)))
}

// ReportHarmless records a fault in spite of which the document can be used.
func (t *Text) ReportHarmless(n *jsonv.Node, code, format string, args ...any) {
	t.Report(n, code, format, args...)
	t.faults[len(t.faults)-1].Harmless = true
}

// Is reports whether a node is of a kind, and records a fault if not.
func (t *Text) Is(n *jsonv.Node, kind jsonv.Kind) bool {
	if n.Kind != kind {
		t.Report(n, CodeInvalid, "must be of type %s, not %s", kind, n.Kind)
	}
	return n.Kind == kind
}

// Optional returns a member if it is there and of the right kind.
func (t *Text) Optional(parent *jsonv.Node, key string, kind jsonv.Kind) *jsonv.Node {
	if n := parent.Get(key); n != nil && t.Is(n, kind) {
		return n
	}
	return nil
}

// Required is Optional for a member whose absence is a fault.
func (t *Text) Required(parent *jsonv.Node, key string, kind jsonv.Kind) *jsonv.Node {
	if parent != nil && parent.Get(key) == nil {
		t.Report(parent, CodeInvalid, "%q is required", key)
	}
	return t.Optional(parent, key, kind)
}

// Faults returns the recorded faults, and whether the document can be used in spite of them.
func (t *Text) Faults() (faults []Fault, usable bool) {
	return SortFaults(slices.Clone(t.faults)), !slices.ContainsFunc(t.faults, func(f Fault) bool { return !f.Harmless })
}

// SortFaults puts faults in the document's order, each once.
func SortFaults(faults []Fault) []Fault {
	order := func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(faults, order)
	return slices.CompactFunc(faults, func(a, b Fault) bool { return order(a, b) == 0 })
}
