package collision

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// recent returns those of the earlier holders of a name that a new one is compared with.
func recent[T any](p *check.Pass, name model.Name, earlier []T) []T {
	if len(earlier) <= limit.Rivals.Value {
		return earlier
	}
	p.Logic.Block(&limit.Cutoff{Limit: limit.Rivals, At: name.Site()})
	return earlier[len(earlier)-limit.Rivals.Value:]
}

var flagDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP301", Name: "flag-duplicate", Severity: finding.Error,
		Summary: "one long name is defined twice in a flag set",
		Doc: "A second definition of a name panics. Where a merge of two sets skips it, or a command's local flag hides its own persistent one, " +
			"nothing panics, but one of the two variables is never set.\n\n" +
			"Definitions on paths that exclude each other do not collide, and a cobra command may redefine a flag that it inherits. " + otherLibraries,
		Bad: `func main() {
	cmd := &cobra.Command{Use: "list"}
	cmd.Flags().String("output", "table", "format")
	cmd.Flags().String("output", "", "file to write")
	_ = cmd.Execute()
}`,
		Good: `func main() {
	cmd := &cobra.Command{Use: "list"}
	cmd.Flags().String("format", "table", "format")
	cmd.Flags().String("output", "", "file to write")
	_ = cmd.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.NameTaken)
		for _, set := range p.FlagSets {
			duplicatesIn(p, set)
		}
		for _, c := range p.Commands {
			duplicatesAcross(p, c)
			lateShadows(p, c)
		}
	},
}

// spellingOf returns the name or alias of entry that is key.
func spellingOf(entry model.Entry, key string) model.Name {
	spellings := entry.Spellings()
	return spellings[slices.IndexFunc(spellings, func(name model.Name) bool { return name.Text == key })]
}

// harmsNothing reports whether it does no harm that the flag kept quietly takes the place of the flag lost.
// The harm would be a variable of the user's that only the lost flag sets.
func harmsNothing(kept, lost model.Entry) bool {
	sameDefinition := kept.Same(lost.Flag) || kept.Name.At == lost.Name.At
	ownVariable := lost.Target != 0 && lost.Target != model.UnknownTarget && lost.Target != kept.Target
	// A program cannot change a dependency's flag, so to override it is its only way.
	overridden := lost.Name.At.Valid() && lost.Name.At.Decl.Pkg.ThirdParty
	return sameDefinition || !ownVariable || overridden
}

func duplicatesIn(p *check.Pass, set *model.FlagSet) {
	d := set.Dialect
	for _, entry := range set.Entries {
		effect := d.Redefined
		if entry.Merged != nil {
			if effect = d.Skipped; passedDown(set, entry) {
				continue
			}
		}
		repeats(p, set, entry)
		for _, name := range entry.Spellings() {
			rivals := recent(p, name, set.NamedBefore(name.Text, entry.Seq, limit.Rivals.Value+1))
			i := slices.IndexFunc(rivals, func(rival model.Entry) bool {
				return (entry.Merged == nil || !harmsNothing(rival, entry)) && p.Logic.Together(rival.When, entry.When)
			})
			if i >= 0 && effect != "" {
				rival := rivals[i]
				first := spellingOf(rival, name.Text)
				clash(p, fmt.Sprintf("%s%s is already defined (%s); %s", long(d, name), of(set), check.Where(first.Place), effect), entry, rival, name, first)
			}
		}
	}
}

// passedDown reports whether entry is one that the set's command inherits anyway, and so may override.
func passedDown(set *model.FlagSet, entry model.Entry) bool {
	return set.Owner != nil && slices.ContainsFunc(set.Owner.Lineage()[1:], func(c *model.Command) bool {
		return slices.ContainsFunc(c.Persistent.Named(entry.Key), func(above model.Entry) bool { return above.Same(entry.Flag) })
	})
}

// repeats reports a flag that gives one spelling twice.
func repeats(p *check.Pass, set *model.FlagSet, entry model.Entry) {
	d := set.Dialect
	if d.Repeated == "" || len(entry.Aliases) == 0 || !p.Logic.Proves(entry.When, entry.Given) {
		return
	}
	var shorthands []model.Name
	for _, short := range entry.Shorthands() {
		shorthands = append(shorthands, short.Short)
	}
	for _, names := range [][]model.Name{entry.Spellings(), shorthands} {
		for i, name := range names {
			if slices.ContainsFunc(names[:i], func(earlier model.Name) bool { return earlier.Is(name.Text) }) {
				p.Report(check.Report{
					Message: fmt.Sprintf("%s%s has the spelling %q twice; %s", long(d, entry.Name), of(set), name.Text, d.Repeated), Subject: name.Text,
					Parties: []check.Party{{Role: "defined here", Place: name.Place}},
				})
			}
		}
	}
}

func duplicatesAcross(p *check.Pass, c *model.Command) {
	d := c.Dialect
	for _, local := range c.Local.Entries {
		for _, persistent := range c.Persistent.Named(local.Key) {
			if d.Hidden != "" && local.Name.Known && !harmsNothing(local, persistent) && p.Logic.Together(local.When, persistent.When) {
				message := fmt.Sprintf("%s%s is both a local and a persistent flag (%s); %s", long(d, local.Name), of(c.Local), check.Where(persistent.Name.Place), d.Hidden)
				clash(p, message, local, persistent, local.Name, persistent.Name)
			}
		}
	}
	if d.Shadowed == "" {
		return
	}
	ancestral(p, c, func(above inherited) {
		for _, name := range above.Spellings() {
			for _, own := range slices.Concat(c.Local.Named(name.Text), c.Persistent.Named(name.Text)) {
				if !own.Same(above.Flag) && p.Logic.Together(p.Logic.And(own.When, above.linked), above.When) {
					message := fmt.Sprintf("%s%s is also a flag%s (%s); "+d.Shadowed, long(d, name), of(c.Local), of(above.set), check.Where(name.Place), c.Path())
					clash(p, message, own, above.Entry, spellingOf(own, name.Text), name)
				}
			}
		}
	})
}

var shorthandDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP302", Name: "shorthand-duplicate", Severity: finding.Error,
		Summary: "one shorthand is defined twice in a flag set",
		Doc: "A second flag with a shorthand that is taken panics: when it is defined, or, if one of the two is persistent, when the command runs.\n\n" +
			"pflag gives a one-letter flag of the standard `flag` package that letter as its shorthand. " + otherLibraries,
		Bad: `func main() {
	pflag.IntP("port", "p", 8080, "port to listen on")
	pflag.StringP("profile", "p", "", "account profile")
	pflag.Parse()
}`,
		Good: `func main() {
	pflag.IntP("port", "p", 8080, "port to listen on")
	pflag.String("profile", "", "account profile")
	pflag.Parse()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.ShorthandTaken)
		report := func(set *model.FlagSet, entry, rival model.Entry, effect string) {
			d := set.Dialect
			clash(p, fmt.Sprintf("-%s of %s%s is already the shorthand of %s (%s); %s", entry.Short.Text, long(d, entry.Name), in(set), long(d, rival.Name), check.Where(rival.Short.Place), effect),
				entry, rival, entry.Short, rival.Short)
		}
		for _, set := range p.FlagSets {
			taken := map[string][]model.Entry{}
			for _, entry := range set.Shorthands() {
				if entry.Merged != nil && skipped(p, set, entry) {
					continue
				}
				rivals := recent(p, entry.Short, taken[entry.Short.Text])
				if i := slices.IndexFunc(rivals, rivalOf(p, entry)); i >= 0 {
					report(set, entry, rivals[i], set.Dialect.Redefined)
				}
				taken[entry.Short.Text] = append(taken[entry.Short.Text], entry)
			}
		}
		for _, c := range p.Commands {
			for _, persistent := range c.Persistent.Entries {
				if !persistent.Short.Given() || replaced(p, c, c.Persistent, persistent) {
					continue
				}
				if i := slices.IndexFunc(c.Local.Entries, rivalOf(p, persistent)); i >= 0 {
					report(c.Local, c.Local.Entries[i], persistent, fmt.Sprintf(c.Dialect.ShorthandClash, c.Path()))
				}
			}
		}
	},
}

func in(set *model.FlagSet) string {
	if whose := of(set); whose != "" {
		return " in" + whose[len(" of"):]
	}
	return ""
}

// rivalOf returns the test for another flag that has entry's shorthand. One that has its name too is a duplicate flag.
func rivalOf(p *check.Pass, entry model.Entry) func(model.Entry) bool {
	return func(rival model.Entry) bool {
		return rival.Short.Is(entry.Short.Text) && rival.Name.Known && entry.Name.Known && rival.Key != entry.Key && p.Logic.Together(rival.When, entry.When)
	}
}

// skipped reports whether a merge may leave entry out, since the set has its name already.
func skipped(p *check.Pass, set *model.FlagSet, entry model.Entry) bool {
	return slices.ContainsFunc(set.Named(entry.Key), func(rival model.Entry) bool {
		return rival.Seq < entry.Seq && p.Logic.Compatible(rival.When, entry.When)
	})
}
