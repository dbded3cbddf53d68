// Package house holds the rules that a team may choose to keep. They find no fault, and so are off by default.
package house

import (
	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Rules are the package's rules.
var Rules = []*check.Rule{descriptionMissing, annotationMissing, nameStyle, tokenBudget, surfaceParity}

// searchTool is an example that registers a tool with the given fields.
func searchTool(fields string) string {
	return `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{` + fields + `}, nil)
}`
}

// kind is a kind of thing that has a name.
type kind string

const (
	tool     kind = "tool"
	argument kind = "argument"
	prompt   kind = "prompt"
	command  kind = "command"
	flag     kind = "flag"
)

// item is something that users or models call by its name.
type item struct {
	kind kind
	name model.Name
	// described is Unsure where the description is not known.
	described model.Truth
}

func given(text model.Name) model.Truth {
	switch {
	case !text.Known:
		return model.Unsure
	case text.Text == "":
		return model.No
	}
	return model.Yes
}

// items calls f with all that the package's own code, or that of its module, puts before users, and that nobody can still add to.
func items(p *check.Pass, f func(item)) {
	visit := func(it item) {
		if at := it.name.At; it.name.Given() && at.Valid() && !at.Decl.Pkg.ThirdParty {
			f(it)
		}
	}
	for _, t := range p.Tools {
		if t.Registered || t.Operation != nil {
			visit(item{tool, t.Name, given(t.Description)})
			arguments(p, t, visit)
		}
	}
	for _, declared := range p.Primitives {
		if declared.Kind == model.PromptKind && declared.Registered {
			visit(item{prompt, declared.ID, given(declared.Description)})
			for _, a := range declared.Arguments {
				visit(item{argument, a.Name, given(a.Description)})
			}
		}
	}
	if p.Program.Main && p.Logic != nil {
		for _, root := range p.CommandLine().Roots {
			if root.InProgram {
				commands(root, visit)
			}
		}
	}
}

func arguments(p *check.Pass, t *model.Tool, visit func(item)) {
	for _, property := range t.Input.Get("properties").Fields() {
		described := model.Unsure
		switch s, text := property.Value, property.Value.Get("description"); {
		case text.Str() != "":
			described = model.Yes
		case s.IsTrue(), s.Is(jsonv.Object) && !s.Open && s.Get("$ref") == nil && (text == nil || text.Known()):
			described = model.No
		}
		visit(item{argument, model.Name{Text: property.Key, Known: true, Place: model.Place{At: p.Origins[property.Value]}}, described})
	}
}

// commands visits a command, its flags and all below it, as far as the help shows them.
func commands(n *model.Node, visit func(item)) {
	if n.Hidden != model.No || !n.Deprecated.Is("") {
		return
	}
	if len(n.Words) > 0 { // a root has the name of its program, and is in no list of commands
		visit(item{command, n.Name, given(n.Summary)})
	}
	for _, listed := range n.Flags {
		if !listed.Builtin && listed.Hidden == model.No && listed.Deprecated.Is("") {
			visit(item{flag, listed.Name, given(listed.Usage)})
		}
	}
	for _, below := range n.Subcommands {
		commands(below, visit)
	}
}

func report(p *check.Pass, name model.Name, message string) {
	p.Report(check.Report{Message: message, Subject: name.Text, Parties: []check.Party{{Role: "declared here", Place: name.Place}}})
}
