package collision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// This file holds the rules about what takes the place of a flag's value.

func twoLists(variable string) string {
	return `func main() {
	var recentRows, exportRows int
	recent := &cobra.Command{Use: "recent", Run: func(*cobra.Command, []string) { fmt.Println(recentRows) }}
	recent.Flags().IntVar(&recentRows, "rows", 25, "rows to show")
	export := &cobra.Command{Use: "export", Run: func(*cobra.Command, []string) { fmt.Println(recentRows, exportRows) }}
	export.Flags().IntVar(&` + variable + `, "rows", 1000, "rows to write")
	root := &cobra.Command{Use: "app"}
	root.AddCommand(recent, export)
	_ = root.Execute()
}`
}

var variableShared = &check.Rule{
	Info: rule.Info{
		Code: "OP311", Name: "variable-shared", Severity: finding.Error,
		Summary: "flags with different defaults are bound to one variable, so a default in the help is not the one in force",
		Doc: "A definition writes its default to the variable at once, and all definitions run before any command does. So the last default is in force for every command. Give each flag a variable of its own.\n\n" +
			"These are no fault: a flag that is required, that its command surely never reads, or whose command asks whether it was given or assigns to the variable.",
		Bad: twoLists("recentRows"), Good: twoLists("exportRows"),
	},
	Run: func(p *check.Pass) {
		for in := range p.Inputs() {
			later := in.Value.Overwritten
			if later == nil || in.Required || !differ(in.Default, later.Default) || later.Thread != in.Thread || !p.Logic.Assures(in.When, later.When) {
				continue
			}
			relies := func(intake *model.Intake) bool {
				return intake != nil && intake.Reads(in.Entry) && intake.Variables[in.Value].Kept && !intake.Probes[in.Key]
			}
			// viper asks whether a flag was given, and otherwise takes the default from its help.
			if bound, _, _ := p.Bound(in.Entry); bound || p.AnyTime.Probes[in.Key] || !slices.ContainsFunc(in.Intakes(), relies) {
				continue
			}
			p.Report(check.Report{
				Message: fmt.Sprintf("%s has the variable of %s (%s), and replaces its default: without that flag the value is %s, not %s",
					long(in.Set.Dialect, later.Name), in.Spelling(), check.Where(in.Name.Place), spellDefault(later.Flag), spellDefault(in.Flag)),
				Subject: in.Key,
				Parties: []check.Party{{Role: "defined here", Place: later.Name.Place}, {Role: "the earlier flag", Place: in.Name.Place}},
			})
		}
	},
}

// differ reports whether two defaults, which are nil for the zero value, are known to differ.
func differ(a, b *jsonv.Node) bool {
	if a == nil || b == nil {
		return cmp.Or(a, b).Known()
	}
	return a.Known() && b.Known() && !jsonv.Equal(a, b)
}

func spellDefault(flag *model.Flag) string {
	switch {
	case flag.Default != nil:
		return string(flag.Default.Compact())
	case flag.Type == "bool":
		return "false"
	case flag.Type == "string" || model.Repeats(flag.Type) && flag.Type != "count":
		return "empty"
	}
	return "0"
}

func twoFormats(bind string) string {
	return `func newCmd(use string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Run: func(*cobra.Command, []string) { fmt.Println(viper.GetString("format")) }}
	cmd.Flags().String("format", "text", "output format")
	` + bind + `
	return cmd
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(newCmd("check"), newCmd("report"))
	_ = root.Execute()
}`
}

var bindingDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP312", Name: "binding-duplicate", Severity: finding.Error,
		Summary: "one viper key is bound to flags of several commands before parsing, so only the last is read",
		Doc: "viper keeps one flag for each key, and the last binding wins, whichever command runs. Bind the key in the command's `PreRun`, or make the flag a persistent one of their parent.\n\n" +
			"It is no fault if the earlier command binds the key again in a hook, or reads its flag in another way.",
		Bad:  twoFormats(`_ = viper.BindPFlag("format", cmd.Flags().Lookup("format"))`),
		Good: twoFormats(`cmd.PreRun = func(*cobra.Command, []string) { _ = viper.BindPFlag("format", cmd.Flags().Lookup("format")) }`),
	},
	Run: func(p *check.Pass) {
		reported := map[*model.Binding]bool{}
		for in := range p.Inputs() {
			_, own, later := p.Bound(in.Entry)
			if later == nil || reported[later] || p.Read(in.Entry, in.Intakes()) {
				continue
			}
			reported[later] = true
			p.Report(check.Report{
				Message: fmt.Sprintf("the key %q is already bound to %s (%s); viper reads only the last binding, so passing that flag changes nothing", later.Key.Text, in.Spelling(), check.Short(own.Key.Site())),
				Subject: later.Key.Text,
				Parties: []check.Party{{Role: "bound here", Place: model.Place{Trace: later.Key.Trace}}},
				Context: []check.Party{{Role: "the earlier binding", Place: model.Place{Trace: own.Key.Trace}}, {Role: "the flag", Place: in.Name.Place}},
			})
		}
	},
}

func twoHooks(setting string) string {
	return `func main() {
	` + setting + `root := &cobra.Command{Use: "app", PersistentPreRun: func(cmd *cobra.Command, _ []string) {
		fmt.Println(cmd.Flags().GetBool("verbose"))
	}}
	root.PersistentFlags().Bool("verbose", false, "log more")
	root.AddCommand(&cobra.Command{
		Use:              "sync",
		PersistentPreRun: func(*cobra.Command, []string) { fmt.Println("connecting") },
		Run:              func(*cobra.Command, []string) { fmt.Println("done") },
	})
	_ = root.Execute()
}`
}

var hookHidden = &check.Rule{
	Info: rule.Info{
		Code: "OP313", Name: "hook-hidden", Severity: finding.Warning,
		Summary: "a command's persistent hook replaces an ancestor's, which alone reads a flag that the command inherits",
		Doc: "cobra runs only the nearest `PersistentPreRun`, so the command accepts the flag and ignores it. " +
			"Call the ancestor's hook from this one, use `PreRun`, or set `cobra.EnableTraverseRunHooks`.\n\n" +
			"An empty hook is taken to turn the ancestor's off on purpose.",
		Bad: twoHooks(""), Good: twoHooks("cobra.EnableTraverseRunHooks = true\n\t"),
	},
	Run: func(p *check.Pass) {
		for _, c := range p.Commands {
			hook := c.HiddenHook
			if hook == nil {
				continue
			}
			var names []string
			var context []check.Party
			for in := range p.Inputs() {
				if in.Hidden == model.No && p.HiddenFrom(c, in) {
					names, context = append(names, long(c.Dialect, in.Name)), append(context, check.Party{Role: "defined here", Place: in.Name.Place})
				}
			}
			if len(names) > 0 {
				p.Report(check.Report{
					Message: fmt.Sprintf("the %s of %q replaces the hook of %q, which alone reads %s; passing that to %[2]q changes nothing", hook.Field, c.Path(), hook.Of.Path(), strings.Join(names, ", ")),
					Parties: []check.Party{{Role: "set here", Place: hook.Place}}, Context: context,
				})
			}
		}
	},
}
