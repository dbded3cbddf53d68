package flags

import (
	"go/token"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// This file tells which flags the program reads.

// overwrite records that the newest flag of the set has written its default over those of the earlier flags with its variable.
func (s *Set) overwrite() {
	l, entry := s.lib, s.Entries[len(s.Entries)-1]
	if entry.Target <= 0 {
		return
	}
	if l.sharing[entry.Target] == nil {
		l.sharing[entry.Target] = new([]model.Entry)
	}
	sharing := l.sharing[entry.Target]
	for _, earlier := range *sharing {
		if earlier.Value.Overwritten = &entry; l.Parsed { // a hook defines the flag again, for the command that runs
			earlier.Value.Overwritten = nil
		}
	}
	if entry.Value != nil {
		entry.Value.Sharing, *sharing = sharing, append(*sharing, entry)
	}
}

// takeName tells that the program reads the flag that has a name, or any flag if the name is not known.
func (s *Set) takeName(name eval.Value, probes bool) {
	l := s.lib
	l.Do(name, func(name eval.Value) {
		key := s.key(l.Name(name))
		if !key.Known {
			s.TakeAll()
			return
		}
		if l.TakeName(key.Text); probes {
			l.Intake().Probes[key.Text] = true
		}
	})
}

// TakeAll tells that the program may read any flag that it can reach from the set.
func (s *Set) TakeAll() {
	switch {
	case s.lib.TakeAll():
	case s.Taken != nil:
		s.Taken()
	default:
		s.Exposed = true
		for _, entry := range s.Entries { // other sets may have them too
			s.lib.Model.AnyTime.Values[entry.Value] = true
		}
	}
}

// Read implements eval.Tag.
func (f flagTag) Read(field string) {
	f.lib.Model.ReadsFlags = f.lib.Model.ReadsFlags || field == "Value" || field == "Changed"
	f.take(field)
}

func (f flagTag) take(field string) {
	if field == "Value" || field == "Changed" {
		f.lib.Intake().Values[f.Value] = true
	}
	if field == "Changed" {
		f.lib.Intake().Probes[f.Name.Text] = true
	}
}

// Requirement describes the current call, which marks a flag as required.
func (s *Set) Requirement() model.Requirement {
	return model.Requirement{Place: s.lib.Here(), When: s.lib.Guard}
}

// takeCases handles a function for Visit that only picks what to do by the name of the flag, as a switch does. It takes the
// names that the function spells, and reports false for any other function, to which each flag that was given may matter.
func (s *Set) takeCases(fn eval.Value) bool {
	code := s.lib.CodeOf(fn)
	if code == nil || len(code.Params()) != 1 {
		return false
	}
	isFlag := func(n *ir.Node) bool { return n.Op == ir.Local && n.N == code.Params()[0].N }
	isName := func(n *ir.Node) bool {
		return n != nil && n.Op == ir.Field && n.S == "Name" && n.Kids[0].Op == ir.Deref && isFlag(n.Kids[0].Kids[0])
	}
	var cases []string
	tags, picks := map[int32]bool{}, true // the variables that hold the name, as that of a switch does
	holdsName := func(n *ir.Node) bool { return isName(n) || n != nil && n.Op == ir.Local && tags[n.N] }
	var isCase func(n *ir.Node) bool
	isCase = func(n *ir.Node) bool {
		if n.Op == ir.Binary && token.Token(n.N) == token.LOR {
			return isCase(n.Kids[0]) && isCase(n.Kids[1])
		}
		return n.Op == ir.Binary && token.Token(n.N) == token.EQL && holdsName(n.Kids[0]) && n.Kids[1].Op == ir.String
	}
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		switch {
		case n == nil:
		case n.Op == ir.If && isCase(n.Kids[0]): // only the flags that it names get into its arm
			visit(n.Kids[0])
			visit(n.Kids[2])
		case n.Op == ir.Assign && len(n.Kids) == 2 && isName(n.Kids[1]) && n.Kids[0] != nil && n.Kids[0].Has(ir.Define):
			tags[n.Kids[0].N] = true
		case isCase(n) && token.Token(n.N) == token.EQL:
			cases = append(cases, n.Kids[1].S)
		case n.Op == ir.Call && len(n.Kids) == 2 && holdsName(n.Kids[1]) && strings.HasPrefix(n.Kids[0].S, s.lib.path+".FlagSet.Get"):
		case n.Op == ir.Field && n.S == "Value": // which flags that is read of, the evaluation sees
		case holdsName(n) || isFlag(n) || n.Op == ir.Func:
			picks = false
		default:
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
	}
	visit(code.Body())
	for i := 0; picks && i < len(cases); i++ {
		s.takeName(eval.String(cases[i]), true)
	}
	return picks && len(cases) > 0
}

// Leaves tells the set which words it leaves when it parses. They may be nil if nothing is to be claimed of them.
func (s *Set) Leaves(args *eval.List) { s.args, s.thread = args, s.lib.Thread() }

// arguments models a method that tells something of the words that the set has left.
func (s *Set) arguments(method string) eval.Value {
	l := s.lib
	if s.args != nil && s.thread != l.Thread() { // code whose turn is not known may be a check
		s.args.Vague, s.Overrun = true, nil
	}
	switch {
	case s.args != nil && method == "Args":
		return s.args.Value
	case s.args != nil && method == "NArg":
		return s.args.Length
	case s.args != nil:
		s.args.Vague = true
	}
	if l.Counted(); s.Owner != nil || method != "Arg" && method != "Args" { // those of a command have a meaning
		return eval.Free()
	}
	return l.Words(false)
}
