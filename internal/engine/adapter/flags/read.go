package flags

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// find completes read as a use of the flag called name in scope. It returns when that flag exists, and its entries.
func (s *Set) find(name eval.Value, scope model.Scope, read *model.FlagRead) (exists logic.Guard, found []model.Entry) {
	l := s.lib
	read.Name, read.Scope, read.Dialect = l.Name(name), scope, s.Dialect
	read.Proof, read.Given = l.Guard, s.given()
	read.UnknownSet, read.Shared = s.StandIn, exportedHelper(read.Name)
	key := s.key(read.Name)
	if read.Key, read.Name.Known = key.Text, key.Known; !key.Known {
		l.Need(name)
		return l.Logic.Atom(logic.Lost), nil
	}
	views, closure := l.Model.ResolveName(scope, key.Text, "")
	found = l.Model.Find(views, key.Text, l.Guard)
	for _, entry := range found {
		exists = l.Logic.Or(exists, entry.When)
	}
	if holds, _ := l.Decide(exists); !holds && (closure != model.Closed || slices.Contains(s.Dialect.Automatic, key.Text)) {
		exists = l.Logic.Or(exists, l.Logic.Atom(logic.Lost))
	}
	return exists, found
}

// Mention records read as a use of the flag called name in scope, and returns what result makes of it.
func (s *Set) Mention(name eval.Value, scope model.Scope, read model.FlagRead,
	result func(read *model.FlagRead, exists logic.Guard, found []model.Entry) eval.Value,
) eval.Value {
	return s.lib.Machine.Each(name, func(name eval.Value) eval.Value {
		read := read
		exists, found := s.find(name, scope, &read)
		if read.Name.Given() && !s.lib.knownToExist(&read) { // an empty name is a helper's way to say that there is no such flag
			s.lib.Model.FlagReads = append(s.lib.Model.FlagReads, &read)
		} else if !read.Name.Is("") && read.Relaxes() { // it cannot be shown to miss its flag, but it has its effect
			effect := read
			effect.Proof = logic.False
			s.lib.Model.FlagReads = append(s.lib.Model.FlagReads, &effect)
		}
		return result(&read, exists, found)
	})
}

// Mark models a function that does something to a flag, or else returns an error. change may be nil.
func (s *Set) Mark(name eval.Value, scope model.Scope, via string, change func(found []model.Entry)) eval.Value {
	read := model.FlagRead{Via: via, Effect: via + " returns an error and does nothing"}
	return s.Mention(name, scope, read, func(read *model.FlagRead, _ logic.Guard, found []model.Entry) eval.Value {
		if len(found) > 0 && change != nil {
			change(found)
		}
		return s.lib.errorOf(read)
	})
}

func getter(name string) method {
	word, ok := strings.CutPrefix(name, "Get")
	if word == "IPv4Mask" {
		word = "IPMask"
	}
	if !ok || !slices.Contains(typeWords, word) {
		return nil
	}
	read := model.FlagRead{
		Via: name, Wants: typeName(word),
		Effect: name + " returns an error and the zero value", Mistyped: name + " returns an error and the zero value",
	}
	return func(s *Set, c *eval.Call) eval.Value {
		s.takeName(c.Args[0], false)
		return s.Mention(c.Args[0], s.Scope(), read, func(read *model.FlagRead, _ logic.Guard, _ []model.Entry) eval.Value {
			if c.Results == 1 {
				return s.lib.errorOf(read)
			}
			return eval.Tuple{eval.Free(), s.lib.errorOf(read)}
		})
	}
}

// getters returns pflag's getter for each type that has one.
func getters() map[string]string {
	all := map[string]string{}
	for _, word := range typeWords {
		if typeName(word) != "" && !strings.HasSuffix(word, "Func") {
			all[typeName(word)] = "Get" + strings.Replace(word, "IPMask", "IPv4Mask", 1)
		}
	}
	return all
}

// getError is the error of a read.
type getError struct {
	eval.Host
	read   *model.FlagRead
	failed logic.Guard
	logic  *logic.Table
}

func (l *Library) errorOf(read *model.FlagRead) eval.Value {
	err := &getError{read: read, failed: l.Logic.Atom(logic.Failure), logic: l.Logic}
	l.fallible = append(l.fallible, err)
	flag := flagOf(read)
	if l.errors[flag] == nil {
		l.errors[flag] = map[int32]*getError{}
	}
	for _, atom := range l.Logic.Support(err.failed) {
		l.errors[flag][atom] = err
	}
	return err
}

// A soughtFlag is a name in the set where a read looks first.
type soughtFlag struct {
	set *model.FlagSet
	key string
}

func flagOf(read *model.FlagRead) soughtFlag { return soughtFlag{read.Views[0].Set, read.Key} }

// Equal implements eval.Comparer.
func (e *getError) Equal(other eval.Value, probe bool) logic.Guard {
	if other != (eval.Nil{}) {
		return e.logic.Atom(logic.Lost)
	}
	e.read.Probed = e.read.Probed || probe
	return e.failed.Not()
}

// knownToExist reports whether the current paths have found that an earlier read of the same flag gave no error.
func (l *Library) knownToExist(read *model.FlagRead) bool {
	errors := l.errors[flagOf(read)]
	return len(errors) > 0 && slices.ContainsFunc(l.Logic.Support(l.Guard), func(atom int32) bool {
		err := errors[atom]
		if err == nil {
			return false
		}
		otherType := err.read.Wants != "" && read.Wants != "" && err.read.Wants != read.Wants // then one of the two must fail
		return !otherType && !l.Logic.Compatible(l.Guard, err.failed)
	})
}

// MarkStrict calls run, which evaluates a command and returns when that succeeds.
// Each read that the command cannot succeed without is marked as strict.
func (l *Library) MarkStrict(run func() logic.Guard) {
	start := len(l.fallible)
	success := run()
	l.Logic.Concluding(func() {
		for _, err := range l.fallible[start:] {
			// In a long command, the condition of success may have grown too large to show an early exit.
			if reached := l.Logic.And(success, err.read.Proof); reached != logic.False && (!l.Logic.Compatible(reached, err.failed) || l.Ends(l.Logic.And(err.read.Proof, err.failed))) {
				err.read.Strict, err.read.Probed = true, false
			}
		}
	})
	l.fallible = l.fallible[:start]
}

// Lookup returns the flag called name in scope, or nil.
func (s *Set) Lookup(name eval.Value, scope model.Scope, via string) eval.Value {
	l := s.lib
	return l.Machine.Each(name, func(name eval.Value) eval.Value {
		none := &missing{lib: l, read: model.FlagRead{Via: via}}
		exists, found := s.find(name, scope, &none.read)
		if holds, _ := l.Decide(exists); !holds || len(found) == 0 { // what is done with a flag that is not known goes unseen
			s.takeName(name, true)
		}
		var flag eval.Value = &eval.Unknown{NonZero: true}
		if !none.read.Name.Known {
			flag = l.anyFlag(scope)
		}
		for _, entry := range slices.Backward(found) {
			flag = l.If(entry.When, l.object(entry.Flag, nil), flag)
		}
		return l.If(exists, flag, none)
	})
}

// missing is the nil result of a lookup, which is a fault only where the program relies on it.
type missing struct {
	eval.Host
	lib  *Library
	read model.FlagRead
}

// Equal implements eval.Comparer.
func (*missing) Equal(other eval.Value, _ bool) logic.Guard { return logic.Of(other == eval.Nil{}) }

// Deref implements eval.Derefer.
func (m *missing) Deref(ir.Loc) eval.Value {
	m.record(m.read.Via+" returns nil, and using that panics", true)
	return eval.Lost()
}

func (m *missing) record(effect string, strict bool) {
	if read := m.read; read.Name.Given() && !m.lib.knownToExist(&read) {
		read.Effect, read.Strict, read.Proof = effect, strict, m.lib.Guard
		m.lib.Model.FlagReads = append(m.lib.Model.FlagReads, &read)
	}
}

// exportedHelper reports whether a name is written in an exported function that is handed its command
// or set, or in what such a function calls in its own package. Another package may hand them over in a context.
func exportedHelper(name model.Name) bool {
	written := name.At.Decl
	if written == nil || isHelper(written) {
		return written != nil
	}
	for trace := name.Trace; trace != nil && trace.At.Decl != nil && trace.At.Decl.Pkg.Path == written.Pkg.Path; trace = trace.Parent {
		// Only a helper that another package calls is one for others.
		if caller := trace.Parent; caller != nil && caller.At.Decl != nil && caller.At.Decl.Pkg.Path != written.Pkg.Path {
			return caller.Callee == trace.At.Decl.Sym && (isHelper(trace.At.Decl) || takesContext(trace.At.Decl))
		}
	}
	return false
}

// isHelper reports whether d is an exported function that takes a library's value, and is no hook of cobra's.
func isHelper(d *ir.Decl) bool {
	if d.Kind != ir.FuncDecl || !d.Has(ir.Exported) {
		return false
	}
	params := d.Code().T.Args
	isHook := len(params) == 2 && params[0].Base().Name == library.Cobra+".Command" && params[1].Identical(adapter.StringsType)
	return !isHook && slices.ContainsFunc(params, func(t *ir.Type) bool { return library.Declares(t.Base().PkgPath()) })
}

func takesContext(d *ir.Decl) bool {
	return d.Kind == ir.FuncDecl && slices.ContainsFunc(d.Code().T.Args, func(t *ir.Type) bool { return t.Name == "context.Context" })
}
