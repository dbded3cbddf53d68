package reflector

import (
	"cmp"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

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

// placed completes an observation with the field that is being inferred.
func (w *walker) placed(o model.Observation) model.Observation {
	o.Place, o.Field, o.Key = w.at(), cmp.Or(o.Field, w.field.Name), cmp.Or(o.Key, w.field.Key)
	return o
}

// inField calls run with observations placed at the field f.
func (w *walker) inField(f adapter.Field, run func()) {
	outer := w.field
	if f.At.Valid() {
		w.field = f
	}
	run()
	w.field = outer
}

// flaw attaches an observation to a part of the schema.
func (w *walker) flaw(n *jsonv.Node, use adapter.Use, o model.Observation) {
	w.AddFlaw(n, adapter.Flaw{Use: use, Observation: w.placed(o)})
}

const always = adapter.AsInput | adapter.AsOutput

// duplicate flags a field whose JSON name another has taken.
func (w *walker) duplicate(n *jsonv.Node, first, second adapter.Field) {
	if len(second.Under) > len(first.Under) {
		first, second = second, first
	}
	w.inField(second, func() {
		w.flaw(n, always, model.Observation{Kind: model.SharedKeyField, Field: second.Name, Key: second.Key, Detail: first.Name, Other: first.At})
	})
}

// tooLarge reports whether the inference must stop: types may use others many times over, and generic ones grow as they nest.
func (w *walker) tooLarge() bool {
	return w.count > limit.Size.Value || len(w.active) > limit.Depth.Value
}
