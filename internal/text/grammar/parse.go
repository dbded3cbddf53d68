package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/internal/text/shell"
	"github.com/opvet/opvet/model"
)

// Verdict is what a program makes of a command line.
type Verdict struct {
	// Path is the commands that the line leads through, from the root on.
	Path []*Command
	// Bare is set when the line has nothing but the names of those commands.
	Bare bool
	// Refusal is nil unless the program is proven to refuse the line.
	Refusal *Refusal
}

// Command is the last command of the path.
func (v *Verdict) Command() *Command { return v.Path[len(v.Path)-1] }

// Parse reads a call as the command's library would. The first word is the program's name.
func (c *Command) Parse(call shell.Call) Verdict {
	p := &parser{Verdict: Verdict{Path: []*Command{c}}, program: call.Words[0], vague: call.Partial}
	words, sketch := call.Words[1:], []shell.Word(nil)
	if i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Notation }); i >= 0 {
		words, sketch, p.vague = words[:i], words[i:], true
	}
	if c.Syntax.FindsFirst && !c.Traverses {
		words = p.find(words)
	}
	p.read(words)
	p.skim(sketch)
	if p.Bare = len(call.Words) == len(p.Path); !p.over {
		p.finish()
	}
	return p.Verdict
}

type parser struct {
	Verdict
	program shell.Word
	given   []use
	args    []shell.Word
	found   bool // the path is complete
	over    bool // the line is refused, or no more can be said of it
	vague   bool // it may have more flags or arguments than are written, or fewer
	helps   bool // one of the library's own flags keeps the command from running
	dashes  bool // flags have ended
	parted  int  // how many arguments came before the last flag
}

// A use is a flag on a command line.
type use struct {
	*Flag
	word shell.Word
}

// isNamedBy reports whether a word may give the flag.
func (f *Flag) isNamedBy(w shell.Word) bool {
	if name, long := strings.CutPrefix(w.Text, "--"); long {
		name, _, _ = strings.Cut(name, "=")
		return slices.Contains(f.Names, name)
	}
	return strings.HasPrefix(w.Text, "-") && strings.ContainsAny(w.Text, strings.Join(f.Letters, ""))
}

// find follows the names of commands past all flags, as cobra does, and returns the other words.
func (p *parser) find(words []shell.Word) []shell.Word {
	p.found = true
	for i := 0; i < len(words) && words[i].Text != "--"; i++ {
		switch text := words[i].Text; {
		case text == "":
		case text[0] != '-':
			if !p.descend(words[i]) {
				return words
			}
			words, i = slices.Delete(slices.Clone(words), i, i+1), -1
		case !strings.Contains(text, "=") && (len(text) == 2 || strings.HasPrefix(text, "--")):
			f := p.lookup(strings.TrimLeft(text, "-"), len(text) == 2)
			if c := p.Command(); (len(c.Commands) > 0 || c.MoreCommands) && (f == nil && (p.open(text) || p.builtin(strings.TrimLeft(text, "-"))) || f != nil && f.Valued == model.Unsure) {
				p.over = true // the next word may be a value or a command
				return nil
			}
			if f == nil || f.Valued != model.No {
				i++
			}
		}
	}
	// The flags may be those of a command whose name is left to the reader.
	p.over = p.over || p.vague && len(p.Command().Commands) > 0
	return words
}

// descend goes to the subcommand that a word names, and reports whether there is one.
func (p *parser) descend(w shell.Word) bool {
	c := p.Command()
	if p.found && p.over {
		return false
	}
	var matches []*Command
	unsure := c.MoreCommands || c.Fallback || len(c.Commands) > 0 && (placeholder(w) || len(c.Positionals) > 0) ||
		slices.Contains(c.Syntax.Commands, w.Text) || len(p.Path) == 1 && slices.Contains(c.Syntax.RootCommands, w.Text)
	for _, sub := range c.Commands {
		if sub.answersTo(func(name string) bool { return name == w.Text || c.FoldsCase && strings.EqualFold(name, w.Text) }) {
			matches = append(matches, sub)
		}
		// A name in angle brackets is an argument with commands of its own.
		unsure = unsure || strings.HasPrefix(sub.Name, "<") ||
			c.Abbreviates && sub.answersTo(func(name string) bool { return strings.HasPrefix(name, w.Text) })
	}
	if len(matches) == 1 {
		p.Path = append(p.Path, matches[0])
		return true
	}
	// A program that edits its arguments may well expand an alias, or put in a default command.
	p.over = unsure || len(matches) > 1 || len(p.Path) == 1 && len(c.Commands) > 0 && c.Rewritten
	return false
}

// answersTo reports whether the command's name, or an alias, passes a test.
func (c *Command) answersTo(test func(string) bool) bool {
	return test(c.Name) || slices.ContainsFunc(c.Aliases, test)
}

// onlyCommands reports whether the first argument of c has to be one of its commands.
func (c *Command) onlyCommands() bool {
	return len(c.Commands) > 0 && (c.Runs == model.No || c.Max == 0 || c.IgnoresArgs && c.Min == 0 && len(c.Values) == 0)
}

func (p *parser) read(words []shell.Word) {
	for len(words) > 0 && !p.over {
		c, w := p.Command(), words[0]
		words = words[1:]
		switch {
		case c.RawArgs != model.No && (p.found || len(c.Commands) == 0):
			p.over = true
		case w.Text == "--" && !p.dashes:
			p.dashes, p.found, p.parted = true, p.found || c.Syntax.FindsFirst, len(p.args)
		case len(w.Text) < 2 || w.Text[0] != '-' || p.dashes:
			if p.argument(w); p.Command() != c && c.Syntax.Reorders && p.Command().FlagsFirst == model.No {
				words = p.reorder(words)
			}
		case c.RawArgs != model.No:
			p.over = true
		case c.Syntax.Numbers && w.Text[1] != '-' && !unicode.IsLetter(rune(w.Text[1])):
			p.dashes = true
			p.argument(w)
		default:
			p.found = p.found || c.Syntax.CommandsFirst && len(p.Path) > 1
			p.parted = len(p.args)
			words = p.flag(w, words)
		}
	}
}

// reorder moves the flags that the current command has to the front, each with the word after it, as urfave/cli v1 does.
func (p *parser) reorder(words []shell.Word) []shell.Word {
	var front, rest []shell.Word
	mayBeValue := false
	for i, w := range words {
		name, _, hasValue := strings.Cut(strings.TrimLeft(w.Text, "-"), "=")
		switch known := strings.HasPrefix(w.Text, "-") && (p.lookup(name, false) != nil || p.builtin(name)); {
		case known || mayBeValue:
			front, mayBeValue = append(front, w), known && !hasValue
		case w.Text == "--":
			return slices.Concat(front, words[i:i+1], rest, words[i+1:])
		default:
			rest = append(rest, w)
		}
	}
	return append(front, rest...)
}

func (p *parser) argument(w shell.Word) {
	if !p.found && p.descend(w) {
		p.dashes = false
		return
	}
	c := p.Command()
	if p.found = true; p.over {
		return
	}
	if len(p.args) == 0 && c.onlyCommands() && !p.dashes && w.Text != "" {
		p.unknownCommand(w)
		return
	}
	if c.Syntax.Contiguous && c.Max == model.Unlimited && len(c.Positionals) > 0 && p.parted >= len(c.Positionals) && !p.vague && !w.Spreads {
		p.refuse(Surplus, w, "arguments", "%q takes the words of <%s> only in one run, without a flag among them", p.typed(), c.Positionals[len(c.Positionals)-1].Names[0])
		return
	}
	p.args, p.vague = append(p.args, w), p.vague || w.Spreads || placeholder(w) && (strings.HasSuffix(w.Text, "S") || strings.Contains(w.Text, "OPT"))
	p.dashes = p.dashes || c.FlagsFirst == model.Yes || c.Syntax.Reorders
	p.over = c.FlagsFirst == model.Unsure
}

// flag reads a word that begins with a dash, and returns the words that it leaves.
func (p *parser) flag(w shell.Word, rest []shell.Word) []shell.Word {
	c := p.Command()
	long := strings.HasPrefix(w.Text, "--")
	name, value, hasValue := strings.Cut(strings.TrimPrefix(w.Text[1:], "-"), "=")
	if long || c.Syntax.OneDash {
		f := p.lookup(name, false)
		switch {
		case f != nil:
			return p.value(use{f, w}, value, hasValue, rest)
		case p.builtin(name):
			p.helps = true
			return rest
		case long || !c.Clusters && !c.Syntax.Clusters:
			p.unknownFlag(w, name, false)
			return nil
		}
	}
	for letters := w.Text[1:]; letters != "" && !p.over; {
		_, size := utf8.DecodeRuneInString(letters)
		letter := letters[:size]
		letters = letters[size:]
		switch f := p.lookup(letter, true); {
		case f == nil && p.builtin(letter):
			p.helps = true
		case f == nil:
			p.unknownFlag(w, letter, true)
		case f.Valued == model.Unsure && letters != "":
			p.over = true
		case f.Valued != model.No || letters == "" || letters[0] == '=':
			return p.value(use{f, w}, strings.TrimPrefix(letters, "="), letters != "", rest)
		default:
			p.give(use{f, w})
		}
	}
	return rest
}

// value gives a flag its value, from its own word or the next, and returns the words that it leaves.
func (p *parser) value(u use, value string, hasValue bool, rest []shell.Word) []shell.Word {
	c := p.Command()
	p.give(u)
	dashed := len(rest) > 0 && len(rest[0].Text) > 1 && rest[0].Text[0] == '-'
	if c.Syntax.ChecksLast && len(u.Choices) > 0 && slices.ContainsFunc(rest, u.isNamedBy) {
		u.Flag = &Flag{Names: u.Names, Valued: u.Valued, Type: u.Type}
	}
	switch {
	case hasValue && c.Syntax.BareBools && u.Type == "bool":
		p.refuse(BadValue, u.word, u.Names[0], "%s of %q takes no value", p.spell(u.Flag), p.typed())
	case hasValue && c.Syntax.Spills && u.Type == "bool":
		return append([]shell.Word{{Text: value, Offset: u.word.Offset}}, rest...)
	case hasValue:
		w := u.word
		w.Text = value
		p.checkValue(u.Flag, p.spell(u.Flag), w)
	case u.Valued == model.No, u.Valued == model.Unsure && len(rest) == 0:
	case u.Valued == model.Unsure:
		if p.vague, p.over = true, !p.found && len(c.Commands) > 0; !dashed {
			p.checkValue(u.Flag, p.spell(u.Flag), rest[0])
			return rest[1:]
		}
	case len(rest) == 0 || dashed && c.Syntax.NoDashValues && (rest[0].Text[1] == '-' || unicode.IsLetter(rune(rest[0].Text[1]))):
		if explained := c.Explains && len(p.Path) > 1; !p.vague && !explained {
			p.refuse(MissingValue, u.word, u.Names[0], "%s of %q needs a value", p.spell(u.Flag), p.typed())
		}
	default:
		p.checkValue(u.Flag, p.spell(u.Flag), rest[0])
		p.vague = p.vague || rest[0].Spreads && dashed
		return rest[1:]
	}
	return rest
}

func (p *parser) give(u use) {
	syntax := p.Command().Syntax
	spelling := func(u use) string {
		name, _, _ := strings.Cut(strings.TrimLeft(u.word.Text, "-"), "=")
		return name
	}
	switch i := slices.IndexFunc(p.given, func(earlier use) bool { return earlier.Flag == u.Flag }); {
	case i < 0:
	case syntax.Once && u.Type != "" && !model.Repeats(u.Type):
		p.refuse(Conflict, u.word, u.Names[0], "%q takes %s only once", p.typed(), p.spell(u.Flag))
	case syntax.OneSpelling && !p.Command().Clusters && spelling(p.given[i]) != spelling(u):
		p.refuse(Conflict, u.word, u.Names[0], "%q takes %s under only one of its names", p.typed(), p.spell(u.Flag))
	}
	p.given = append(p.given, u)
}

// skim looks in the rest of a synopsis for long flags that the command lacks.
func (p *parser) skim(sketch []shell.Word) {
	if c := p.Command(); p.dashes || len(c.Commands) > 0 || c.MoreCommands || c.FlagsFirst != model.No || c.RawArgs != model.No {
		return
	}
	for _, w := range sketch {
		text, long := strings.CutPrefix(w.Text, "--")
		name, _, _ := strings.Cut(text, "=")
		if p.over || long && name == "" {
			return
		}
		if long && isName(name) && p.lookup(name, false) == nil && !p.builtin(name) {
			p.unknownFlag(w, name, false)
		}
	}
}

// visible returns the flags that the current command accepts, its own first.
func (p *parser) visible() []*Flag {
	flags := slices.Clip(p.Command().Flags)
	for _, above := range slices.Backward(p.Path[:len(p.Path)-1]) {
		for _, f := range above.Flags {
			if f.Inherited {
				flags = append(flags, f)
			}
		}
	}
	return flags
}

func (p *parser) lookup(name string, short bool) *Flag {
	syntax := p.Command().Syntax
	for i, c := range slices.Backward(p.Path) {
		for _, f := range c.Flags {
			if !f.Inherited && i < len(p.Path)-1 {
				continue
			}
			if (short || syntax.OneDash) && slices.Contains(f.Letters, name) || !short && slices.Contains(f.Names, name) {
				return f
			}
			if !short && p.Command().Normalised && fold(name) == fold(f.Names[0]) {
				return f
			}
			if opposite, ok := strings.CutPrefix(name, "no-"); ok && syntax.Negates && f.Valued != model.Yes && slices.Contains(f.Names, opposite) {
				return f
			}
		}
	}
	return nil
}

// fold returns a name without what a normalising function commonly changes.
func fold(name string) string { return spelling.Fold(strings.ReplaceAll(name, ".", "")) }

func (p *parser) builtin(name string) bool { return slices.Contains(p.Command().Syntax.Flags, name) }

// open reports whether the current command may accept a name that none of its flags is known to have.
func (p *parser) open(name string) bool {
	c := p.Command()
	return c.MoreFlags || c.Fallback || slices.ContainsFunc(c.Renames, func(part string) bool { return strings.Contains(fold(name), part) }) ||
		slices.ContainsFunc(p.Path, func(c *Command) bool { return c.MoreInherited })
}
