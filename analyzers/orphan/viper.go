package orphan

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// unaskedKeys returns, for each flag that is bound only to keys which the program never asks viper for, one such key.
// Code that uses viper alone is seldom evaluated, so all of the program is searched for the keys that the evaluation has not met.
func unaskedKeys(p *check.Pass) map[*model.FlagValue]model.Name {
	if !p.Program.Main || p.ReadsAnyKey {
		return nil
	}
	unasked, asked := bindings(p), map[*model.FlagValue]bool{}
	all := len(unasked)
	ask := func(key string) {
		unasked = slices.DeleteFunc(unasked, func(b model.Binding) bool {
			within := strings.HasPrefix(strings.ToLower(b.Key.Text)+".", strings.ToLower(key)+".")
			asked[b.Value] = asked[b.Value] || within
			return within
		})
	}
	for _, key := range p.KeyReads {
		ask(key.Text)
	}
	next, seen := []*ir.Decl{p.Program.Decl(p.Program.Pkg.Path + ".main")}, map[*ir.Decl]bool{nil: true}
	for _, step := range p.Program.Inits {
		next = append(next, step.Decl)
	}
	for ; len(next) > 0 && len(unasked) > 0; next = next[1:] {
		if d := next[0]; !seen[d] {
			if seen[d] = true; !keysIn(d.Code(), ask) {
				return nil
			}
			for _, sym := range d.Refs {
				next = append(next, p.Program.Decl(sym))
			}
		}
	}
	// A program that asks for none of its keys has a dependency that does.
	if len(unasked) == all {
		return nil
	}
	keys := map[*model.FlagValue]model.Name{}
	for _, b := range unasked {
		if !asked[b.Value] {
			keys[b.Value] = b.Key
		}
	}
	return keys
}

// bindings returns those that are made before parsing, and those that the commands' hooks make.
func bindings(p *check.Pass) []model.Binding {
	type binding struct {
		value *model.FlagValue
		key   string
	}
	all, seen := slices.Clone(p.Bindings), map[binding]bool{}
	for _, c := range p.Commands {
		if c.Intake == nil {
			continue
		}
		for value, keys := range c.Intake.Keys {
			for _, key := range keys {
				if b := (binding{value, key.Text}); !seen[b] {
					seen[b], all = true, append(all, model.Binding{Key: key, Value: value})
				}
			}
		}
	}
	return all
}

// unbound returns what some intakes read other than through viper.
func unbound(intakes []*model.Intake) []*model.Intake {
	intakes = slices.Clone(intakes)
	for i, in := range intakes {
		if in != nil {
			intakes[i] = new(*in)
			intakes[i].Keys = nil
		}
	}
	return intakes
}

// keysIn calls ask with each key that code asks viper for. It reports false if the code may ask for others.
func keysIn(code *ir.Node, ask func(string)) (all bool) {
	all = true
	explained := map[*ir.Node]bool{}
	code.Walk(func(n *ir.Node) {
		if n.Op == ir.Call && len(n.Kids) > 1 && n.Kids[1].Op == ir.String && viperAccess(n.Kids[0]) == library.OneKey {
			explained[n.Kids[0]] = true
			ask(n.Kids[1].S)
		}
		all = all && (explained[n] || viperAccess(n) == library.NoKey)
	})
	return all
}

func viperAccess(n *ir.Node) library.KeyAccess {
	if n.Op != ir.FuncRef || !strings.HasPrefix(n.S, library.Viper+".") {
		return library.NoKey
	}
	return library.OfViper(n.S[strings.LastIndexByte(n.S, '.')+1:])
}
