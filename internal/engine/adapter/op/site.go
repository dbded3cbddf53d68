package op

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// site is a binding.Site, with what its parts stand for in the model.
// It holds only what provably is there at the time of the call.
type site struct {
	binding.Site
	trace     *ir.Trace
	inherited map[binding.InheritedFlag]model.Place
	siblings  map[int]map[string]*model.Command // by segment and name
	projected *model.Mount
}

// survey describes the place where a projection would be mounted, as opcobra's function of that name does.
func (l *lib) survey(parent *model.Command, operation string, p binding.Projection) *site {
	s := &site{trace: l.Trace, inherited: map[binding.InheritedFlag]model.Place{}, siblings: map[int]map[string]*model.Command{}}
	for _, c := range parent.Lineage() {
		l.cobra.Current(c)
	}
	if !parent.StandIn {
		s.Parent = parent.Path()
	}
	for _, other := range l.mounts[operation] {
		if l.Model.SameTree(other.Command, parent, l.Guard) {
			s.Projected, s.projected = other.Command.Path(), other
		}
	}
	path, nearest := p.Segments(operation), parent
	for i, segment := range path {
		words, last := path[i:i+1], i == len(path)-1
		if last {
			words = slices.Concat(words, p.Aliases)
		}
		s.siblings[i] = map[string]*model.Command{}
		for _, word := range words {
			if c := l.reached(nearest, word); c != nil {
				s.siblings[i][c.Name.Text] = c
				s.Siblings = append(s.Siblings, binding.Sibling{Segment: i, Name: c.Name.Text, Aliases: aliasesOf(c), Group: l.groups[c]})
			}
		}
		if next := s.siblings[i][segment]; last || next == nil {
			// The path may go on through a command that is not known, and its flags.
			s.Open = !last && l.mayHold(nearest, segment)
			break
		}
		nearest = s.siblings[i][segment]
	}
	l.inherit(s, nearest)
	return s
}

func (l *lib) inherit(s *site, nearest *model.Command) {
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
	add(nearest)
	for _, link := range nearest.Ancestry() {
		linked = l.Logic.And(linked, link.When)
		add(link.Parent)
	}
}

// reached returns the child of parent that provably has word as its name or an alias, or nil.
func (l *lib) reached(parent *model.Command, word string) *model.Command {
	for _, link := range parent.Children {
		c := link.Child
		if c.Mount == nil && !l.groups[c] {
			l.cobra.Current(c)
		}
		if (c.Name.Is(word) || c.Name.Known && slices.Contains(aliasesOf(c), word)) && l.Logic.Together(link.When, l.Guard) {
			return c
		}
	}
	return nil
}

// mayHold reports whether parent may have a child of that name.
func (l *lib) mayHold(parent *model.Command, name string) bool {
	return parent.ChildrenOpen.Before(l.Now()) || slices.ContainsFunc(parent.Children, func(link *model.Link) bool {
		return (!link.Child.Name.Known || link.Child.Name.Text == name) && l.Logic.Compatible(link.When, l.Guard)
	})
}

func aliasesOf(c *model.Command) (aliases []string) {
	for _, alias := range c.Aliases {
		aliases = append(aliases, alias.Text)
	}
	return aliases
}
