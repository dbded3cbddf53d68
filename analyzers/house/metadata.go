package house

import (
	"fmt"
	"unicode/utf8"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

var descriptionMissing = &check.Rule{
	Info: rule.Info{
		Code: "OP601", Name: "description-missing", Severity: finding.Warning, Off: true,
		Summary: "a tool, argument, prompt, visible command or flag has no description",
		Doc:     "A model chooses a tool by its description, and a user a command by its line in the help. Hidden and deprecated commands and flags need none.",
		Bad:     searchTool(`Name: "search"`),
		Good:    searchTool(`Name: "search", Description: "Find notes by their words"`),
	},
	Run: func(p *check.Pass) {
		items(p, func(it item) {
			if it.described == model.No {
				report(p, it.name, fmt.Sprintf("%s %q has no description", it.kind, it.name.Text))
			}
		})
	},
}

var annotationMissing = &check.Rule{
	Info: rule.Info{
		Code: "OP602", Name: "annotation-missing", Severity: finding.Warning, Off: true,
		Summary: "a tool does not say whether it is read-only, or says both read-only and destructive",
		Doc: "Clients decide by these hints whether to ask before a call, and take a tool without them for a destructive one. " +
			"A tool says which it is by setting either `readOnlyHint` or `destructiveHint`. The hints that mcp-go's `NewTool` fills in do not count.",
		Bad:  searchTool(`Name: "search"`),
		Good: searchTool(`Name: "search", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}`),
	},
	Run: func(p *check.Pass) {
		for _, t := range p.Tools {
			hints := t.Annotations
			switch {
			case !t.Registered || !t.Name.Given() || hints != nil && (!hints.Is(jsonv.Object) || hints.Open):
			case !t.SaysReadOnly && !t.SaysDestructive && (t.Operation == nil || len(hints.Fields()) == 0):
				report(p, t.Name, t.Label()+" does not say whether it is read-only; clients take it for destructive")
			case t.SaysDestructive && hints.Get("readOnlyHint").IsTrue() && hints.Get("destructiveHint").IsTrue():
				report(p, t.Name, t.Label()+" says that it is both read-only and destructive")
			}
		}
	},
}

var nameStyle = &check.Rule{
	Info: rule.Info{
		Code: "OP603", Name: "name-style", Severity: finding.Warning, Off: true,
		Summary: "a name departs from the style (snake_case, kebab-case, camelCase) set for its kind",
		Doc: "The setting [`style`](docs/settings.md#style) gives the style of each kind of name. By default tools are in snake_case, commands and flags in kebab-case, and the rest in any style. " +
			"Dots, colons and slashes may part a name. Hidden and deprecated commands and flags keep theirs.",
		Bad: searchTool(`Name: "searchNotes"`), Good: searchTool(`Name: "search_notes"`),
	},
	Run: func(p *check.Pass) {
		s := p.Settings.Style.OrDefault()
		styles := map[kind]spelling.Style{tool: s.Tools, argument: s.Arguments, prompt: s.Prompts, command: s.Commands, flag: s.Flags}
		items(p, func(it item) {
			if styled := styles[it.kind].Apply(it.name.Text); styled != it.name.Text && utf8.RuneCountInString(it.name.Text) > 1 {
				report(p, it.name, fmt.Sprintf("%s %q is not in %s; write %q", it.kind, it.name.Text, styles[it.kind], styled))
			}
		})
	},
}
