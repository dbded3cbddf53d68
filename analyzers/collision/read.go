package collision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

var flagUnknown = &check.Rule{
	Info: rule.Info{
		Code: "OP306", Name: "flag-unknown", Severity: finding.Error,
		Summary: "a flag is read, marked or bound by a name that is not defined there and then",
		Doc: "Getters and markers return an error that is often dropped, `Changed` is false, and `Lookup` returns nil. " +
			"Before a command runs, its `Flags()` holds neither its persistent flags nor those of its parents.\n\n" +
			"Nothing is reported for a set that may hold flags that opvet cannot see, for a lookup whose failure is handled, " +
			"or for shared code that reads a flag which only some of its commands have. " + otherLibraries,
		Bad: `func main() {
	cmd := &cobra.Command{Use: "upload"}
	cmd.Flags().String("bucket", "", "destination")
	_ = cmd.MarkFlagRequired("buckett")
	_ = cmd.Execute()
}`,
		Good: `func main() {
	cmd := &cobra.Command{Use: "upload"}
	cmd.Flags().String("bucket", "", "destination")
	_ = cmd.MarkFlagRequired("bucket")
	_ = cmd.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		// A place that may find its flag for one command is shared code, and may go without for another.
		served, servedSites := map[ir.Loc]bool{}, map[ir.Loc]bool{}
		open := map[ir.Loc][]ir.Loc{} // the commands for which a place may or may not find it
		var missing []miss
		for _, read := range p.FlagReads {
			views, closure := p.ResolveName(read.Scope, read.Key, read.Wants)
			switch found := p.Find(views, read.Key, read.At.When); {
			case len(found) > 0 || slices.Contains(read.Dialect.Automatic, read.Key):
				served[read.Name.At], servedSites[read.Name.Site()] = true, true
			case closure == model.Open:
				if !read.Blind {
					open[read.Name.At] = append(open[read.Name.At], declaration(views))
				}
			case p.Logic.Proves(read.Proof, read.Given):
				missing = append(missing, miss{read, views, closure})
			}
		}
		for _, m := range missing {
			read := m.read
			if slices.ContainsFunc(open[read.Name.At], func(at ir.Loc) bool { return at != declaration(m.views) }) {
				served[read.Name.At] = true
			}
			if !servedSites[read.Name.Site()] && read.Name.Computed {
				// Code that builds a wrong name for every command is one fault, wherever the parts come from.
				read.Name.At = read.Name.Site()
			}
			m.report(p, served[read.Name.At])
		}
	},
}

// declaration is where the command, or else the set, that a read looks in is declared.
func declaration(views []model.View) ir.Loc {
	if owner := views[0].Set.Owner; owner != nil {
		return owner.At
	}
	return views[0].Set.Site()
}

// A miss is a read that finds no flag, with the sets that it looks in.
type miss struct {
	read    *model.FlagRead
	views   []model.View
	closure model.Closure
}

func (m miss) report(p *check.Pass, served bool) {
	read := m.read
	d, set := read.Dialect, m.views[0].Set
	hint, other, rename := explain(read, m.views)
	foreign := read.Name.At.Valid() && read.Name.At.Decl.Pkg.ThirdParty
	switch {
	case m.closure != model.Closed && hint == "" && (set.Owner == nil || read.Running != nil): // main will tell
		return
	case read.Strict:
	case served || foreign || hint == "" && madeUp(set, read):
		return
	case (read.Probed || read.Shared && !defines(set, read.Name.At.Decl)) && rename == "":
		return
	}
	report := check.Report{
		Message: fmt.Sprintf("%s%s is not a flag%s%s; %s", d.Dashes, read.Name.Text, cmp.Or(of(set), " here"), hint, read.Effect), Subject: read.Key,
		Parties: []check.Party{{Role: "read here", Place: read.Name.Place}},
		Context: []check.Party{{Role: "defined here", Place: other}},
	}
	if read.Name.At == read.Name.Site() {
		report.Subject = ""
	}
	if !served {
		report.Fix = m.respell(p)
	}
	p.Report(report)
}

// respell returns the fix for a read that can only have meant one flag: the one whose shorthand it gives,
// or whose name it has but for case and separators. The read must suit that flag's type.
func (m miss) respell(p *check.Pass) *finding.Fix {
	read := m.read
	var meant []model.Entry
	for _, view := range m.views {
		for _, entry := range view.Set.Entries {
			again := slices.ContainsFunc(meant, func(other model.Entry) bool { return other.Same(entry.Flag) })
			if entry.Name.Known && !again && (entry.Short.Is(read.Key) || spelling.Fold(entry.Key) == spelling.Fold(read.Key)) {
				meant = append(meant, entry)
			}
		}
	}
	if len(meant) != 1 || meant[0].Key == read.Key || len(p.Find(m.views, meant[0].Key, read.At.When)) == 0 || read.Wants != "" && read.Wants != meant[0].Type {
		return nil
	}
	return p.Rename(read.Name, meant[0].Name, model.Place{At: declaration(m.views)})
}

// defines reports whether d gives the set some of its flags, and so is no helper that takes them as it finds them.
func defines(set *model.FlagSet, d *ir.Decl) bool {
	return slices.ContainsFunc(set.Entries, func(entry model.Entry) bool { return entry.Name.At.Decl == d })
}

// madeUp reports whether a set that belongs to no command was made by another package than the one that reads it.
// Such a caller may well leave out the flags that it can do without.
func madeUp(set *model.FlagSet, read *model.FlagRead) bool {
	return set.Owner == nil && !set.Global && set.Site().Valid() && read.Name.At.Valid() && set.Site().Decl.Pkg.Path != read.Name.At.Decl.Pkg.Path
}

// explain says what the program most likely meant: a clause for the message, the flag's place, and its name if that is another.
func explain(read *model.FlagRead, views []model.View) (hint string, at model.Place, rename string) {
	var names []string
	places := map[string]model.Place{}
	for _, view := range views {
		for _, entry := range view.Set.Entries {
			switch {
			case !entry.Name.Known:
			case entry.Key == read.Key && !entry.MayPrecede(view.At):
				return ", since it is defined only later", entry.Name.Place, ""
			case entry.Short.Is(read.Key):
				return fmt.Sprintf(", but the shorthand of %s", long(read.Dialect, entry.Name)), entry.Name.Place, entry.Name.Text
			case entry.Key != read.Key && entry.MayPrecede(view.At):
				names, places[entry.Key] = append(names, entry.Key), entry.Name.Place
			}
		}
	}
	if owner := views[0].Set.Owner; owner != nil {
		for _, c := range owner.Lineage() {
			if found := c.Persistent.Named(read.Key); len(found) > 0 && c == owner {
				return " yet, since its persistent flags are merged only when it runs", found[0].Name.Place, ""
			} else if len(found) > 0 {
				return fmt.Sprintf(" yet, since it inherits that from %q only later", c.Path()), found[0].Name.Place, ""
			}
			if found := c.Local.Named(read.Key); len(found) > 0 && c.Local != views[0].Set {
				return fmt.Sprintf(", but a local flag of %q", c.Path()), found[0].Name.Place, ""
			}
		}
	}
	if near := spelling.Nearest(read.Key, names); near != "" {
		return fmt.Sprintf(" (did you mean %s%s?)", read.Dialect.Dashes, near), places[near], near
	}
	return "", model.Place{}, ""
}

var flagType = &check.Rule{
	Info: rule.Info{
		Code: "OP307", Name: "flag-type", Severity: finding.Error,
		Summary: "a flag is read with the getter of another type",
		Doc:     "A getter converts nothing. `GetStringSlice` refuses even a `StringArray` flag, although both hold a `[]string`. A flag with a `Value` of its own has the type that its `Type` method names. " + otherLibraries,
		Bad: `func main() {
	cmd := &cobra.Command{Use: "tag", RunE: func(cmd *cobra.Command, _ []string) error {
		_, err := cmd.Flags().GetStringSlice("label")
		return err
	}}
	cmd.Flags().StringArray("label", nil, "label to add")
	_ = cmd.Execute()
}`,
		Good: `func main() {
	cmd := &cobra.Command{Use: "tag", RunE: func(cmd *cobra.Command, _ []string) error {
		_, err := cmd.Flags().GetStringArray("label")
		return err
	}}
	cmd.Flags().StringArray("label", nil, "label to add")
	_ = cmd.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		suited := map[ir.Loc]bool{}
		var wrong []mistyped
		for _, read := range p.FlagReads {
			views, _ := p.Resolve(read.Scope)
			found := p.Find(views, read.Key, read.At.When)
			if read.InheritedFirst && len(views[0].Set.Named(read.Key)) == 0 {
				isLocal := func(entry model.Entry) bool { return entry.Local }
				found = append(slices.DeleteFunc(slices.Clone(found), isLocal), found...)
			}
			if i := slices.IndexFunc(found, func(entry model.Entry) bool { return p.Logic.Implies(read.At.When, entry.When) }); i >= 0 {
				found = found[:i+1] // it hides those further up
			}
			switch {
			case read.Wants == "" || len(found) == 0:
			case slices.ContainsFunc(found, func(entry model.Entry) bool {
				return entry.Type == "" || entry.Type == read.Wants || slices.Contains(read.Converts, entry.Type)
			}):
				suited[read.Name.At] = true
			case !read.Probed && p.Logic.Proves(read.Proof, read.Given) && p.Logic.And(read.Proof, found[0].When) != logic.False:
				wrong = append(wrong, mistyped{read, found[0], model.Place{At: declaration(views)}})
			}
		}
		for _, w := range wrong {
			if w.read.Strict || !suited[w.read.Name.At] {
				w.report(p, !suited[w.read.Name.At])
			}
		}
	},
}

type mistyped struct {
	read  *model.FlagRead
	entry model.Entry
	owner model.Place // of the command or set that is read
}

func (w mistyped) report(p *check.Pass, fixable bool) {
	read := w.read
	report := check.Report{
		Message: fmt.Sprintf("%s is of type %s (%s), not %s; %s", long(read.Dialect, read.Name), w.entry.Type, check.Where(w.entry.Name.Place), read.Wants, read.Mistyped),
		Subject: read.Key + read.Wants,
		Parties: []check.Party{{Role: "read here", Place: read.Name.Place}, {Role: "defined here", Place: w.entry.Name.Place}},
	}
	if getter := read.Dialect.Getters[w.entry.Type]; getter != "" {
		report.Message += "; use " + getter
		// Only these pairs give the same Go type, so that the code still compiles.
		sameType := func(flagType string) string {
			return strings.NewReplacer("stringArray", "stringSlice", "count", "int", "bytesBase64", "bytesHex").Replace(flagType)
		}
		if fixable && sameType(w.entry.Type) == sameType(read.Wants) && p.Exclusive(read.Name, w.entry.Name, w.owner) {
			report.Fix = &finding.Fix{Message: "use " + getter, Edits: []finding.Edit{{Position: read.Name.Site().Position(), Old: read.Via, New: getter}}}
		}
	}
	p.Report(report)
}
