package adapter

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Whether tells if g holds on the current paths.
func (e *Env) Whether(g logic.Guard) model.Truth {
	switch holds, decided := e.Decide(g); {
	case !decided:
		return model.Unsure
	case holds:
		return model.Yes
	}
	return model.No
}

// On tells if the bool v is true. A field that was never set is false.
func (e *Env) On(v eval.Value) model.Truth {
	return e.Whether(e.Holds(v, func(v eval.Value) logic.Guard {
		if v == (eval.Nil{}) {
			return logic.False
		}
		return e.Truth(v)
	}))
}

// IsSet tells if v, which may be nil, is not.
func (e *Env) IsSet(v eval.Value) model.Truth { return e.Whether(e.Equal(v, eval.Nil{}).Not()) }

// FieldOf returns a field of the struct that ptr points to. One that was never set is Nil.
func (e *Env) FieldOf(ptr eval.Value, name string) eval.Value { return e.Field(e.Load(ptr), name, nil) }

// TextOf is FieldOf for a string.
func (e *Env) TextOf(ptr eval.Value, field string) model.Name { return e.Name(e.FieldOf(ptr, field)) }

// NonEmpty tells if the string v has any text. A variable that the linker may set is taken to keep some, if it has some.
func (e *Env) NonEmpty(v eval.Value) model.Truth {
	return e.Whether(e.Holds(v, func(v eval.Value) logic.Guard {
		if name := e.Name(v); v == (eval.Nil{}) || name.Given() {
			return logic.Of(name.Given())
		}
		return e.Equal(v, eval.String("")).Not()
	}))
}

// Names returns the strings of a slice that are known and always there, and whether that is all of them.
func (e *Env) Names(list eval.Value) (names []model.Name, all bool) {
	guard, all := e.Guard, true
	open := e.Items(list, func(v eval.Value) {
		if name := e.Name(v); name.Known && e.Guard == guard {
			names = append(names, name)
		} else {
			all = false
		}
	})
	return names, all && !open
}

// Try calls fn, which returns an error, on arguments that the program may never give it, and tells if it succeeds.
// It is how an adapter asks a validator what it accepts. The flags that the call reads are not recorded.
func (e *Env) Try(fn eval.Value, args ...eval.Value) (succeeds model.Truth) {
	reads := len(e.Model.FlagReads)
	succeeds = model.Unsure
	e.Handle(func() {
		entry := e.Guard
		var err eval.Value
		e.Closely(func() { err = e.Call(fn, 1, args...) })
		switch success := e.Logic.And(e.Guard, e.Succeeded(err)); {
		case success == logic.False:
			succeeds = model.No
		case e.Logic.Implies(entry, success):
			succeeds = model.Yes
		}
	})
	e.Model.FlagReads = e.Model.FlagReads[:reads]
	return succeeds
}

// Choices returns the only words that accept, a func(string) error, takes. It returns nil unless the
// function surely refuses every word that it does not compare with. With list, a word may be several, parted by commas.
func (e *Env) Choices(accept eval.Value, list bool) []string {
	if sig, _ := e.Signature(accept); sig == nil {
		return nil
	}
	other := &OtherWord{List: list, table: e.Logic}
	if e.Try(accept, other) != model.No {
		return nil
	}
	return slices.DeleteFunc(other.compared, func(word string) bool { return e.Try(accept, eval.String(word)) == model.No })
}

// OtherWord stands for any string that differs, in whichever case, from all that it is compared with.
type OtherWord struct {
	eval.Host
	// List is set when the string may be taken for one item of a list with commas.
	List     bool
	compared []string
	table    *logic.Table
}

// Equal implements eval.Comparer.
func (w *OtherWord) Equal(other eval.Value, _ bool) logic.Guard {
	text, known := eval.Text(other)
	if !known {
		return w.table.Atom(logic.Lost)
	}
	if !slices.Contains(w.compared, text.Text) {
		w.compared = append(w.compared, text.Text)
	}
	return logic.False
}
