package contract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

// handlerTool is an example that registers an mcp-go tool with one property, and a handler with the given first lines.
func handlerTool(property, read string) string {
	return `func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("search", ` + property + `),
		func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			` + read + `
			return mcp.NewToolResultText(fmt.Sprint(value)), nil
		})
}`
}

// eachArguments calls f for each object that a handler reads from.
func eachArguments(p *check.Pass, f func(*model.Tool, *model.Arguments)) {
	for _, t := range p.Tools {
		for _, args := range t.Arguments {
			f(t, args)
		}
	}
}

// eachArgumentsOrPrompt is eachArguments, for the handlers of prompts too.
func eachArgumentsOrPrompt(p *check.Pass, f func(*model.Tool, *model.Arguments)) {
	eachArguments(p, f)
	for _, prompt := range p.Primitives {
		if prompt.Handler != nil && len(prompt.Handler.Arguments) > 0 {
			f(prompt.Handler, prompt.Handler.Arguments[0])
		}
	}
}

// declared is the place of a property, or else of its tool.
func declared(p *check.Pass, t *model.Tool, property *jsonv.Node) model.Place {
	if at := p.Origins[property]; at.Valid() {
		return model.Place{At: at}
	}
	return t.Name.Place
}

var argUndeclared = &check.Rule{
	Info: rule.Info{
		Code: "OP209", Name: "arg-undeclared", Severity: finding.Error,
		Summary: "a handler reads an argument that its tool or prompt does not declare",
		Doc: "No client knows to send it, so the handler always sees a default, or always fails.\n\n" +
			"These are no fault, unless a declared argument that nothing reads has nearly the same name: a shared helper or a middleware that reads an optional argument for only some of its tools, " +
			"a lookup whose absence is handled, and a read under a schema with a property that is named at run time. Nor is a second spelling that is read when the declared one is absent, a name that begins with `_`, or any name under a schema that allows additional properties in so many words.",
		Bad:  handlerTool(`mcp.WithNumber("per_page")`, `value := req.GetInt("perPage", 30)`),
		Good: handlerTool(`mcp.WithNumber("per_page")`, `value := req.GetInt("per_page", 30)`),
	},
	Run: func(p *check.Pass) {
		// A place that reads a declared argument for one tool is shared code.
		shared := map[ir.Loc]bool{}
		eachArgumentsOrPrompt(p, func(t *model.Tool, args *model.Arguments) {
			listed := lists(t, args)
			for _, read := range args.Reads {
				shared[read.Name.At] = shared[read.Name.At] || read.Type != nil || !listed
			}
		})
		// So is a handler that takes its names from a command's flags.
		for _, set := range p.FlagSets {
			for _, entry := range set.Entries {
				if _, isRead := shared[entry.Name.At]; isRead {
					shared[entry.Name.At] = true
				}
			}
		}
		eachArgumentsOrPrompt(p, func(t *model.Tool, args *model.Arguments) {
			if lists(t, args) && !args.Altered {
				undeclared(p, t, args, shared)
			}
		})
	},
}

// closed reports whether an object's schema lists all that clients are told to send.
func closed(t *model.Tool, args *model.Arguments) bool {
	properties := args.Schema.Get("properties")
	return lists(t, args) && (properties == nil || !properties.Open)
}

// lists is like closed, but allows further properties whose names are known only at run time.
func lists(t *model.Tool, args *model.Arguments) bool {
	s, empty := args.Schema, t.Empty && args.Path == ""
	properties, more := s.Get("properties"), s.Get("additionalProperties")
	supplies := func(keyword string) bool { return s.Get(keyword) != nil }
	return s.Is(jsonv.Object) && !s.Open && (properties.Is(jsonv.Object) || properties == nil && (empty || more.IsFalse())) &&
		(more == nil || more.IsFalse()) && !slices.ContainsFunc([]string{"$ref", "patternProperties", "allOf", "anyOf", "oneOf", "then", "else"}, supplies)
}

func undeclared(p *check.Pass, t *model.Tool, args *model.Arguments, shared map[ir.Loc]bool) {
	var unread []string
	for _, member := range args.Schema.Get("properties").Fields() {
		if !slices.ContainsFunc(args.Reads, func(read *model.ArgRead) bool {
			// Code that only asks whether it is there, or hands on all that the schema names, merely validates.
			taken := len(read.Uses) > 0 || read.Need == model.Decoded || read.Escaped && read.Name.At != p.Origins[member.Value]
			return read.Name.Text == member.Key && taken
		}) {
			unread = append(unread, member.Key)
		}
	}
	reads := slices.Clone(args.Reads)
	slices.SortStableFunc(reads, func(a, b *model.ArgRead) int { return int(b.Need) - int(a.Need) })
	reported, complete := map[string]bool{}, closed(t, args)
	lacks := "its schema lacks"
	if t.Kind == model.PromptKind {
		lacks = "it does not declare"
	}
	var reports []check.Report
	var names []string
	for _, read := range reads {
		name := read.Name.Text
		if read.Type != nil || reported[name] {
			continue
		}
		near, inHelper := spelling.Nearest(name, unread), read.Shared || shared[read.Name.At]
		if shared[read.Name.At] && spelling.Fold(near) != spelling.Fold(name) {
			near = ""
		}
		// A read on a path that may be impossible counts only if a declared argument of nearly its name is read on no path at all.
		if near == "" && !complete || !read.Proven && (near == "" || args.Escaped || shared[read.Name.At]) {
			continue
		}
		effect := "no client knows to send it"
		switch {
		case read.Need == model.Demanded && complete:
			effect = "a call that follows the schema always fails"
		case near != "":
			effect = fmt.Sprintf("%q, which it declares, is never read", args.Path+near)
		case inHelper || read.Need == model.Probed || strings.HasPrefix(name, "_") || read.Fallback:
			continue
		case read.Need == model.Decoded && (len(unread) == 0 && (!t.Empty || !t.Inferred || read.Ignored) || args.Escaped):
			continue
		}
		if near != "" && read.Need == model.Demanded && complete {
			effect += fmt.Sprintf(" (did you mean %q?)", near)
		}
		reported[name] = true
		report := check.Report{
			Message: fmt.Sprintf("%s reads the argument %q, which %s; %s", t.Label(), args.Path+name, lacks, effect), Subject: t.Name.Text + " " + name,
			Parties: []check.Party{
				{Role: "read here", Place: read.Name.Place},
				{Role: "the schema", Place: declared(p, t, args.Schema.At("properties", near))},
			},
		}
		if !inHelper {
			report.Fix = respell(p, t, args, read, unread)
		} else {
			// The helper is right for its other tools, so this tool is the one to change.
			report.Message = fmt.Sprintf("%s reads the argument %q (%s), which %s; %s", t.Label(), args.Path+name, check.Where(read.Name.Place), lacks, effect)
			slices.Reverse(report.Parties)
		}
		reports, names = append(reports, report), append(names, strconv.Quote(name))
	}
	if len(reports) > 1 && t.Empty && t.Inferred && args.Path == "" {
		// The fault is the handler's input type, and one change mends every read.
		list := strings.Join(names, ", ")
		reports = []check.Report{{
			Message: fmt.Sprintf("%s reads %s, but its schema, inferred from the handler's input type, has no properties; no client knows to send them", t.Label(), list),
			Subject: list, Parties: []check.Party{{Role: "the tool", Place: t.Name.Place}},
		}}
	}
	for _, report := range reports {
		p.Report(report)
	}
}

// respell returns the fix for a read that differs from one unread argument only in case and separators.
// The handler must read that name in no other place, and as a type that the argument can have.
func respell(p *check.Pass, t *model.Tool, args *model.Arguments, read *model.ArgRead, unread []string) *finding.Fix {
	meant := spelling.Respelling(read.Name.Text, unread)
	property := args.Schema.At("properties", meant)
	elsewhere := func(other *model.ArgRead) bool {
		return other.Name.Text == read.Name.Text && other.Name.At != read.Name.At
	}
	misfits := func(use model.ArgUse) bool { return !suits(use, property) }
	if meant == "" || slices.ContainsFunc(args.Reads, elsewhere) || slices.ContainsFunc(read.Uses, misfits) {
		return nil
	}
	return p.Rename(read.Name, model.Name{Text: meant, Known: true, Place: declared(p, t, property)}, t.Place)
}

var argRequired = &check.Rule{
	Info: rule.Info{
		Code: "OP211", Name: "arg-required", Severity: finding.Error,
		Summary: "a handler always demands what its schema calls optional",
		Doc: "Every call that leaves the argument out fails or panics, although the schema allows it. Only the go-sdk's generic `AddTool` applies a schema's `default`.\n\n" +
			"An argument that is needed only for some values of another is no fault.",
		Bad:  handlerTool(`mcp.WithString("query")`, `value := req.GetArguments()["query"].(string)`),
		Good: handlerTool(`mcp.WithString("query", mcp.Required())`, `value := req.GetArguments()["query"].(string)`),
	},
	Run: func(p *check.Pass) {
		eachArguments(p, func(t *model.Tool, args *model.Arguments) {
			required := args.Schema.Get("required")
			if required != nil && !required.Known() || !closed(t, args) && args.Schema.Get("additionalProperties") == nil || args.Altered {
				return
			}
			for _, read := range args.Reads {
				name, hasDefault := read.Name.Text, read.Type.Get("default") != nil
				if read.Need != model.Demanded || read.Type == nil || slices.Contains(required.Strings(), name) || t.Defaults && (hasDefault || !read.Type.Known()) {
					continue
				}
				message := fmt.Sprintf("%s always demands the argument %q, which its schema calls optional; a call without it fails", t.Label(), name)
				if hasDefault {
					message += ", since nothing applies the default"
				}
				p.Report(check.Report{
					Message: message, Subject: name,
					Parties: []check.Party{{Role: "demanded here", Place: read.Name.Place}, {Role: "declared here", Place: declared(p, t, read.Type)}},
				})
			}
		})
	},
}
