package inventory

import (
	"cmp"
	"slices"
	"strings"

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
	b.addPrimitives(s)
	for _, root := range m.CommandLine().Roots {
		s.Commands = append(s.Commands, b.command(root, root.Path()))
	}
	for _, gap := range m.AllGaps() {
		s.Unresolved = append(s.Unresolved, b.unresolved(gap.Why, gap.Place))
	}
	return Merge([]*Surface{s})
}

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

// truth returns true, nil for false, or an unknown value.
func truth(t model.Truth) *jsonv.Node {
	switch t {
	case model.Yes:
		return jsonv.NewBool(true)
	case model.Unsure:
		return new(jsonv.Node)
	}
	return nil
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
		Description: text(t.Description), Title: t.Title, Annotations: t.Annotations, Meta: t.Meta, Input: t.Input, Output: t.Output,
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
