package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/text/document"
	"github.com/opvet/opvet/internal/text/grammar"
	"github.com/opvet/opvet/internal/text/prose"
	"github.com/opvet/opvet/internal/text/shell"
)

// Fault is a finding in a Go file.
type Fault struct {
	finding.Finding
	// Lines are those on which a directive silences it.
	Lines []ir.Loc
}

// CheckSource returns the faults in the help and the messages of some packages. With whole, they are all that their module has.
func (m *Module) CheckSource(packages []Package, whole bool) []Fault {
	c := &sourceChecker{Module: m, packages: packages, names: m.Names(), whole: whole, owners: map[finding.Position][]grammar.Place{}}
	c.wanted = wanted(c.names)
	for _, p := range packages {
		if p.Offer != nil {
			for _, place := range p.Offer.Places {
				c.owners[place.At], c.owners[place.Example] = append(c.owners[place.At], place), append(c.owners[place.Example], place)
			}
		}
	}
	delete(c.owners, finding.Position{})
	c.tools = newToolbox(packages)
	faults := make([][]Fault, len(packages))
	var running sync.WaitGroup
	for i, p := range packages {
		if p.Prose != nil && len(p.Prose.Texts) > 0 {
			running.Go(func() { faults[i] = c.checkPackage(p) })
		}
	}
	running.Wait()
	return slices.Concat(faults...)
}

func (c *sourceChecker) checkPackage(p Package) []Fault {
	own := *c
	own.pkg, own.reported = p, map[finding.Position]bool{}
	for i := range p.Prose.Texts {
		own.check(&p.Prose.Texts[i])
	}
	return own.faults
}

type sourceChecker struct {
	*Module
	packages []Package
	whole    bool
	names    []string
	wanted   func(string) bool
	tools    *toolbox
	// owners has the commands by where they are declared, and by where their examples are written.
	owners map[finding.Position][]grammar.Place

	pkg      Package
	faults   []Fault
	reported map[finding.Position]bool
}

func (c *sourceChecker) report(rule *check.Rule, t *ir.Text, offset int, subject, message string) {
	at := t.At(offset)
	if position := c.pkg.Prose.Position(at); !c.reported[position] {
		c.reported[position] = true
		c.faults = append(c.faults, Fault{Lines: []ir.Loc{c.pkg.Prose.Loc(at), c.pkg.Prose.Loc(t.Use), c.pkg.Prose.Loc(t.Spans[0].At)}, Finding: finding.Finding{
			Code: rule.Code, Rule: rule.Name, Severity: rule.Severity, Message: message, Subject: subject, Position: position, Declaration: t.Declaration,
		}})
	}
}

func (c *sourceChecker) check(t *ir.Text) {
	if t.Role == ir.Message && document.HistoricalName(t.Declaration) {
		return
	}
	role, owners := t.Role, c.owners[c.pkg.Prose.Position(t.Owner)]
	if role == ir.Message { // it may reach a command through the program's own types
		quote := c.pkg.Prose.Position(t.Spans[0].At)
		quote.Column--
		if owners = c.owners[quote]; len(owners) > 0 && owners[0].Example == quote {
			role = ir.Example
		}
	}
	if role == ir.Example || c.wanted(t.Value) {
		c.checkLines(t, role, owners)
		for _, ref := range prose.Sentences(t.Value, c.begins) {
			c.checkReference(mentionUnknown, "the advice fails: ", t, ref)
		}
	}
	if c.whole {
		c.checkFlags(t)
		for _, f := range c.tools.check(t, c.pkg) {
			c.report(mentionUnknown, t, f.Offset, f.Name, f.message)
		}
	}
}

// begins reports whether a word may be the first of a command line of the module's.
func (c *sourceChecker) begins(word string) bool {
	return slices.Contains(c.names, programName(word)) || slices.Contains(grammar.Hosts, word)
}

// checkLines checks the command lines that have a line of a text to themselves.
func (c *sourceChecker) checkLines(t *ir.Text, role ir.Role, owners []grammar.Place) {
	// A string that is nothing but one command line is something that the program runs or writes to a file, and no advice.
	if role == ir.Message && shell.OneLine(strings.TrimSpace(t.Value)) && !strings.ContainsAny(t.Value[:1], " \t$") {
		return
	}
	setting, pick := prose.Loose, c.wanted
	if role == ir.Example {
		setting, pick = prose.Shown, func(line string) bool { return c.wanted(line) || strings.Contains(line, prose.Hole) }
	}
	refs := prose.Block(t.Value, setting, pick)
	faults := len(c.faults)
	for i, ref := range refs {
		if role == ir.Example {
			refs[i].Call = nameProgram(ref.Call, owners)
		}
		// A message may be one piece of a line.
		refs[i].Partial = ref.Partial || role == ir.Message
		if role != ir.Message {
			c.checkReference(exampleInvalid, "the example fails: ", t, refs[i])
		} else if !slices.Contains(c.pkg.Prose.Prefixes, ref.Words[0].Text) { // or else the package reads such lines by itself
			c.checkReference(mentionUnknown, "the advice fails: ", t, refs[i])
		}
	}
	if role == ir.Example && len(c.faults) == faults {
		c.checkSibling(t, refs, owners)
	}
}

// nameProgram fills in the program's name where an example has a variable for it, followed by the path of its own command.
func nameProgram(call shell.Call, owners []grammar.Place) shell.Call {
	for _, o := range owners {
		is := func(w shell.Word, name string) bool { return w.Text == name }
		if n := len(o.Words); call.Words[0].Text == prose.Hole && n < len(call.Words) && (n > 0 || len(o.Command.Commands) == 0) && slices.EqualFunc(call.Words[1:n+1], o.Words, is) {
			call.Words[0].Text = cmp.Or(o.Program.Name, o.Program.Binary)
		}
	}
	return call
}

// programs returns those that a call in the current package may run.
func (c *sourceChecker) programs(call shell.Call) ([]*grammar.Program, shell.Call) {
	programs, call := c.resolve(call, c.names)
	return narrow(programs, func(p *grammar.Program) bool { return slices.Contains(c.pkg.Programs, p.Path) }), call
}

func (c *sourceChecker) checkReference(rule *check.Rule, lead string, t *ir.Text, ref prose.Reference) {
	var programs []*grammar.Program
	programs, ref.Call = c.programs(ref.Call)
	if r := c.refusal(programs, ref, t.Value); r != nil {
		c.report(rule, t, r.Word.Offset, r.Name, lead+r.Message)
	}
}

// checkSibling reports examples that all run one other command beside their own, as those that were pasted do.
func (c *sourceChecker) checkSibling(t *ir.Text, refs []prose.Reference, owners []grammar.Place) {
	if len(owners) == 0 || len(owners[0].Words) == 0 || len(owners[0].Command.Commands) > 0 || strings.Contains(t.Value, prose.Hole) {
		return
	}
	// The text may be shared, or be one of several examples.
	if owners[0].ExampleLines > strings.Count(t.Value, "\n")+1 {
		return
	}
	for i := range c.pkg.Prose.Texts {
		if other := &c.pkg.Prose.Texts[i]; other != t && other.Role == ir.Example && (t.Role == ir.Example && other.Owner == t.Owner || other.Spans[0].At == t.Spans[0].At) {
			return
		}
	}
	own := owners[0]
	var sibling *grammar.Command
	var first shell.Call
	for _, ref := range refs {
		programs, call := c.programs(ref.Call)
		if !slices.Contains(programs, own.Program) {
			continue
		}
		v := own.Program.Root.Parse(call)
		n := len(v.Path)
		if n != len(own.Words)+1 || !slices.Contains(v.Path[n-2].Commands, own.Command) || sibling != nil && sibling != v.Command() ||
			slices.ContainsFunc(owners, func(o grammar.Place) bool { return o.Command == v.Command() }) ||
			slices.ContainsFunc(call.Words, func(w shell.Word) bool { return w.Text == own.Command.Name }) {
			return
		}
		if sibling == nil {
			sibling, first = v.Command(), call
		}
	}
	if sibling != nil && !own.Command.Retired {
		path := first.Words[0].Text + " " + strings.Join(own.Words, " ")
		c.report(exampleInvalid, t, first.Words[0].Offset, own.Command.Name,
			fmt.Sprintf("the only example of %q runs %q", path, strings.TrimSuffix(path, own.Command.Name)+sibling.Name))
	}
}

// checkFlags reports the flags that a text tells the program's user to pass, and that no command has.
func (c *sourceChecker) checkFlags(t *ir.Text) {
	if t.Role == ir.Message && strings.Contains(t.Value, "\n## ") { // a page of Markdown, such as a prompt, has a subject of its own
		return
	}
	for _, mention := range prose.Flags(t.Value) {
		var names []string
		known := len(c.pkg.Programs) > 0
		for _, p := range c.Programs {
			own := slices.Contains(c.pkg.Programs, p.Path)
			if p.Root == nil {
				known = known && !own
				continue
			}
			for _, command := range p.Root.All() {
				open := own && (command.MoreFlags || command.MoreInherited || command.MoreCommands)
				if known = known && !command.Has(mention.Name) && !open; !known {
					break
				}
				for _, f := range command.Flags {
					if own && !f.Hidden {
						names = append(names, f.Names[0])
					}
				}
			}
		}
		// The module may pass that flag to another program, or look for it by hand.
		if _, unseen := slices.BinarySearch(c.Unseen, mention.Name); known && !unseen && !written(c.packages, "--"+mention.Name) && !prose.Foreign(t.Value, mention, c.names) {
			slices.Sort(names)
			c.report(mentionUnknown, t, mention.Offset-len("--"), mention.Name, "the advice fails: no command has a flag --"+mention.Name+hint("--", grammar.Nearest(mention.Name, names)))
		}
	}
}

func hint(prefix, name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + prefix + name + "?"
}

// written reports whether some package has a name as a string of its own.
func written(packages []Package, name string) bool {
	return slices.ContainsFunc(packages, func(p Package) bool {
		if p.Prose == nil {
			return false
		}
		_, found := slices.BinarySearch(p.Prose.Names, name)
		return found
	})
}
