package check

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// skippedMayRead reports whether code that cannot run in this build, or what that refers to, spells a flag
// anywhere but in its definition. With all set, code that goes through all flags counts too.
func (p *Pass) skippedMayRead(in *model.Intake, entry model.Entry, all bool) bool {
	if p.spelled == nil {
		p.spelled = map[*ir.Node]*spelled{}
	}
	seen := map[*ir.Node]bool{}
	for next := slices.Clone(in.Skipped); len(next) > 0; next = next[1:] {
		if seen[next[0]] {
			continue
		}
		seen[next[0]] = true
		s := p.spelledIn(next[0])
		elsewhere := func(at ir.Pos) bool { return at != entry.Name.At.Pos || s.decl != nil && s.decl.Kind == ir.VarDecl }
		if all && s.visits || slices.ContainsFunc(s.texts[entry.Name.Text], elsewhere) {
			return true
		}
		for _, d := range s.refs {
			p.spelledIn(d.Code()).decl = d
			next = append(next, d.Code())
		}
	}
	return false
}

// spelled is what a piece of code mentions.
type spelled struct {
	decl   *ir.Decl // nil for a part of one
	texts  map[string][]ir.Pos
	refs   []*ir.Decl // those that may touch a library, and variables
	visits bool
}

func (p *Pass) spelledIn(code *ir.Node) *spelled {
	if p.spelled[code] != nil {
		return p.spelled[code]
	}
	s := &spelled{texts: map[string][]ir.Pos{}}
	var blind *ir.Node // the function that the last call hands one which reads no flag
	code.Walk(func(n *ir.Node) {
		switch n.Op {
		case ir.Call:
			if library.VisitsBlindly(p.Program, n.Kids[len(n.Kids)-1]) {
				blind = n.Kids[0]
			}
		case ir.String:
			s.texts[n.S] = append(s.texts[n.S], n.Pos)
		case ir.FuncRef, ir.Global:
			if d := p.Program.Decl(n.S); d != nil && (d.Has(ir.Touches) || d.Kind == ir.VarDecl) {
				s.refs = append(s.refs, d)
			}
			s.visits = s.visits || n != blind && slices.ContainsFunc([]string{".Visit", ".VisitAll", ".BindPFlags"}, func(name string) bool { return strings.HasSuffix(n.S, name) })
		}
	})
	p.spelled[code] = s
	return s
}
