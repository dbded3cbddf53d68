package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Of returns the surface of one package's model: all of it for a main package, else what the package itself declares.
func Of(m *model.Model) *Surface {
	b := builder{m}
	s := new(Surface)
	for _, t := range m.Tools {
		if m.Program.Main || b.own(t.Name.Place) || b.own(model.Place{At: t.At}) || t.Registered {
			s.Operations = append(s.Operations, b.operation(t))
		}
	}
	for _, c := range m.Commands {
		isRoot := listed(c) && !slices.ContainsFunc(c.Parents, func(link *model.Link) bool { return listed(link.Parent) || len(link.Parent.Parents) > 0 })
		isCommand := !c.Name.Is("") || c.Executed || len(c.Children) > 0
		if isRoot && isCommand && (m.Program.Main || c.Executed || b.own(c.Place)) {
			s.Commands = append(s.Commands, b.command(c, nil))
		}
	}
	for _, set := range m.FlagSets {
		if set.Owner == nil && set.Parsed && len(set.Entries) > 0 && (m.Program.Main || !set.Global) {
			s.Commands = append(s.Commands, b.flagSet(set))
		}
	}
	for _, place := range m.Unseen {
		s.Unresolved = append(s.Unresolved, b.unresolved("a tool is registered whose declaration is not known", place))
	}
	for _, at := range m.Exhausted {
		s.Unresolved = append(s.Unresolved, b.unresolved(Exhausted, model.Place{At: at}))
	}
	return Merge([]*Surface{s})
}

// listed reports whether enough is known of a command to show it.
func listed(c *model.Command) bool { return !c.StandIn && (c.Name.Known || c.Executed) }

// Exhausted is the reason given where the evaluation was cut short.
const Exhausted = "the evaluation of this function ran out of budget"

type builder struct{ *model.Model }

func (b builder) own(place model.Place) bool {
	return place.At.Valid() && place.At.Decl.Pkg == b.Program.Pkg
}

// position returns the first of the places that is somewhere, or else the innermost call that is.
func (b builder) position(places ...model.Place) finding.Position {
	for _, place := range places {
		if place.At.Valid() {
			return place.At.Position()
		}
	}
	for _, place := range places {
		for trace := place.Trace; trace != nil; trace = trace.Parent {
			if trace.At.Valid() {
				return trace.At.Position()
			}
		}
	}
	return b.Program.Clause.Position()
}

func (b builder) unresolved(why string, places ...model.Place) Unresolved {
	return Unresolved{why, b.position(places...)}
}

// text returns a string that may be unknown, or nil for an empty one.
func text(name model.Name) *jsonv.Node {
	switch {
	case !name.Known:
		return new(jsonv.Node)
	case name.Text == "":
		return nil
	}
	return jsonv.NewString(name.Text)
}

func texts(names []model.Name) (list []string) {
	for _, name := range names {
		if name.Given() {
			list = append(list, name.Text)
		}
	}
	return list
}

func (b builder) operation(t *model.Tool) *Operation {
	o := &Operation{
		Name: t.Name.Text, Library: t.Library, Position: b.position(t.Name.Place, t.Place), Site: b.position(t.Place),
		Description: text(t.Description), Annotations: t.Annotations, Input: t.Input, Output: t.Output,
		Registered: t.Registered, Reached: t.Reached,
	}
	if !t.Name.Known {
		o.Unresolved = append(o.Unresolved, Unresolved{"its name is not known", o.Position})
	}
	o.addErrors(t.Operation)
	for i, s := range []*jsonv.Node{t.Input, t.Output} {
		pointers := slices.DeleteFunc(s.Unresolved(), model.Prose)
		if why := "its " + []string{"input", "output"}[i] + " schema is not known"; s != nil && len(pointers) > 0 {
			if pointers[0] != "" || s.Kind != jsonv.Unknown {
				why += " at " + strings.Join(slices.DeleteFunc(append([]string{cmp.Or(pointers[0], "/")}, pointers[1:]...), func(p string) bool { return p == "" }), ", ")
			}
			o.Unresolved = append(o.Unresolved, Unresolved{why, o.Position})
		}
	}
	return o
}

func (b builder) command(c *model.Command, above []*model.Command) *Command {
	out := &Command{
		Name: c.Name.Text, Path: c.Path(), Library: c.Dialect.Library, Aliases: texts(c.Aliases), Description: text(c.Summary),
		Position: b.position(c.Name.Place, c.Place), Site: b.position(c.Place), Executed: c.Executed, Reached: c.Reached,
	}
	if !c.Name.Known {
		out.Unresolved = append(out.Unresolved, Unresolved{"its name is not known", out.Position})
	}
	if c.MoreAliases {
		out.Unresolved = append(out.Unresolved, Unresolved{"its aliases are not known", out.Position})
	}
	out.Projection = b.projection(c.Mount)
	b.addFlags(out, c.Local, false)
	b.addFlags(out, c.Persistent, true)
	for _, a := range c.Positionals {
		out.Arguments = append(out.Arguments, &Flag{
			Name: a.Name.Text, Type: a.Type, Position: b.position(a.Name.Place), Default: a.Default, Usage: text(a.Usage), Required: a.Required,
		})
	}
	b.addOpenings(out, "it may have more commands: ", c.ChildrenOpen)
	above = append(above, c)
	type key struct {
		at   ir.Loc
		name string
	}
	seen, unnamed := map[key]bool{}, false
	for _, link := range c.Children {
		child := link.Child
		if !child.StandIn && !child.Name.Known && !unnamed {
			unnamed = true
			out.Unresolved = append(out.Unresolved, b.unresolved("it may have more commands: the name of one is not known", child.Name.Place, child.Place))
		}
		if k := (key{child.At, child.Name.Text}); listed(child) && !seen[k] && !slices.Contains(above, child) {
			seen[k] = true
			out.Commands = append(out.Commands, b.command(child, above))
		}
	}
	slices.SortStableFunc(out.Commands, func(a, b *Command) int { return cmp.Compare(a.Name, b.Name) })
	return out
}

func (b builder) flagSet(set *model.FlagSet) *Command {
	out := &Command{Name: set.Name, Library: set.Dialect.Library, Position: b.position(set.Place), Executed: true, Reached: set.Reached}
	if set.Global {
		out.Name, out.Position, out.Reached = path.Base(b.Program.Pkg.Path), b.Program.Clause.Position(), true
	}
	if out.Name == "" && b.Program.Main {
		out.Name = path.Base(b.Program.Pkg.Path)
	}
	out.Path, out.Site = out.Name, out.Position
	b.addFlags(out, set, false)
	return out
}

func (b builder) addFlags(c *Command, set *model.FlagSet, persistent bool) {
	for _, entry := range b.List(set, logic.True) {
		flag := &Flag{
			Name: entry.Key, Short: entry.Short.Text, Aliases: texts(entry.Aliases), Type: entry.Type, Position: b.position(entry.Name.Place),
			Default: entry.Default, Usage: text(entry.Usage), Required: entry.Required, Persistent: persistent && !entry.Local, Choices: entry.Choices,
		}
		if c.Flags = append(c.Flags, flag); !entry.Short.Known {
			c.Unresolved = append(c.Unresolved, Unresolved{"the shorthand of " + set.Dialect.Dashes + flag.Name + " is not known", flag.Position})
		}
	}
	slices.SortStableFunc(c.Flags, func(a, b *Flag) int { return cmp.Compare(a.Name, b.Name) })
	b.addOpenings(c, "it may have more flags: ", set.Open)
}

func (b builder) addOpenings(c *Command, what string, openings model.Openings) {
	i := slices.IndexFunc(openings, func(opening model.Opening) bool { return opening.Why != "" })
	if i >= 0 {
		if u := b.unresolved(what+openings[i].Why, openings[i].Place); !slices.Contains(c.Unresolved, u) {
			c.Unresolved = append(c.Unresolved, u)
		}
	}
}
