package collision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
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
		// Code that finds its flag for one command is shared between commands, and may do without it for another.
		// A name is identified by where it is written, and a call by where it is.
		nameFinds, callFinds := map[model.Loc]bool{}, map[model.Loc]bool{}
		nameMayFind := map[model.Loc][]model.Loc{} // the declarations of the commands for which nobody can tell
		var misses []miss
		for _, read := range p.FlagReads {
			views, closure := p.ResolveName(read.Scope, read.Key, read.Wants)
			switch found := p.Find(views, read.Key, read.At.When); {
			case len(found) > 0 || slices.Contains(read.Dialect.Automatic, read.Key):
				nameFinds[read.Name.At], callFinds[read.Name.Site()] = true, true
			case closure == model.Open:
				if !read.UnknownSet {
					nameMayFind[read.Name.At] = append(nameMayFind[read.Name.At], declaration(views))
				}
			case p.Logic.Proves(read.Proof, read.Given):
				misses = append(misses, miss{new(*read), views, closure})
			}
		}
		for _, m := range misses {
			name := &m.read.Name
			if slices.ContainsFunc(nameMayFind[name.At], func(at model.Loc) bool { return at != declaration(m.views) }) {
				nameFinds[name.At] = true
			}
			if !callFinds[name.Site()] && name.Computed {
				// Code that builds a wrong name for every command is one fault, wherever the parts come from.
				name.At = name.Site()
			}
			m.report(p, nameFinds[name.At])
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

// report reports the miss, unless the program may mean it. shared is set if the same code finds its flag for another command.
func (m miss) report(p *check.Pass, shared bool) {
	read := m.read
	d, set := read.Dialect, m.views[0].Set
	why := explain(read, m.views)
	// An importer may yet add the flag to a process-wide set, so the program's main package decides.
	if m.closure != model.Closed && !why.certain && (set.Owner == nil || read.Running != nil) {
		return
	}
	if !read.Strict && (shared || m.tolerated(why)) {
		return
	}
	report := check.Report{
		Message: fmt.Sprintf("%s%s is not a flag%s%s; %s", d.Dashes, read.Name.Text, cmp.Or(of(set), " here"), why.clause, read.Effect), Subject: read.Key,
		Parties: []check.Party{{Role: "read here", Place: read.Name.Place}},
		Context: []check.Party{{Role: "defined here", Place: why.flag}},
	}
	if read.Name.At == read.Name.Site() {
		report.Subject = ""
	}
	if !shared {
		report.Fix = m.respell(p)
	}
	p.Report(report)
}

// tolerated reports whether the code that misses its flag, and goes on, is of a kind that is written to do without it.
func (m miss) tolerated(why explanation) bool {
	read, set := m.read, m.views[0].Set
	inDependency := read.Name.At.Valid() && read.Name.At.Decl.Pkg.ThirdParty
	optional := read.Probed || read.Shared && !defines(set, read.Name.At.Decl)
	return inDependency || why.clause == "" && madeByCaller(set, read) || optional && !why.misspelt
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

// madeByCaller reports whether a set that belongs to no command was made by another package than the one that reads it.
// Such a caller may well leave out the flags that it can do without.
func madeByCaller(set *model.FlagSet, read *model.FlagRead) bool {
	return set.Owner == nil && !set.Global && set.Site().Valid() && read.Name.At.Valid() && set.Site().Decl.Pkg.Path != read.Name.At.Decl.Pkg.Path
}

// An explanation says which flag a miss was most likely after.
type explanation struct {
	clause string // continues the message; empty if no flag suggests itself
	flag   model.Place
	// misspelt is set if that flag has another name than the one that is read.
	misspelt bool
	// certain is clear if it only has a similar name.
	certain bool
}

func explain(read *model.FlagRead, views []model.View) explanation {
	outOfReach := func(clause string, entry model.Entry) explanation {
		return explanation{clause: clause, flag: entry.Name.Place, certain: true}
	}
	var names []string
	places := map[string]model.Place{}
	for _, view := range views {
		for _, entry := range view.Set.Entries {
			switch {
			case !entry.Name.Known:
			case entry.Key == read.Key && !entry.MayPrecede(view.At):
				return outOfReach(", since it is defined only later", entry)
			case entry.Short.Is(read.Key):
				return explanation{", but the shorthand of " + long(read.Dialect, entry.Name), entry.Name.Place, true, true}
			case entry.Key != read.Key && entry.MayPrecede(view.At):
				names, places[entry.Key] = append(names, entry.Key), entry.Name.Place
			}
		}
	}
	if owner := views[0].Set.Owner; owner != nil {
		for _, c := range owner.Lineage() {
			if found := c.Persistent.Named(read.Key); len(found) > 0 && c == owner {
				return outOfReach(" yet, since its persistent flags are merged only when it runs", found[0])
			} else if len(found) > 0 {
				return outOfReach(fmt.Sprintf(" yet, since it inherits that from %q only later", c.Path()), found[0])
			}
			if found := c.Local.Named(read.Key); len(found) > 0 && c.Local != views[0].Set {
				return outOfReach(fmt.Sprintf(", but a local flag of %q", c.Path()), found[0])
			}
		}
	}
	if near := spelling.Nearest(read.Key, names); near != "" {
		return explanation{fmt.Sprintf(" (did you mean %s%s?)", read.Dialect.Dashes, near), places[near], true, spelling.Fold(near) == spelling.Fold(read.Key)}
	}
	return explanation{}
}
