package collision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

var commandDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP308", Name: "command-duplicate", Severity: finding.Error,
		Summary: "sibling commands share a name or alias",
		Doc:     "The sibling that was added first wins, without any complaint. A cobra command's name is the first word of its `Use`. " + otherLibraries,
		Bad: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "start", Aliases: []string{"s"}})
	root.AddCommand(&cobra.Command{Use: "stop", Aliases: []string{"s"}})
	_ = root.Execute()
}`,
		Good: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "start", Aliases: []string{"s"}})
	root.AddCommand(&cobra.Command{Use: "stop"})
	_ = root.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.CommandTaken)
		for _, parent := range p.Commands {
			siblings(p, parent)
		}
	},
}

func siblings(p *check.Pass, parent *model.Command) {
	type holder struct {
		*model.Link
		name model.Name
	}
	taken := map[string][]holder{}
	for _, link := range parent.Children {
		for _, name := range append([]model.Name{link.Child.Name}, link.Child.Aliases...) {
			if !name.Given() {
				continue
			}
			if name.Text == parent.HelpAlias && p.Logic.Together(link.When, parent.When) {
				p.Report(check.Report{
					Message: fmt.Sprintf("%q of %q is also the alias of the help command that %s adds; %s", name.Text, link.Child.Path(), parent.Dialect.Library, fmt.Sprintf(parent.Dialect.Unreachable, "help")),
					Subject: name.Text, Parties: []check.Party{{Role: "declared here", Place: name.Place}},
				})
			}
			key := name.Text
			if parent.FoldsCase {
				key = strings.ToLower(key)
			}
			rivals := recent(p, name, taken[key])
			taken[key] = append(taken[key], holder{link, name})
			i := slices.IndexFunc(rivals, func(rival holder) bool { return rival.Child != link.Child && p.Logic.Together(rival.When, link.When) })
			if i < 0 {
				continue
			}
			rival := rivals[i]
			if name.At == rival.name.At { // one constructor, so the way to it tells the two apart
				name.Trace, rival.name.Trace = link.Child.Trace, rival.Child.Trace
			}
			what := "the name of another command"
			effect := fmt.Sprintf(parent.Dialect.Unreachable, rival.Child.Path())
			switch {
			case !rival.Child.Name.Known:
				what = "an alias of another command"
			case !rival.Child.Name.Is(rival.name.Text):
				what = fmt.Sprintf("an alias of %q", rival.Child.Name.Text)
			case link.Child.Name.Is(name.Text):
				effect = cmp.Or(parent.Dialect.Namesake, effect)
			}
			p.Report(check.Report{
				Message: fmt.Sprintf("%q of %q is already %s (%s); %s", name.Text, link.Child.Path(), what, check.Where(rival.name.Place), effect),
				Subject: name.Text,
				Parties: []check.Party{{Role: "declared here", Place: name.Place}, {Role: "the earlier sibling", Place: rival.name.Place}},
				Context: []check.Party{{Role: "added here", Place: link.Place}},
			})
			break
		}
	}
}

var groupUnknown = &check.Rule{
	Info: rule.Info{
		Code: "OP309", Name: "group-unknown", Severity: finding.Error,
		Summary: "a `GroupID` names no group of the parent",
		Doc:     "cobra checks the groups of the whole tree in `Execute`, so every command line panics.",
		Bad: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddGroup(&cobra.Group{ID: "admin", Title: "Administration:"})
	root.AddCommand(&cobra.Command{Use: "reset", GroupID: "admins"})
	_ = root.Execute()
}`,
		Good: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddGroup(&cobra.Group{ID: "admin", Title: "Administration:"})
	root.AddCommand(&cobra.Command{Use: "reset", GroupID: "admin"})
	_ = root.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		for _, parent := range p.Commands {
			lineage := parent.Lineage()
			if parent.GroupsOpen || !lineage[len(lineage)-1].Executed {
				continue
			}
			var ids []string
			for _, group := range parent.Groups {
				ids = append(ids, group.Text)
			}
			if group := parent.HelpGroup; group.Given() && parent.Executed && len(parent.Children) > 0 && !slices.Contains(ids, group.Text) {
				p.Report(check.Report{
					Message: fmt.Sprintf("group %q of the help command is no group of %q; %s", group.Text, parent.Path(), parent.Dialect.NoGroup),
					Subject: group.Text, Parties: []check.Party{{Role: "named here", Place: group.Place}},
				})
			}
			for _, link := range parent.Children {
				group := link.Child.Group
				if !group.Given() || slices.Contains(ids, group.Text) || !p.Logic.Together(link.When, parent.When) {
					continue
				}
				near, hint := spelling.Nearest(group.Text, ids), ""
				if near != "" {
					hint = fmt.Sprintf(" (did you mean %q?)", near)
				}
				p.Report(check.Report{
					Message: fmt.Sprintf("group %q of %q is no group of %q%s; %s", group.Text, link.Child.Path(), parent.Path(), hint, parent.Dialect.NoGroup),
					Parties: []check.Party{{Role: "named here", Place: group.Place}},
					Context: []check.Party{{Role: "added to its parent here", Place: link.Place}},
					Fix:     regroup(p, link),
				})
			}
		}
	},
}

// regroup returns the fix for a group's name that differs from one of the parent's only in case and separators.
// The command must be in no other place, where its group may be right as it is.
func regroup(p *check.Pass, link *model.Link) *finding.Fix {
	group := link.Child.Group
	for _, c := range p.Commands {
		if c.Group.At == group.At && (c != link.Child || len(c.Parents) > 1) {
			return nil
		}
	}
	meant := slices.DeleteFunc(slices.Clone(link.Parent.Groups), func(id model.Name) bool { return spelling.Fold(id.Text) != spelling.Fold(group.Text) })
	if len(meant) != 1 {
		return nil
	}
	return p.Rename(group, meant[0], link.Parent.Place)
}

var toolDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP310", Name: "tool-duplicate", Severity: finding.Error,
		Summary: "one server gets the same tool, prompt or resource twice",
		Doc:     "The second of one name or URI replaces the first, without any complaint. To replace one on purpose, remove it first.",
		Bad: `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "search", Description: "notes"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "search", Description: "mail"}, nil)
}`,
		Good: `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "search_notes", Description: "notes"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "search_mail", Description: "mail"}, nil)
}`,
	},
	Run: func(p *check.Pass) {
		for _, server := range p.Servers {
			var byKind [model.TemplateKind + 1]map[string][]model.Change
			for _, change := range server.Changes {
				if byKind[change.Kind] == nil {
					byKind[change.Kind] = map[string][]model.Change{}
				}
				registered, name := byKind[change.Kind], change.Name.Text
				switch {
				case change.Removes && !change.Name.Known:
					clear(registered)
				case change.Removes:
					delete(registered, name)
				case change.Name.Known && (len(registered[name]) == 0 || !removedByCall(server, change)):
					replaces(p, change, recent(p, change.Name, registered[name]))
					registered[name] = append(registered[name], change)
				}
			}
		}
	},
}

// removedByCall reports whether a tool's handler takes off the server what change adds. It may have run before any registration but the first.
func removedByCall(server *model.Server, change model.Change) bool {
	return change.Serving == nil && slices.ContainsFunc(server.Changes, func(other model.Change) bool {
		return other.Removes && other.Serving != nil && other.Kind == change.Kind && other.Name.Is(change.Name.Text)
	})
}

func replaces(p *check.Pass, change model.Change, earlier []model.Change) {
	i := slices.IndexFunc(earlier, func(first model.Change) bool {
		// One declaration that is registered again is a refresh, and one that comes with a call is meant as an update.
		return first.Name.At != change.Name.At && first.Thread == change.Thread && first.Serving == change.Serving && p.Logic.Together(first.When, change.When)
	})
	if i >= 0 {
		first := earlier[i]
		p.Report(check.Report{
			Message: fmt.Sprintf("%s %q is already registered with this server (%s); this one replaces it", change.Kind, change.Name.Text, check.Where(first.Name.Place)),
			Subject: change.Name.Text,
			Parties: []check.Party{{Role: "declared here", Place: change.Name.Place}, {Role: "the " + change.Kind.String() + " that it replaces", Place: first.Name.Place}},
			Context: []check.Party{{Role: "registered here", Place: change.Place}},
		})
	}
}
