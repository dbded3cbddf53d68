package orphan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/model"
)

func waitCommand(timeout string) string {
	return `func main() {
	var zone string
	var seconds int
	cmd := &cobra.Command{Use: "wait", Run: func(*cobra.Command, []string) {
		fmt.Println("waiting in", zone, "for", ` + timeout + `)
	}}
	cmd.Flags().StringVar(&zone, "zone", "north", "where to wait")
	cmd.Flags().IntVar(&seconds, "timeout", 60, "how long to wait")
	_ = cmd.Execute()
}`
}

var flagUnread = &check.Rule{
	Info: rule.Info{
		Code: "OP104", Name: "flag-unread", Severity: finding.Warning,
		Summary: "a command accepts a flag whose value nothing can read while that command runs",
		Doc: "The flag is in the help and is accepted, and passing it changes nothing. Read it or delete it. To keep it for old scripts, mark it as deprecated or hidden.\n\n" +
			"A flag is read by its name, through its variable, or through a key of viper that it is bound to. A value that is encoded, reflected on or handed to code that is not followed counts as read, " +
			"and so does a flag that any command below its own reads. It applies to programs that read any flag at all, other than the `helpers` of the settings and those in folders of tests, examples and documentation.\n\n" +
			"Where commands share a definition, one that ignores it is reported unless most of them do, a command above it has the flag too, or it ignores several such flags, as one does that takes a whole group for the sake of a few. " +
			"[Unread inputs](docs/unread.md) has the details.",
		Bad: waitCommand("60"), Good: waitCommand("seconds"),
	},
	Run: func(p *check.Pass) {
		if p.Unshipped() {
			return
		}
		var unread []check.Input
		readAt := map[model.Loc][]*model.Command{} // by definition, the commands that may read it
		unasked := unaskedKeys(p)
		for in := range p.Inputs() {
			// viper reads a variable through whichever of its flags is bound.
			idle := unasked[in.Value].Known && (in.Value.Sharing == nil || len(*in.Value.Sharing) == 1)
			intakes := in.Intakes()
			if idle {
				intakes = unbound(intakes)
			}
			if bound, _, _ := p.Bound(in.Entry); bound && !idle || p.Read(in.Entry, intakes) {
				readAt[in.Name.At] = append(readAt[in.Name.At], in.Command)
			} else if !meantToBeIdle(in) && !explained(p, in) {
				unread = append(unread, in)
			}
		}
		// A program that reads none of its flags is a sketch, or reads them in a way that opvet does not know.
		if (len(readAt) == 0 || !p.ReadsFlags) && len(p.KeyReads) == 0 || len(unread) == 0 {
			return
		}
		words := wordsLookedFor(p.Program)
		unread = slices.DeleteFunc(unread, func(in check.Input) bool { return words[in.Name.Text] || words[in.Short.Text] })
		reportUnread(p, unread, readAt, unasked)
	},
}

var saysIdle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)deprecat|no-?op\b|no effect|does nothing|\bignored\b|ignore (this|it)\b|\bunused\b|not (yet |currently )?(used|implemented|supported)|no longer|compatib|obsolete|unimplemented|unsupported|dummy|placeholder`)
})

// saysDefault matches the help of a switch that asks for what happens anyway.
var saysDefault = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\((the )?default[),;]|\bis the default\b|\bdefault behaviou?r\)`)
})

// meantToBeIdle reports whether a flag serves its purpose without being read, or may say that it has none.
func meantToBeIdle(in check.Input) bool {
	// A switch may confirm something, or spell out the choice that holds without its rivals.
	confirms := in.Type == "bool" && (in.Required || in.Default == nil && saysDefault().MatchString(in.Usage.Text) || in.Command != nil && slices.ContainsFunc(in.Command.FlagGroups, func(group model.FlagGroup) bool {
		return slices.ContainsFunc(group.Flags, func(name model.Name) bool { return name.Is(in.Name.Text) })
	}))
	// The flags of a command without code, or of a group of such commands, wait for that code.
	intakes := in.Intakes()
	sketch := intakes[0].Idle || len(intakes) > 1 && in.Command.Runnable == model.No && !slices.ContainsFunc(intakes[1:], func(below *model.Intake) bool { return !below.Idle })
	return sketch || len(in.Choices) == 1 || in.Hidden != model.No || !in.Deprecated.Is("") || confirms || !in.Usage.Known || saysIdle().MatchString(in.Usage.Text) ||
		in.Name.Text == "help" || slices.Contains(in.Set.Dialect.Automatic, in.Name.Text) || in.Command != nil && in.Command.RawArgs != model.No
}

// explained reports whether another rule has a better account of why a flag is not read, or a second parser may read it.
func explained(p *check.Pass, in check.Input) bool {
	for _, intake := range append(in.Intakes(), p.AnyTime) {
		for name := range intake.Names {
			defined := slices.ContainsFunc(p.FlagSets, func(s *model.FlagSet) bool { return len(s.Named(name)) > 0 })
			if !defined && len(name) > 1 && (spelling.Nearest(name, []string{in.Key}) != "" || strings.Contains(name, in.Key)) {
				return true
			}
		}
	}
	for c := in.Command; c != nil && c.Parent() != nil; c = c.Parent().Parent {
		if above := c.Parent().Parent; above.Intake != nil && above.Intake.Names[in.Key] && len(above.Local.Named(in.Key))+len(above.Persistent.Named(in.Key)) == 0 {
			return true // a hook that runs too early asks for it
		}
	}
	return slices.ContainsFunc(p.Commands, func(c *model.Command) bool { return p.HiddenFrom(c, in) }) ||
		slices.ContainsFunc(p.FlagSets, func(s *model.FlagSet) bool {
			rival := s.Owner == nil && s.Intake == nil || s.Owner != nil && s.Owner == in.Command
			return (rival || s == in.Set) && slices.ContainsFunc(s.Named(in.Key), func(other model.Entry) bool {
				return other.Value != in.Value && (other.Name.At != in.Name.At || s.Owner == nil && s.Parsed)
			})
		})
}

// wordsLookedFor returns the names of the flags that are spelled out in code which reads os.Args by itself.
func wordsLookedFor(program *ir.Program) map[string]bool {
	words, seen := map[string]bool{}, map[*ir.Decl]bool{}
	const maxHands = 2 // how many calls deep the arguments are taken to go
	var visit func(d *ir.Decl, hands int)
	visit = func(d *ir.Decl, hands int) {
		handed := hands > 0
		if hands > maxHands || d == nil || d.Pkg.ThirdParty || !handed && (seen[d] || !d.Has(ir.Ambient|ir.Touches)) {
			return
		}
		var texts []string
		readsArgs := false
		d.Code().Walk(func(n *ir.Node) {
			if readsArgs = readsArgs || n.Op == ir.Global && n.S == "os.Args"; n.Op == ir.String && strings.HasPrefix(n.S, "-") {
				texts = append(texts, strings.Trim(n.S, "-="))
			}
		})
		for _, text := range texts {
			words[text] = words[text] || text != "" && (readsArgs || handed)
		}
		seen[d] = seen[d] || !handed
		for _, sym := range d.Refs {
			ref := program.Decl(sym)
			if !handed {
				visit(ref, 0)
			}
			if handed && d.Kind == ir.FuncDecl && ref != nil && ref.Kind == ir.VarDecl { // it may stand in for a constant
				visit(ref, hands)
			} else if handed || readsArgs {
				visit(ref, hands+1)
			}
		}
	}
	visit(program.Decl(program.Pkg.Path+".main"), 0)
	for _, step := range program.Inits {
		visit(step.Decl, 0)
	}
	return words
}

// reportUnread reports a flag at its definition, unless that serves other commands which may read it. Then the
// commands that do not are at fault, if they are the exception: otherwise the program gives it to all on purpose.
// So it does for a command that ignores several, which has taken a group of flags for the sake of the others in it.
func reportUnread(p *check.Pass, unread []check.Input, readAt map[model.Loc][]*model.Command, unasked map[*model.FlagValue]model.Name) {
	ignored := map[model.Loc]int{}
	for _, in := range unread {
		ignored[in.Name.At]++
	}
	var commands []*model.Command
	shared := map[*model.Command][]check.Input{}
	for _, in := range unread {
		isCopy := func(c *model.Command) bool {
			return c != nil && in.Command != nil && c.At == in.Command.At && c.Name.Text == in.Command.Name.Text
		}
		// A program may build its tree once to run it, and once more only to show its help.
		if slices.ContainsFunc(readAt[in.Name.At], func(c *model.Command) bool { return isCopy(c) && slices.ContainsFunc(c.Lineage(), runsFirst) }) {
			continue
		}
		readers := slices.DeleteFunc(slices.Clone(readAt[in.Name.At]), func(c *model.Command) bool { return c == nil || in.Command == nil || isCopy(c) })
		above := func(c *model.Command) bool { return slices.Contains(in.Command.Lineage(), c) }
		switch {
		case len(readers) == 0:
			reportDefinition(p, in, unasked[in.Value])
		case len(readers) >= ignored[in.Name.At] && !slices.ContainsFunc(readers, above):
			if shared[in.Command] == nil {
				commands = append(commands, in.Command)
			}
			shared[in.Command] = append(shared[in.Command], in)
		}
	}
	for _, c := range commands {
		if in := shared[c][0]; len(shared[c]) == 1 {
			p.Report(check.Report{
				Message: fmt.Sprintf("%q shares %s with other commands, and never reads that itself; passing it changes nothing", c.Path(), c.Dialect.Dashes+in.Name.Text),
				Subject: c.Name.Text,
				Parties: []check.Party{{Role: "the command", Place: model.Place{At: c.At}}},
				Context: []check.Party{{Role: "defined here", Place: in.Name.Place}},
			})
		}
	}
}

func runsFirst(c *model.Command) bool { return c.Executed && !c.Nested }

// reportDefinition reports a flag. key is the one that it is bound to, if it is.
func reportDefinition(p *check.Pass, in check.Input, key model.Name) {
	message := in.Spelling() + " is never read; passing it changes nothing"
	if i := slices.IndexFunc(p.KeyReads, func(read model.Name) bool { return strings.EqualFold(read.Text, in.Key) }); key.Known {
		message = fmt.Sprintf("%s is bound to the key %q (%s), which viper is never asked for; passing it changes nothing", in.Spelling(), key.Text, check.Where(key.Place))
	} else if i >= 0 {
		message = fmt.Sprintf("%s is never bound to viper, which is asked for %q (%s); passing it changes nothing", in.Spelling(), p.KeyReads[i].Text, check.Where(p.KeyReads[i].Place))
	}
	p.Report(check.Report{Message: message, Subject: in.Name.Text, Parties: []check.Party{{Role: "defined here", Place: in.Name.Place}}})
}
