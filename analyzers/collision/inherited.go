package collision

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

var inheritedShorthand = &check.Rule{
	Info: rule.Info{
		Code: "OP303", Name: "inherited-shorthand", Severity: finding.Error,
		Summary: "a shorthand meets that of a flag that the command inherits",
		Doc: "cobra merges inherited flags into a command only when that command runs, so the program starts, its other commands work, and this one panics.\n\n" +
			"A flag with the same long name replaces the inherited one and frees its shorthand. The flags of `pflag.CommandLine` are inherited by every command. " +
			"urfave/cli v3 passes every flag down, so if several subcommands take the shorthands of a command that has an action of its own, only those that read the lost flag are reported. " + otherLibraries,
		Bad: `func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "settings file")
	deploy := &cobra.Command{Use: "deploy"}
	deploy.Flags().StringP("cluster", "c", "", "target")
	root.AddCommand(deploy)
	_ = root.Execute()
}`,
		Good: `func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "settings file")
	deploy := &cobra.Command{Use: "deploy"}
	deploy.Flags().String("cluster", "", "target")
	root.AddCommand(deploy)
	_ = root.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.ShorthandInherited)
		var meetings []meeting
		for _, c := range p.Commands {
			own := map[string][]model.Entry{}
			for _, set := range []*model.FlagSet{c.Local, c.Persistent} {
				for _, entry := range set.Shorthands() {
					if set == c.Local && entry.Merged == nil || !replaced(p, c, set, entry) {
						own[entry.Short.Text] = append(own[entry.Short.Text], entry)
					}
				}
			}
			if len(own) > 0 && c.Dialect.ShorthandClash != "" {
				ancestral(p, c, func(above inherited) {
					for _, above.Entry = range above.Shorthands() {
						meetings = append(meetings, meet(p, c, own[above.Short.Text], above)...)
					}
				})
			}
		}
		for _, m := range meetings {
			// A program that keeps a command's flags from several below it means to.
			again := func(other meeting) bool {
				return other.above.set == m.above.set && other.command.Path() != m.command.Path()
			}
			if !m.command.Dialect.InheritsByDefault || !m.losesNothing() || !slices.ContainsFunc(meetings, again) {
				m.report(p)
			}
		}
	},
}

// A meeting is a command's own flag, and an inherited one with the same shorthand.
type meeting struct {
	command *model.Command
	entry   model.Entry
	above   inherited
}

func meet(p *check.Pass, c *model.Command, own []model.Entry, above inherited) (meetings []meeting) {
	for _, entry := range own {
		if !entry.Name.Known || !above.Name.Known || entry.Key == above.Key || replaced(p, c, above.set, above.Entry) {
			continue
		}
		if p.Logic.Together(p.Logic.And(entry.When, above.linked), above.When) {
			meetings = append(meetings, meeting{c, entry, above})
		}
	}
	return meetings
}

// losesNothing reports whether the inherited flag may be there for its owner's own action, and the command is not seen to read it.
func (m meeting) losesNothing() bool {
	in, above := m.command.Intake, m.above
	reads := in != nil && (in.Names[above.Key] || in.Probes[above.Key]) || above.Value != nil && above.Value.Variable && in.Reads(above.Entry)
	return above.set.Owner != nil && above.set.Owner.Runnable == model.Yes && !reads
}

func (m meeting) report(p *check.Pass) {
	c, d, entry, above := m.command, m.command.Dialect, m.entry, m.above
	from, context := "the global flag set", []check.Party(nil)
	if above.link != nil {
		from, context = fmt.Sprintf("%q", above.set.Owner.Path()), []check.Party{{Role: "added to its parent here", Place: above.link.Place}}
	}
	message := fmt.Sprintf("-%s of %q is also the shorthand of %s, inherited from %s (%s); "+d.ShorthandClash,
		entry.Short.Text, c.Path(), long(d, above.Name), from, check.Where(above.Short.Place), c.Path())
	clash(p, message, entry, above.Entry, entry.Short, above.Short, context...)
}

var reservedFlag = &check.Rule{
	Info: rule.Info{
		Code: "OP304", Name: "reserved-flag", Severity: finding.Error,
		Summary: "a flag meets one that the library adds by itself",
		Doc: "cobra adds `--help` with the shorthand `-h` to a command that has no `--help`, and panics if `-h` is taken. " +
			"It reads `--help`, and `--version` on a command with a `Version`, as booleans.\n\n" +
			"To use `-h` for something else, define `--help` without a shorthand, as a persistent flag of the root. " + otherLibraries,
		Bad: `func main() {
	cmd := &cobra.Command{Use: "connect"}
	cmd.Flags().StringP("host", "h", "", "server name")
	_ = cmd.Execute()
}`,
		Good: `func main() {
	cmd := &cobra.Command{Use: "connect"}
	cmd.PersistentFlags().Bool("help", false, "show help")
	cmd.Flags().StringP("host", "h", "", "server name")
	_ = cmd.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.Reserved)
		end := logic.Moment{Seq: 1<<31 - 1}
		for _, c := range p.Commands {
			for _, reserved := range c.Reserved {
				views, closure := p.ResolveName(model.Scope{Running: c, At: end}, reserved.Name, "")
				named := p.Find(views, reserved.Name, logic.True)
				if len(named) > 0 {
					retyped(p, c, reserved, named[0])
				}
				if reserved.Taken != "" && (!reserved.Yields || len(named) == 0 && closure != model.Open) {
					taken(p, c, reserved, views)
				}
			}
		}
	},
}

func retyped(p *check.Pass, c *model.Command, reserved model.Reserved, entry model.Entry) {
	d := c.Dialect
	if reserved.Retyped == "" || reserved.Type != "" && (entry.Type == "" || entry.Type == reserved.Type) || !p.Logic.Together(entry.When, c.When) {
		return
	}
	why := "is one that " + d.Library + " adds by itself"
	if reserved.Type != "" {
		why = fmt.Sprintf("is of type %s, but %s reads it as a %s", entry.Type, d.Library, reserved.Type)
	}
	p.Report(check.Report{
		Message: fmt.Sprintf("%s%s %s; "+reserved.Retyped, d.Dashes, reserved.Name, why, c.Path()),
		Parties: []check.Party{{Role: "defined here", Place: entry.Name.Place}},
	})
}

func taken(p *check.Pass, c *model.Command, reserved model.Reserved, views []model.View) {
	d := c.Dialect
	for _, view := range views {
		entries := view.Set.Shorthands()
		i := slices.IndexFunc(entries, func(entry model.Entry) bool {
			return entry.Short.Is(reserved.Short) && entry.Name.Known && entry.Key != reserved.Name && (!entry.Local || view.Set.Owner == c) &&
				!replaced(p, c, view.Set, entry) && p.Logic.Together(entry.When, c.When)
		})
		if i >= 0 {
			entry := entries[i]
			p.Report(check.Report{
				Message: fmt.Sprintf("-%s of %s is also the shorthand of the %s%s that %s adds; "+reserved.Taken,
					reserved.Short, long(d, entry.Name), d.Dashes, reserved.Name, d.Library, c.Path()),
				Parties: []check.Party{{Role: "defined here", Place: entry.Short.Place}},
			})
		}
	}
}
