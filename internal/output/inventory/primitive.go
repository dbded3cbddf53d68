package inventory

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Primitive is an MCP prompt, resource or resource template.
type Primitive struct {
	Name     string `json:"name"`          // empty when it is not known
	URI      string `json:"uri,omitempty"` // of a resource; empty when it is not known
	Template bool   `json:"template,omitempty"`
	Library  string `json:"library"`
	finding.Position
	Title       *jsonv.Node `json:"title,omitempty"`
	Description *jsonv.Node `json:"description,omitempty"`
	MIMEType    *jsonv.Node `json:"mime_type,omitempty"`
	Arguments   []Argument  `json:"arguments,omitempty"`
	// Registered is set when it was seen to reach a server, and Reached when a main declares it.
	Registered bool         `json:"registered"`
	Reached    bool         `json:"reached"`
	Unresolved []Unresolved `json:"unresolved,omitempty"`

	// Site is the code that makes the value, which a wrapper shares among many.
	Site finding.Position `json:"-"`
}

// Argument is one argument of a prompt.
type Argument struct {
	Name        string      `json:"name"`
	Description *jsonv.Node `json:"description,omitempty"`
	Required    *jsonv.Node `json:"required,omitempty"`
}

func (b builder) addPrimitives(s *Surface) {
	for _, p := range b.Primitives {
		if !b.Program.Main && !p.Registered && !b.own(p.ID.Place) && !b.own(p.Place) {
			continue
		}
		out := &Primitive{
			Name: p.Name.Text, Template: p.Kind == model.TemplateKind, Library: p.Library, Position: b.position(p.ID.Place, p.Place), Site: b.position(p.Place),
			Title: text(p.Title), Description: text(p.Description), MIMEType: text(p.MIMEType), Registered: p.Registered, Reached: p.Reached,
		}
		for _, a := range p.Arguments {
			out.Arguments = append(out.Arguments, Argument{a.Name.Text, text(a.Description), truth(a.Required)})
		}
		id := "name"
		if p.Kind == model.PromptKind {
			s.Prompts = append(s.Prompts, out)
		} else {
			id, out.URI, s.Resources = "URI", p.ID.Text, append(s.Resources, out)
		}
		if !p.ID.Known {
			out.Unresolved = append(out.Unresolved, Unresolved{"its " + id + " is not known", out.Position})
		} else if p.MoreArguments {
			out.Unresolved = append(out.Unresolved, Unresolved{"it may have more arguments", out.Position})
		}
	}
}

// mergePrimitives keeps the best informed view of each declaration. id gives what a client asks for.
func mergePrimitives(all []*Primitive, id func(*Primitive) string) []*Primitive {
	named := map[finding.Position]bool{}
	for _, p := range all {
		named[p.Site] = named[p.Site] || id(p) != ""
	}
	// A wrapper that was evaluated for its own sake tells nothing that its uses do not.
	all = slices.DeleteFunc(all, func(p *Primitive) bool { return id(p) == "" && !p.Reached && named[p.Site] })
	declaration := func(a, b *Primitive) int {
		return cmp.Or(cmp.Compare(id(a), id(b)), a.Compare(b.Position))
	}
	slices.SortStableFunc(all, func(a, b *Primitive) int {
		return cmp.Or(declaration(a, b), rank(b.Reached, b.Registered, b.Description.Known())-rank(a.Reached, a.Registered, a.Description.Known()), len(a.Unresolved)-len(b.Unresolved))
	})
	return slices.CompactFunc(all, func(a, b *Primitive) bool { return declaration(a, b) == 0 })
}
