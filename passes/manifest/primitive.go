package manifest

import (
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

// primitives lists the prompts, resources and templates that main declares and puts to use.
func (b *builder) primitives() {
	served := map[entry]bool{}
	for _, p := range b.Primitives {
		served[entryOf(p)] = served[entryOf(p)] || p.Registered && p.Reached
	}
	for _, p := range b.Primitives {
		e := entryOf(p)
		switch {
		case p.Registered && (!p.Reached || !p.ID.Given()):
			b.out.Unresolved = append(b.out.Unresolved, e.list)
		case !p.Reached || !p.Claimed || !p.Registered && served[e]:
		case p.Kind == model.PromptKind:
			b.out.Prompts = append(b.out.Prompts, prompt(p))
			b.declare(e.list, e.name, p.ID.Place)
		default:
			b.out.Resources = append(b.out.Resources, resource(p))
			b.declare(e.list, e.name, p.ID.Place)
		}
	}
}

func entryOf(p *model.Primitive) entry {
	if p.Kind == model.PromptKind {
		return entry{manifest.MorePrompts, p.ID.Text}
	}
	return entry{manifest.MoreResources, p.ID.Text}
}

func prompt(p *model.Primitive) manifest.Prompt {
	out := manifest.Prompt{Name: p.ID.Text}
	out.Title, out.Description = text(p.Title, "/title", &out.Unresolved), text(p.Description, "/description", &out.Unresolved)
	if p.MoreArguments {
		out.Unresolved = append(out.Unresolved, manifest.MoreArguments)
	}
	for _, a := range p.Arguments {
		argument := manifest.Argument{Name: a.Name.Text}
		argument.Description = text(a.Description, "/description", &argument.Unresolved)
		if argument.Required = truth(a.Required, "/required", &argument.Unresolved); a.Conditional {
			argument.Unresolved = append(argument.Unresolved, manifest.Conditional)
		}
		out.Arguments = append(out.Arguments, argument)
	}
	return out
}

func resource(p *model.Primitive) manifest.Resource {
	out := manifest.Resource{URI: p.ID.Text, Template: p.Kind == model.TemplateKind}
	out.Name, out.Title = text(p.Name, "/name", &out.Unresolved), text(p.Title, "/title", &out.Unresolved)
	out.Description, out.MIMEType = text(p.Description, "/description", &out.Unresolved), text(p.MIMEType, "/mime_type", &out.Unresolved)
	return out
}
