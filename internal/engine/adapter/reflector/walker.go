package reflector

import (
	"fmt"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// maxSchemas bounds one inference, for types that use others many times over.
const maxSchemas = 20_000

// walker is what both reflectors keep track of.
type walker struct {
	*adapter.Env
	place  model.Place
	active []*ir.Type
	field  adapter.Field // the innermost one that has a position
	count  int
}

func (w *walker) at() model.Place {
	if w.field.At.Valid() {
		return model.Place{At: w.field.At, Trace: w.place.Trace}
	}
	return w.place
}

func (w *walker) fault(kind model.FaultKind, format string, args ...any) model.Fault {
	return model.Fault{Kind: kind, Place: w.at(), Message: fmt.Sprintf(format, args...)}
}

// inField runs f with faults placed at a field.
func (w *walker) inField(f adapter.Field, run func()) {
	outer := w.field
	if f.At.Valid() {
		w.field = f
	}
	run()
	w.field = outer
}

// flaw attaches a fault to a part of the schema.
func (w *walker) flaw(n *jsonv.Node, use adapter.Use, fault model.Fault) {
	w.AddFlaw(n, adapter.Flaw{Use: use, Fault: fault})
}

const always = adapter.AsInput | adapter.AsOutput

// duplicate flags a field whose JSON name another has taken.
func (w *walker) duplicate(n *jsonv.Node, first, second adapter.Field) {
	if len(second.Under) > len(first.Under) {
		first, second = second, first
	}
	w.inField(second, func() {
		fault := w.fault(model.FieldDuplicate, "fields %s and %s share the JSON name %q; the schema has one property for both, and at most one is filled", first.Name, second.Name, second.Key)
		fault.Other, fault.OtherRole = first.At, "the other field"
		w.flaw(n, always, fault)
	})
}
