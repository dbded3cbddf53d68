package flags

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// builtinValue is the Value of a flag of one of the libraries' own types.
type builtinValue struct {
	eval.Host
	flag *model.Flag
}

// Method implements eval.Invoker.
func (v *builtinValue) Method(name string) eval.Value {
	if name == "Type" && v.flag.Type != "" {
		return &eval.Native{Run: adapter.Returns(eval.String(v.flag.Type))}
	}
	return &eval.Native{Run: (*eval.Call).Free}
}

// flagTag is the identity of a *Flag.
type flagTag struct {
	adapter.Inert
	*model.Flag
	lib *Library
}

// Expose implements eval.Tag. Code that is handed a bool of the program's own type may be there to give it its implied value.
func (f flagTag) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if !how.Skipped || f.lib.Parsed && !f.lib.picking {
		f.take("Changed")
	}
	if how.How == eval.Escaped && f.OwnValue && f.Type == "bool" {
		f.lib.escaped[f.Flag] = true
	}
}

func nameValue(name model.Name) eval.Value {
	if !name.Known {
		return eval.Lost()
	}
	return &eval.Const{Text: name.Text, At: name.At}
}

// object returns a flag as the program sees it. value is its Value, if that is the program's own.
func (l *Library) object(flag *model.Flag, value eval.Value) *eval.Ptr {
	if l.objects[flag] != nil {
		return l.objects[flag]
	}
	if value == nil {
		value = &builtinValue{flag: flag}
	}
	var hidden eval.Value = eval.Truth(flag.Hidden == model.Yes)
	if flag.Hidden == model.Unsure {
		hidden = eval.Lost()
	}
	ptr := eval.Permanent(&eval.Struct{
		Type: l.flagType, Rest: eval.Lost(), Tag: flagTag{Flag: flag, lib: l},
		Fields: []eval.Field{
			{Name: "Name", Value: nameValue(flag.Name)}, {Name: "Shorthand", Value: nameValue(flag.Short)},
			{Name: "Usage", Value: nameValue(flag.Usage)}, {Name: "Value", Value: value}, {Name: "Changed", Value: eval.Free()},
			{Name: "Deprecated", Value: nameValue(flag.Deprecated)}, {Name: "Annotations", Value: eval.Nil{}},
			{Name: "NoOptDefVal", Value: nameValue(flag.Implied)}, {Name: "Hidden", Value: hidden},
		},
	})
	l.objects[flag] = ptr
	return ptr
}

// anyFlag returns the object of a flag in scope whose name is not known. What is stored in it may change any of them.
func (l *Library) anyFlag(scope model.Scope) *eval.Ptr {
	ptr := eval.Permanent(&eval.Struct{Type: l.flagType, Rest: eval.Lost()})
	views, _ := l.Model.Resolve(scope)
	for _, view := range views {
		l.anyFlags[view.Set] = append(l.anyFlags[view.Set], ptr)
	}
	return ptr
}

// forgetStored makes unknown what the program has stored in some flag of the set, without it being known in which.
func (s *Set) forgetStored() {
	stored := func(field string) bool {
		return slices.ContainsFunc(s.lib.anyFlags[s.FlagSet], func(ptr *eval.Ptr) bool {
			object, ok := s.lib.Load(ptr).(*eval.Struct)
			return ok && object.Field(field) != nil
		})
	}
	implied, deprecated, hidden := stored("NoOptDefVal"), stored("Deprecated"), stored("Hidden")
	for _, entry := range s.Entries {
		if implied && entry.Implied.Is("") {
			entry.Implied = model.Name{}
		}
		if deprecated && entry.Deprecated.Is("") {
			entry.Deprecated = model.Name{}
		}
		if hidden && entry.Hidden == model.No {
			entry.Hidden = model.Unsure
		}
	}
}

// store sets a field of each of the flags found, as a marker does.
func (s *Set) store(found []model.Entry, field string, v eval.Value) {
	for _, entry := range found {
		s.lib.StoreField(s.lib.object(entry.Flag, nil), []string{field}, v, ir.Loc{})
	}
}

// Annotate gives each of the flags found some annotation.
func (s *Set) Annotate(found []model.Entry) {
	annotations := eval.Lost()
	annotations.NonZero = true
	s.store(found, "Annotations", annotations)
}

// flagsOf calls f with the flag that the pointer v describes, as the program has left its fields.
func (l *Library) flagsOf(v eval.Value, f func(*model.Flag) eval.Value) eval.Value {
	return l.Machine.Each(l.Load(v), func(v eval.Value) eval.Value {
		name, short := l.Name(l.Field(v, "Name", nil)), l.Name(l.Field(v, "Shorthand", nil))
		flag := model.NewFlag(name, "")
		if s, ok := v.(*eval.Struct); ok && s.Tag != nil {
			known := s.Tag.(flagTag).Flag
			if name.Is(known.Name.Text) && short.Is(known.Short.Text) {
				return f(known)
			}
			*flag = *known
		} else {
			flag.Usage, flag.Target = l.Name(l.Field(v, "Usage", nil)), model.UnknownTarget
			l.describeValue(flag, l.Field(v, "Value", nil))
		}
		flag.Name, flag.Short = name, short
		l.readFields(flag, v)
		return f(flag)
	})
}

func (s *Set) addObject(v eval.Value, standard bool) eval.Value {
	here := s.lib.Here()
	return s.lib.flagsOf(v, func(flag *model.Flag) eval.Value {
		if standard {
			s.add(fromStandard(flag), &here)
		} else {
			s.add(flag, nil)
		}
		return nil
	})
}

// Describe copies into the model what the program has stored in the fields of the set's flags.
// A new shorthand counts only if the set is yet to be merged into the one that parses.
func (s *Set) Describe(merged bool) {
	l := s.lib
	for i, entry := range s.Entries {
		ptr := l.objects[entry.Flag]
		if ptr == nil {
			continue
		}
		object, ok := l.Load(ptr).(*eval.Struct)
		if !ok {
			continue
		}
		l.Under(entry.When, func() { l.readFields(entry.Flag, object) })
		if short := l.Name(l.Field(object, "Shorthand", nil)); merged && !short.Is(entry.Short.Text) {
			changed := *entry.Flag
			changed.Short = short
			s.Entries[i].Flag, l.objects[&changed] = &changed, ptr
		}
	}
	if len(l.anyFlags[s.FlagSet]) > 0 {
		s.forgetStored()
	}
}

// readFields copies into flag what the fields of its object say, but for its spellings.
func (l *Library) readFields(flag *model.Flag, object eval.Value) {
	read := func(into *model.Name, field string) {
		if text := l.Name(l.Field(object, field, nil)); !into.Known || !text.Is(into.Text) {
			*into = text
		}
	}
	read(&flag.Usage, "Usage")
	if l.dialect != &standard {
		read(&flag.Implied, "NoOptDefVal")
		if l.escaped[flag] && flag.Implied.Is("") {
			flag.Implied = model.Name{}
		}
		read(&flag.Deprecated, "Deprecated")
		flag.Hidden = l.On(l.Field(object, "Hidden", nil))
	}
}
