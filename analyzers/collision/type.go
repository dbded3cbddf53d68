package collision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

var flagType = &check.Rule{
	Info: rule.Info{
		Code: "OP307", Name: "flag-type", Severity: finding.Error,
		Summary: "a flag is read with the getter of another type, or looks like a switch and needs a value",
		Doc: "A getter converts nothing. `GetStringSlice` refuses even a `StringArray` flag, although both hold a `[]string`. A flag with a `Value` of its own has the type that its `Type` method names. " + otherLibraries +
			"\n\nIf that type is `bool`, the help shows a switch, but pflag takes the next word as its value unless `NoOptDefVal` is set.",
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
		valuedSwitches(p)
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

// valuedSwitches reports the flags of type bool that take the next word as their value.
// Only where a tree is run is it known that nothing else will set NoOptDefVal.
func valuedSwitches(p *check.Pass) {
	for _, set := range p.FlagSets {
		if len(set.Open) > 0 || !isParsed(set) {
			continue
		}
		for _, entry := range set.Entries {
			if entry.OwnValue && entry.Type == "bool" && entry.Implied.Is("") && entry.Name.Known && entry.Merged == nil && !entry.Late && p.Logic.Proves(entry.When, entry.Given) {
				p.Report(check.Report{
					Message: fmt.Sprintf(`%s%s is of type bool, but has no NoOptDefVal; the help shows a switch, and it takes the next word as its value`, long(set.Dialect, entry.Name), of(set)),
					Subject: entry.Key, Parties: []check.Party{{Role: "defined here", Place: entry.Name.Place}},
				})
			}
		}
	}
}

// isParsed reports whether the program was seen to parse a command line with the set.
func isParsed(set *model.FlagSet) bool {
	if set.Owner == nil {
		return set.Parsed
	}
	return slices.ContainsFunc(set.Owner.Lineage(), func(c *model.Command) bool { return c.Executed })
}
