package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

// public reports whether main declares a tool and puts it to use. Every program that imports a
// package declares that package's variables, whether it serves them or not.
func public(t *model.Tool) bool {
	if t.Operation != nil {
		return t.Operation.Public
	}
	return t.Reached && t.Claimed
}

// publicTools returns the tools that the manifest lists, and records those that it may not hold.
func (b *builder) publicTools() (tools []*model.Tool) {
	served := map[string]bool{}
	for _, t := range b.Tools {
		served[t.Name.Text] = served[t.Name.Text] || t.Name.Known && t.Registered && public(t)
	}
	listed := make(map[string][]*model.Tool, len(b.Tools))
	for _, t := range b.Tools {
		switch {
		case !public(t):
			if t.Registered { // by code of this package that main was not seen to call
				b.out.Unresolved = append(b.out.Unresolved, manifest.MoreOperations)
			}
		case !t.Registered && t.Operation == nil && served[t.Name.Text]: // only a description of the tool that is served
		case !t.Name.Known:
			b.out.Unresolved = append(b.out.Unresolved, manifest.MoreOperations)
		case !manifest.ValidMethod(t.Name.Text):
			b.result.BadNames = append(b.result.BadNames, t)
		case slices.ContainsFunc(listed[t.Name.Text], func(other *model.Tool) bool { return repeats(t, other) }):
		default:
			listed[t.Name.Text], tools = append(listed[t.Name.Text], t), append(tools, t.Wordings...)
			if t.Wordings == nil {
				tools = append(tools, t)
			}
			if componentName(t.Result) == "" && t.Output != nil && manifest.Generic(t.Output) {
				b.result.ShapelessResults = append(b.result.ShapelessResults, t)
			}
		}
	}
	return tools
}

func (b *builder) operations(tools []*model.Tool) {
	for _, t := range tools {
		b.out.Operations = append(b.out.Operations, operation(t))
		b.declare(manifest.MoreOperations, t.Name.Text, t.Name.Place)
	}
	b.nameResults(tools)
}

// repeats reports whether two tools are one declaration that ran twice to the same effect. A program may
// build its table of tools dozens of times, and the writer would spell out each before it found that.
func repeats(a, b *model.Tool) bool {
	return a.Operation == nil && b.Operation == nil && a.Name.At == b.Name.At && a.Result.Identical(b.Result) &&
		a.Description.Known == b.Description.Known && a.Description.Text == b.Description.Text &&
		jsonv.Identical(a.Title, b.Title) && jsonv.Identical(a.Meta, b.Meta) && slices.EqualFunc(a.Wordings, b.Wordings, repeats) &&
		jsonv.Identical(a.Annotations, b.Annotations) && jsonv.Identical(a.Input, b.Input) && jsonv.Identical(a.Output, b.Output)
}

func operation(t *model.Tool) manifest.Operation {
	o := manifest.Operation{Method: t.Name.Text, Title: t.Title, Annotations: t.Annotations, Meta: t.Meta, Result: t.Output}
	o.Description = text(t.Description, "/description", &o.Unresolved)
	input := t.Input
	if properties := input.Member("properties"); properties != nil && properties.Value.Unordered {
		sorted := *properties.Value
		sorted.Members = sorted.Sorted()
		input = input.Without()
		input.Member("properties").Value = &sorted
	}
	o.SetInput(input)
	if of := t.Operation; of != nil {
		for _, e := range of.Errors {
			o.Errors = append(o.Errors, manifest.Error{Code: jsonv.NewString(e.Code), Message: e.Message, Exit: e.Exit})
		}
		if of.MoreErrors {
			o.Unresolved = append(o.Unresolved, "/errors")
		}
	}
	return o
}

// componentName is the name of a result's type with those of its type arguments, or "" if it has none.
func componentName(t *ir.Type) string {
	if t == nil || t.Base().Name == "" {
		return ""
	}
	parts := []string{t.Base().ShortName()}
	for _, arg := range t.Base().Args {
		parts = append(parts, cmp.Or(componentName(arg), arg.Base().Kind.String()))
	}
	return strings.Join(parts, "_")
}

// nameResults makes components of the named result types of the operations, which are those of tools.
// Different schemas that want one name get their packages' names too, and failing that stay inline.
func (b *builder) nameResults(tools []*model.Tool) {
	b.out.Schemas = map[string]*jsonv.Node{}
	for _, qualified := range []bool{false, true} {
		wanted := map[string][]*manifest.Operation{}
		for i, t := range tools {
			// What is unresolved of a result is listed by its operation, so it stays there.
			o, name := &b.out.Operations[i], componentName(t.Result)
			if name == "" || !o.Result.Known() || b.out.Schemas[name] != nil {
				continue
			}
			if qualified {
				name = path.Base(t.Result.Base().PkgPath()) + "." + name
			}
			wanted[name] = append(wanted[name], o)
		}
		for name, users := range wanted {
			if slices.ContainsFunc(users, func(o *manifest.Operation) bool { return !jsonv.Equal(o.Result, users[0].Result) }) {
				continue
			}
			b.out.Schemas[name] = users[0].Result
			for _, o := range users {
				o.Result = manifest.SchemaRef(name)
			}
		}
	}
}
