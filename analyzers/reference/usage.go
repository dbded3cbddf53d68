package reference

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/text/grammar"
	"github.com/opvet/opvet/internal/text/prose"
	"github.com/opvet/opvet/model"
)

var usageMismatch = &check.Rule{
	Info: check.Info{
		Code: "OP504", Name: "usage-mismatch", Severity: check.Warning,
		Summary: "the usage line contradicts the validator of arguments, or a back-quoted phrase becomes a flag's value name by accident",
		Doc: "Whoever types what the usage line shows should not be refused. The rule reports a line that shows fewer arguments than the validator demands, or more than it allows.\n\n" +
			"The flag packages and urfave/cli take the first back-quoted text in a flag's usage for the name of its value. " +
			"If that is a command line, the help reads `--plan app plans list`. Quote the command in another way. A cobra program whose help lists flags by itself is spared.\n\n" +
			"Only help that users read matters, so the rule spares the `helpers` of the settings, and programs in folders of tests, examples and documentation.",
		Bad: `func main() {
	root := &cobra.Command{Use: "attach", Args: cobra.ExactArgs(1), Run: func(*cobra.Command, []string) {}}
	_ = root.Execute()
}`,
		Good: `func main() {
	root := &cobra.Command{Use: "attach DISK", Args: cobra.ExactArgs(1), Run: func(*cobra.Command, []string) {}}
	_ = root.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		if p.Unshipped() {
			return
		}
		for _, root := range p.CommandLine().Roots {
			tree := &model.CommandLine{Roots: []*model.Node{root}}
			byExample := explainsByExample(tree)
			for n := range tree.All() {
				if n.Dialect.Syntax == nil || slices.ContainsFunc(n.Lineage(), func(c *model.Command) bool { return c.Hidden != model.No || !c.Deprecated.Is("") }) {
					continue
				}
				if explained := byExample && bare(n) && !n.Example.Is(""); n.Dialect.Syntax.UsageLine && !explained {
					checkUsageLine(p, n)
				}
				// A set that only some function parses may never show its help.
				shown := root.Executed && (!root.Standalone || root.Reached)
				if n.Dialect.Syntax.NamesValues && shown && !slices.ContainsFunc(n.Lineage(), func(c *model.Command) bool { return c.OwnFlagHelp }) {
					checkValueNames(p, root, n)
				}
			}
		}
	},
}

// bare reports whether a command's usage line is only its name.
func bare(n *model.Node) bool { return n.Usage.Is(n.Name.Text) }

// explainsByExample reports whether it is the program's habit to show arguments in examples, and not in usage lines.
// Its maintainers would not want a finding for each command.
func explainsByExample(tree *model.CommandLine) bool {
	var following, others int
	for n := range tree.All() {
		if n.Args.Min > 0 && bare(n) && !n.Example.Is("") {
			following++
		} else if n.Args.Min > 0 {
			others++
		}
	}
	return following > max(others, 1)
}

func checkUsageLine(p *check.Pass, n *model.Node) {
	// Outside a program, an importer may yet complete the line.
	if !n.Usage.Given() || n.Runnable != model.Yes || n.RawArgs != model.No || !p.Program.Main || !n.Args.At.Valid() {
		return
	}
	shown, ok := argumentsShown(n.Usage.Text)
	if !ok || len(n.Subcommands) > 0 {
		return
	}
	problem := ""
	switch a := n.Args; {
	case shown.vague && shown.required+shown.optional < a.Min:
		return
	case shown.required+shown.optional == 0 && a.Min > 0:
		problem = "shows no argument"
	case shown.required+shown.optional < a.Min && !shown.repeated:
		problem = "shows only " + grammar.Arity(shown.required+shown.optional, shown.required+shown.optional, nil)
	case a.Max != model.Unlimited && (shown.required > a.Max || a.Max == 0 && shown.optional > 0):
		problem = "shows " + grammar.Arity(shown.required, shown.required+shown.optional, nil)
	default:
		return
	}
	p.Report(check.Report{
		Message: fmt.Sprintf("the usage line %q %s, but the command takes %s", n.Usage.Text, problem, grammar.Arity(n.Args.Min, n.Args.Max, n.Args.Except)),
		Subject: n.Name.Text, Parties: []check.Party{{Place: n.Usage.Place}}, Context: []check.Party{{Role: "the validator", Place: n.Args.Place}},
	})
}

// synopsis counts the arguments in a usage line.
type synopsis struct {
	required, optional int
	repeated           bool
	// vague is set if a word may stand for flags or for an argument.
	vague bool
}

var synopsisPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[\w.:/-]+>|\[<?[\w.:/-]+>?\]|[A-Z][A-Z0-9_-]*`) })

// argumentsShown reads a usage line. It fails on one with flags, alternatives or anything else that is not plain.
func argumentsShown(line string) (s synopsis, ok bool) {
	for _, word := range strings.Fields(line)[min(1, len(strings.Fields(line))):] {
		s.repeated = s.repeated || strings.Contains(word, "...")
		word = strings.ReplaceAll(word, "...", "")
		name := strings.ToLower(strings.Trim(word, "<>[]"))
		switch {
		case word == "" || name == "flags":
		case name == "options" || name == "option" || name == "flag":
			s.vague = true
		case synopsisPart().FindString(word) != word || strings.HasPrefix(name, "-"):
			return s, false
		case word[0] == '[':
			s.optional++
		default:
			s.required++
		}
		s.repeated = s.repeated || strings.HasSuffix(name, "s") && name != "flags" && name != "options"
	}
	return s, true
}

func checkValueNames(p *check.Pass, root, n *model.Node) {
	for _, flag := range n.Flags {
		before, rest, _ := strings.Cut(flag.Usage.Text, "`")
		quoted, _, closed := strings.Cut(rest, "`")
		first, _, several := strings.Cut(quoted, " ")
		// A program without commands has no name of its own in the source, so only the sentence can tell.
		if closed && several && flag.Hidden == model.No && (root.Name.Is(first) || root.Standalone && prose.Instructs(before) && !strings.ContainsAny(quoted, "=<[|,:")) {
			p.Report(check.Report{
				Message: fmt.Sprintf("the help shows \"%s%s %s\", because the first back-quoted text of a usage names the flag's value; quote the command in another way", n.Dialect.Dashes, flag.Key, quoted),
				Subject: flag.Key, Parties: []check.Party{{Place: flag.Usage.Place}},
			})
		}
	}
}
