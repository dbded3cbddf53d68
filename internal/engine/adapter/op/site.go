package op

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// site is a binding.Site, together with what its parts stand for in the model.
// It holds only what is proven to be there at the time of the call to Mount.
type site struct {
	binding.Site
	route     binding.Route[*model.Command]
	trace     *ir.Trace
	inherited map[binding.InheritedFlag]model.Place
	projected *model.Mount
}

// survey describes the place below parent where the projection would be mounted.
func (p *projection) survey(parent *model.Command) *site {
	l, path := p.lib, p.declared.Segments(p.op.label())
	for _, c := range parent.Lineage() {
		l.cobra.Current(c)
	}
	s := &site{
		route: binding.Survey(tree{p}, parent, path, p.declared.Aliases),
		trace: l.Trace, inherited: map[binding.InheritedFlag]model.Place{},
	}
	s.Siblings = s.route.Siblings
	// The path may go on through a command that is not known, whose persistent flags the projection would inherit.
	s.Open = s.route.Depth < len(path)-1 && l.mayHold(s.route.Nearest, path[s.route.Depth])
	if !parent.StandIn {
		s.Parent = parent.Path()
	}
	for _, other := range l.mounts[p.op.label()] {
		if l.Model.SameTree(other.Command, parent, l.Guard) {
			s.Projected, s.projected = other.Command.Path(), other
		}
	}
	l.inherit(s)
	return s
}

// inherit lists the persistent flags of the site's ancestors. One that is there on some paths only opens the site.
func (l *lib) inherit(s *site) {
	now, linked := l.Now(), logic.True
	add := func(c *model.Command) {
		s.Open = s.Open || c.Persistent.Open.Before(now) || len(c.Parents) > 1
		for _, entry := range c.Persistent.Entries {
			when := l.Logic.And(entry.When, linked)
			switch {
			case !l.Logic.Compatible(when, l.Guard):
			case !entry.Name.Known || !entry.Short.Known || !l.Logic.Together(when, l.Guard):
				s.Open = true
			default:
				flag := binding.InheritedFlag{Name: entry.Key, Short: entry.Short.Text, Type: entry.Type, Owner: c.Path()}
				s.Inherited, s.inherited[flag] = append(s.Inherited, flag), entry.Name.Place
			}
		}
	}
	add(s.route.Nearest)
	for _, link := range s.route.Nearest.Ancestry() {
		linked = l.Logic.And(linked, link.When)
		add(link.Parent)
	}
}

// mayHold reports whether parent may have a child of that name.
func (l *lib) mayHold(parent *model.Command, name string) bool {
	return parent.ChildrenOpen.Before(l.Now()) || slices.ContainsFunc(parent.Children, func(link *model.Link) bool {
		return (!link.Child.Name.Known || link.Child.Name.Text == name) && l.Logic.Compatible(link.When, l.Guard)
	})
}

// tree is the model's commands as a binding.Tree, into which one projection is mounted.
type tree struct{ *projection }

// Child returns only a child that is proven to be there.
func (t tree) Child(parent *model.Command, word string) *model.Command {
	l := t.lib
	for _, link := range parent.Children {
		c := link.Child
		if c.Mount == nil && !l.placeholders[c] {
			l.cobra.Current(c)
		}
		hasAlias := slices.ContainsFunc(c.Aliases, func(alias model.Name) bool { return alias.Text == word })
		if (c.Name.Is(word) || c.Name.Known && hasAlias) && l.Logic.Together(link.When, l.Guard) {
			return c
		}
	}
	return nil
}

func (t tree) Describe(c *model.Command) binding.Sibling {
	sibling := binding.Sibling{Name: c.Name.Text, Placeholder: t.lib.placeholders[c]}
	for _, alias := range c.Aliases {
		sibling.Aliases = append(sibling.Aliases, alias.Text)
	}
	return sibling
}

func (t tree) AddPlaceholder(parent *model.Command, path []string, segment int) *model.Command {
	l := t.lib
	mayExist := l.mayHold(parent, path[segment])
	name := t.text(path[segment], binding.Part{Field: "Path", Index: segment})
	placeholder := l.cobra.New(t.At, eval.Field{Name: "Use", Value: name}).Command
	if mayExist { // then this stands for a command that is not known, with flags and children of its own
		placeholder.Persistent.Open.Add(model.Opening{})
		placeholder.ChildrenOpen.Add(model.Opening{})
	}
	l.placeholders[placeholder] = true
	t.Add(parent, placeholder)
	return placeholder
}

func (t tree) Remove(parent, placeholder, heir *model.Command) {
	l := t.lib
	for _, link := range slices.Clone(placeholder.Children) {
		l.Under(link.When, func() {
			l.cobra.Current(placeholder).Remove(l.cobra.Current(link.Child))
			t.Add(heir, link.Child)
		})
	}
	l.cobra.Current(parent).Remove(l.cobra.Current(placeholder))
	// Unless it stays in the tree on some paths, it must not be listed as a command of the program.
	placeholder.StandIn = len(placeholder.Parents) == 0
}

func (t tree) Add(parent, child *model.Command) {
	t.lib.cobra.Current(parent).Add(t.lib.cobra.Current(child))
}
