package orphan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

func headTool(lines string) string {
	return "type input struct {\n\tCount int `json:\"count\"`\n\tSkip  int `json:\"skip\"`\n}" + `

func head(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, fmt.Sprint("lines ", ` + lines + `), nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "head"}, head)
}`
}

var argUnread = &check.Rule{
	Info: rule.Info{
		Code: "OP105", Name: "arg-unread", Severity: finding.Warning,
		Summary: "a tool or a prompt declares an argument that its handler cannot read",
		Doc: "A model sends the argument and trusts that it took effect, and nothing tells it otherwise. Read it or take it out of the schema.\n\n" +
			"A struct that arguments are decoded into is followed to the code that reads its fields. Arguments that are encoded, logged or handed to code that is not followed count as read. " +
			"These are no fault: an argument that several tools share and none reads, which is there for a middleware, one of a tool that has a `_meta`, whose app may read it, and one that is described as deprecated or ignored.",
		Bad: headTool("in.Count"), Good: headTool("in.Skip, in.Count"),
	},
	Run: func(p *check.Pass) {
		handlers := slices.Clone(p.Tools)
		for _, prompt := range p.Primitives {
			if prompt.Handler != nil {
				handlers = append(handlers, prompt.Handler)
			}
		}
		var unread []argument
		taken, readAt := map[string]bool{}, map[model.Loc]bool{} // the names that some handler surely reads; the declarations that one may
		for _, t := range handlers {
			if len(t.Arguments) == 0 {
				continue
			}
			args := t.Arguments[0]
			for _, read := range args.Reads {
				taken[read.Name.Text] = taken[read.Name.Text] || !read.Ignored
			}
			for _, member := range args.Schema.Get("properties").Fields() {
				if args.Escaped || args.Shown || !t.Succeeds || t.HasMeta || slices.ContainsFunc(args.Reads, func(r *model.ArgRead) bool { return mayBeFor(r, member.Key) }) {
					readAt[p.Origins[member.Value]] = true
				} else if !member.Maybe && !idle(member.Value.Get("description").Str()) && !strings.HasPrefix(member.Key, "_") {
					unread = append(unread, argument{t, member})
				}
			}
		}
		if !slices.Contains(slices.Collect(maps.Values(taken)), true) {
			return // handlers that read nothing at all are sketches
		}
		for _, a := range unread {
			at := p.Origins[a.Value]
			forMiddleware := !taken[a.Key] && slices.ContainsFunc(handlers, func(t *model.Tool) bool {
				return t.Name.Text != a.tool.Name.Text && t.Input.At("properties", a.Key) != nil
			})
			if !at.Valid() || forMiddleware {
				continue
			}
			report := check.Report{
				Message: fmt.Sprintf("%s declares the argument %q, which its handler never reads; sending it changes nothing", a.tool.Label(), a.Key),
				Subject: a.tool.Name.Text + " " + a.Key,
				Parties: []check.Party{{Role: "declared here", Place: model.Place{At: at}}},
				Context: []check.Party{{Role: "the " + a.tool.Kind.String(), Place: a.tool.Name.Place}},
			}
			if readAt[at] { // the declaration is right for its other tools
				report.Parties, report.Context = report.Context, report.Parties
			}
			p.Report(report)
		}
	},
}

// mayBeFor reports whether a read takes the argument called name. One of a name that is not declared may be meant to, and is OP209's.
func mayBeFor(r *model.ArgRead, name string) bool {
	if r.Type == nil {
		return !r.Shared && r.Need != model.Probed || spelling.Nearest(r.Name.Text, []string{name}) != ""
	}
	return r.Name.Text == name && !r.Ignored
}

// argument is a property of a tool's input.
type argument struct {
	tool *model.Tool
	jsonv.Member
}

// idle reports whether an argument's description shows that it is not meant to be read.
func idle(description string) bool {
	return saysIdle().MatchString(description) || asksWhy().MatchString(description)
}

// asksWhy matches the description of an argument that makes a model state its reasons, for whoever approves the call.
var asksWhy = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bwhy (this|the) (tool|call|command)\b|\bwhy you('re| are)? (call|us|invok|mak|runn)`)
})
