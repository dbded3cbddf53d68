package flags

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// method is the model of a method of FlagSet. The call's arguments lack the receiver.
type method func(*Set, *eval.Call) eval.Value

// Func implements eval.Library. A function acts on the global set as the method of that name does on its receiver.
func (l *Library) Func(name string) eval.Intrinsic {
	switch name {
	case "NewFlagSet":
		return func(c *eval.Call) eval.Value { return l.NewSet(l.Name(c.Args[0]).Text).Pointer() }
	case "UnquoteUsage":
		return (*eval.Call).Lost
	case "PFlagFromGoFlag":
		return func(c *eval.Call) eval.Value {
			return l.flagsOf(c.Args[0], func(flag *model.Flag) eval.Value { return l.object(fromStandard(flag), nil) })
		}
	}
	short, isMethod := strings.CutPrefix(name, "FlagSet.")
	run := l.method(short)
	if run == nil {
		return adapter.Harmless
	}
	return func(c *eval.Call) eval.Value {
		var receiver eval.Value
		if isMethod {
			receiver, c.Args = c.Args[0], c.Args[1:]
		} else {
			receiver = l.Variable(l.path + ".CommandLine")
		}
		return l.Each(receiver, func(s *Set) eval.Value { return c.OrUnknown(run(s, c)) })
	}
}

func (l *Library) method(name string) method {
	if define := definer(name, l.path == library.Pflag); define != nil {
		return define
	}
	if get := getter(name); get != nil {
		return get
	}
	switch name {
	case "Lookup":
		return func(s *Set, c *eval.Call) eval.Value { return s.Lookup(c.Args[0], s.Scope(), name) }
	case "ShorthandLookup":
		return func(s *Set, c *eval.Call) eval.Value {
			s.TakeAll()
			return c.Lost()
		}
	case "Changed":
		return func(s *Set, c *eval.Call) eval.Value {
			s.takeName(c.Args[0], true)
			read := model.FlagRead{Via: name, Effect: "Changed is always false"}
			return s.Mention(c.Args[0], s.Scope(), read, func(_ *model.FlagRead, exists logic.Guard, _ []model.Entry) eval.Value {
				return eval.Bool(c.Logic.And(exists, c.Logic.Atom(logic.Free)))
			})
		}
	case "MarkDeprecated":
		return marker(name, func(s *Set, c *eval.Call, found []model.Entry) {
			s.store(found, "Deprecated", c.Args[1])
			s.store(found, "Hidden", eval.Truth(true))
		})
	case "MarkHidden":
		return marker(name, func(s *Set, _ *eval.Call, found []model.Entry) { s.store(found, "Hidden", eval.Truth(true)) })
	case "SetAnnotation":
		return marker(name, func(s *Set, _ *eval.Call, found []model.Entry) { s.Annotate(found) })
	case "SetInterspersed":
		return func(s *Set, c *eval.Call) eval.Value {
			if s.FlagsFirst = l.Whether(l.Truth(c.Args[0]).Not()); !l.Logic.Assures(s.given(), l.Guard) {
				s.FlagsFirst = model.Unsure
			}
			return nil
		}
	case "Set", "MarkShorthandDeprecated":
		return func(s *Set, c *eval.Call) eval.Value { return s.Mark(c.Args[0], s.Scope(), name, nil) }
	case "AddFlag", "AddGoFlag":
		return func(s *Set, c *eval.Call) eval.Value { return s.addObject(c.Args[0], name == "AddGoFlag") }
	case "AddFlagSet":
		return merger(l, func(flag *model.Flag) *model.Flag { return flag })
	case "AddGoFlagSet":
		return merger(l.Libraries[library.Flag].(*Library), fromStandard)
	case "CopyToGoFlagSet":
		return func(s *Set, c *eval.Call) eval.Value {
			s.TakeAll()
			c.Escape(c.Args...)
			return nil
		}
	case "SetNormalizeFunc":
		return func(s *Set, c *eval.Call) eval.Value {
			s.Normalise(c.Args[0])
			return nil
		}
	case "GetNormalizeFunc":
		return func(s *Set, _ *eval.Call) eval.Value {
			if s.normaliser != nil {
				return s.normaliser
			}
			return &eval.Native{Run: func(c *eval.Call) eval.Value { return c.Args[1] }}
		}
	case "VisitAll", "Visit":
		return func(s *Set, c *eval.Call) eval.Value { return s.visitWith(c.Args[0], name == "Visit") }
	case "Arg", "Args", "NArg", "ArgsLenAtDash":
		return func(s *Set, _ *eval.Call) eval.Value { return s.arguments(name) }
	case "NFlag":
		return func(_ *Set, c *eval.Call) eval.Value {
			l.Intake().Counts = true
			return c.Free()
		}
	case "Parse", "ParseAll":
		return func(s *Set, c *eval.Call) eval.Value {
			s.Parsed = s.Parsed || !l.Parsed // a set that a command makes for itself is no command line
			s.describeParser()
			if l.ParseAlone(s.FlagSet); name == "ParseAll" {
				s.TakeAll()
			}
			if s.args = nil; s.Intake != nil {
				s.Leaves(l.LeftOver(append(c.Args, l.Variable("os.Args"))[0], s.FlagSet, &s.Overrun))
			}
			if s.use(); l.invocation != nil && len(c.Args) > 0 {
				l.invocation.parses(s, c.Args[0])
			}
			adapter.Harmless(c)
			return c.Free()
		}
	}
	return nil
}

// describeParser completes a set that the program parses a command line with.
func (s *Set) describeParser() {
	if in := s.lib.invocation; s.lib.Parsed && (in == nil || !in.parsesInstead()) {
		return
	}
	s.Describe(false)
	if fields, ok := s.lib.Load(s.Pointer()).(*eval.Struct); ok {
		for _, name := range [...]string{"ParseErrorsAllowlist", "ParseErrorsWhitelist"} {
			if allowed := fields.Field(name); allowed != nil {
				s.UnknownFlags = s.lib.On(s.lib.Field(allowed.Value, "UnknownFlags", nil))
			}
		}
	}
}

func merger(from *Library, convert func(*model.Flag) *model.Flag) method {
	return func(s *Set, c *eval.Call) eval.Value {
		return from.Each(c.Args[0], func(other *Set) eval.Value {
			s.merge(other, convert)
			return nil
		})
	}
}

// marker models a function that changes the flag which its first argument names.
func marker(via string, change func(*Set, *eval.Call, []model.Entry)) method {
	return func(s *Set, c *eval.Call) eval.Value {
		return s.Mark(c.Args[0], s.Scope(), via, func(found []model.Entry) { change(s, c, found) })
	}
}

// fromStandard returns a flag of the standard package as pflag wraps it.
func fromStandard(flag *model.Flag) *model.Flag {
	wrapped := *flag
	if wrapped.Standard = flag; len(flag.Name.Text) == 1 {
		wrapped.Short = flag.Name
	}
	return &wrapped
}

func (s *Set) visitWith(fn eval.Value, onlyChanged bool) eval.Value {
	l := s.lib
	visited := map[string]logic.Guard{} // a set holds one flag of a name, however often it was offered one
	outer, blind := l.picking, library.VisitsBlindly(l.Program, l.CodeOf(fn))
	l.picking = blind || s.takeCases(fn)
	open := s.visit(func(entry model.Entry) {
		when := visited[entry.Key].Not()
		if entry.Name.Known {
			visited[entry.Key] = l.Logic.Or(visited[entry.Key], entry.When)
		}
		if onlyChanged {
			when = l.Logic.And(when, l.Logic.Atom(logic.Free))
		}
		object, in := l.object(entry.Flag, nil), (*model.Intake)(nil)
		if blind && l.FieldOf(object, "Annotations") == (eval.Nil{}) {
			in = model.NewIntake() // which nothing keeps
		} else if blind {
			l.Intake().Values[entry.Value] = true
		}
		l.Under(when, func() { l.During(in, func() { l.Call(fn, 0, object) }) })
	})
	if open && !blind || onlyChanged && !l.picking {
		s.TakeAll()
	}
	if l.picking = outer; open {
		l.Under(l.Logic.Atom(logic.Lost), func() { l.Call(fn, 0, eval.Lost()) })
	}
	return nil
}
