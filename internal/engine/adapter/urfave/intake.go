package urfave

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// This file tells which flags a command's hooks read.

// watch gives a flag its value, unless the program has a way to read it that is not followed.
func (f *flag) watch(initial eval.Value) {
	l := f.lib
	_, shared := eval.Unbox(initial).(*eval.Ptr)
	if _, unknown := initial.(*eval.Unknown); f.Type == "" || f.action != (eval.Nil{}) || shared || unknown && model.Repeats(f.Type) {
		return
	}
	if f.destination == (eval.Nil{}) {
		l.Watch(f.Flag, nil)
	} else {
		l.Watch(f.Flag, func() *eval.Unknown { return l.Bound(f.destination) })
	}
}

// takeName tells that the program reads the flag that has a name, or any flag if the name is not known.
func (l *Library) takeName(name eval.Value) {
	l.Do(name, func(name eval.Value) {
		if text := l.Name(name); text.Known {
			l.TakeName(text.Text)
		} else {
			l.TakeAll()
		}
	})
}

// Expose implements eval.Tag, for a context.
func (n *node) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if !how.Skipped {
		n.lib.TakeAll()
		n.lib.Counted()
	}
}

// readVariables completes the intake of a command whose tree has run.
func (n *node) readVariables() {
	hooks, sets := []eval.Value{n.validator()}, []*model.FlagSet(nil)
	for above := n; above != nil; above = above.parent {
		hooks, sets = append(hooks, above.Source.Field("Before"), above.Source.Field("After")), append(sets, above.set)
		for _, f := range above.flags {
			hooks = append(hooks, f.action)
		}
	}
	n.Judge(hooks, sets...)
}
