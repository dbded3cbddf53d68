package grammar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/opvet/opvet/internal/spelling"
	"github.com/opvet/opvet/internal/text/shell"
	"github.com/opvet/opvet/model"
)

// Refusal is why a command line does not do what it says.
type Refusal struct {
	Kind Kind
	// Word is the word at fault, which is the program's name if something is missing.
	Word shell.Word
	// Name is the command, flag or value at fault.
	Name    string
	Message string
	// Near is set when the message suggests a real name.
	Near bool
}

// Kind tells refusals apart.
type Kind uint8

// The kinds of refusal. From Surplus on, they hold only of a line that is complete.
const (
	UnknownCommand Kind = iota
	UnknownFlag
	BadValue
	Conflict
	Surplus
	MissingValue
	Missing
)

func (p *parser) refuse(kind Kind, w shell.Word, name, format string, args ...any) {
	if !p.over {
		p.over, p.Refusal = true, &Refusal{Kind: kind, Word: w, Name: name, Message: fmt.Sprintf(format, args...)}
	}
}

func (p *parser) suggest(format, name string) {
	if p.Refusal != nil && name != "" {
		p.Refusal.Message, p.Refusal.Near = p.Refusal.Message+"; did you mean "+fmt.Sprintf(format, name)+"?", true
	}
}

// typed returns the current command as users type it.
func (p *parser) typed() string {
	words := []string{p.program.Text}
	for _, c := range p.Path[1:] {
		words = append(words, c.Name)
	}
	return strings.Join(words, " ")
}

func (p *parser) spell(f *Flag) string { return p.dashed(f.Names[0]) }

func (p *parser) dashed(name string) string {
	if len(name) == 1 && p.Command().Syntax.OneDash {
		return "-" + name
	}
	return "--" + name
}

func (p *parser) unknownCommand(w shell.Word) {
	c := p.Command()
	if !isName(strings.ReplaceAll(w.Text, ":", "-")) || metaword(w.Text) || w.Text == "help" && !c.Syntax.DemandsCommand {
		p.over = true
		return
	}
	p.refuse(UnknownCommand, w, w.Text, "%q has no command %q", p.typed(), w.Text)
	var names, elsewhere []string
	for _, sub := range c.Commands {
		names = append(names, sub.Name)
	}
	for words, other := range p.Path[0].All() {
		if len(words) > 0 && other.Name == w.Text {
			elsewhere = append(elsewhere, p.program.Text+" "+strings.Join(words, " "))
		}
	}
	if near := Nearest(w.Text, names); near == "" && len(elsewhere) == 1 {
		p.suggest("%q", elsewhere[0])
	} else {
		p.suggest("%q", near)
	}
}

// metaword reports whether a word stands for any command, flag or value, in text that explains the form of a command line.
func metaword(word string) bool {
	folded := spelling.Fold(word)
	for _, prefix := range []string{"my", "some", "new", "the"} {
		if rest, ok := strings.CutPrefix(folded, prefix); ok && slices.Contains(metawords, rest) {
			return true
		}
	}
	return strings.HasPrefix(folded, "your") || strings.Contains(folded, "xxx") || slices.Contains(metawords, strings.TrimSuffix(folded, "name"))
}

var metawords = strings.Fields("command commands subcommand cmd subcmd flag flags option options args foo bar baz xyz something")

// unknownFlag refuses the flag of a name, which is one letter of w if short is set.
func (p *parser) unknownFlag(w shell.Word, name string, short bool) {
	c := p.Command()
	whole, _, _ := strings.Cut(strings.TrimLeft(w.Text, "-"), "=")
	// A program that edits its arguments may let a long flag have one dash, put "--" before the words
	// that it passes on, put in the name of a default command, or move a flag up to the command that has it.
	has := func(other *Command) bool { return other.Has(name) }
	edited := c.Rewritten && (p.passesOn() || short && p.lookup(whole, false) != nil || slices.ContainsFunc(c.Commands, has) || slices.ContainsFunc(p.Path, has))
	if p.open(name) || edited || !isName(name) || strings.Contains(whole, ":") || metaword(whole) || strings.HasPrefix(w.Text, "-test.") {
		p.over = true
		return
	}
	written := w.Text[:len(w.Text)-len(strings.TrimLeft(w.Text, "-"))] + name
	var names []string
	for _, f := range p.visible() {
		if !f.Hidden {
			names = append(names, f.Names...)
		}
	}
	switch {
	case len(c.Commands) > 0 && len(p.args) > 0 && c.Min == 0 && isName(p.args[0].Text):
		p.refuse(UnknownCommand, p.args[0], p.args[0].Text, "%q has no command %q, and so no flag %s", p.typed(), p.args[0].Text, written)
	case !short:
		p.refuse(UnknownFlag, w, name, "%q has no flag %s", p.typed(), written)
		p.suggest(strings.TrimSuffix(written, name)+"%s", Nearest(name, names))
	case whole == name:
		p.refuse(UnknownFlag, w, name, "%q has no flag %s", p.typed(), written)
	default:
		p.refuse(UnknownFlag, w, whole, "%q has no flag %s, which it reads in -%s", p.typed(), written, whole)
		p.suggest("--%s", Nearest(whole, names))
	}
}

// passesOn reports whether the command may take the words from its first argument on for another program's.
func (p *parser) passesOn() bool {
	return len(p.args) > 0 && p.Command().Max == model.Unlimited && !slices.ContainsFunc(p.given, func(u use) bool { return u.word.Offset > p.args[0].Offset })
}

// Nearest returns the name that word misspells, or else the only one that it lengthens or shortens. It may be "".
func Nearest(word string, names []string) string {
	if near := spelling.Nearest(word, names); near != "" {
		return near
	}
	holds := func(long, short string) bool {
		return len(short) > 2 && (strings.HasPrefix(long, short) || strings.HasSuffix(long, "-"+short))
	}
	kin := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !holds(name, word) && !holds(word, name) })
	if kin = slices.Compact(kin); len(kin) == 1 {
		return kin[0]
	}
	return ""
}

// isName reports whether text could be the name of a command or a flag.
func isName(text string) bool {
	return text != "" && !strings.HasSuffix(text, "-") && !strings.HasSuffix(text, ".") &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
		})
}

// placeholder reports whether the reader is to put something else in the place of w.
func placeholder(w shell.Word) bool {
	return !w.Known() || w.Text == strings.ToUpper(w.Text) && w.Text != strings.ToLower(w.Text) && !unicode.IsDigit(rune(w.Text[0]))
}

// valueNames stand for a number or a duration in a synopsis.
var valueNames = strings.Fields("n x num number count int integer id value duration time seconds secs size port")

// checkValue refuses a value that f, which label names, cannot take.
func (p *parser) checkValue(f *Flag, label string, w shell.Word) {
	// YourEventID is a placeholder too.
	camel := len(w.Text) > 1 && unicode.IsUpper(rune(w.Text[0])) && strings.ContainsFunc(w.Text[1:], unicode.IsUpper)
	signs := !strings.ContainsFunc(w.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) // as are # and ???
	if placeholder(w) || camel || signs || strings.ContainsAny(w.Text, "|/[]{}") {
		return
	}
	if slices.Contains(valueNames, w.Text) || metaword(w.Text) || w.Text == f.Type || strings.Contains(spelling.Fold(w.Text), spelling.Fold(f.Names[0])) {
		return
	}
	if len(f.Choices) > 0 {
		for item := range strings.SplitSeq(w.Text, ",") {
			if !slices.ContainsFunc(f.Choices, func(choice string) bool { return strings.EqualFold(choice, item) || choice == w.Text }) {
				p.refuse(BadValue, w, item, "%s of %q takes %s, not %q", label, p.typed(), list(f.Choices, "or"), item)
				return
			}
		}
	}
	var err error
	wants := ""
	switch strings.TrimRight(f.Type, "0123456789") {
	case "int", "count":
		_, err = strconv.ParseInt(decimal(w.Text), 0, 64)
		wants = "an integer"
	case "uint":
		_, err = strconv.ParseUint(decimal(w.Text), 0, 64)
		wants = "an integer that is not negative"
	case "float":
		_, err = strconv.ParseFloat(w.Text, 64)
		wants = "a number"
	case "duration":
		_, err = time.ParseDuration(w.Text)
		wants = "a duration such as 90s or 24h"
	case "bool":
		if !slices.Contains(p.Command().Syntax.MoreBools, strings.ToLower(w.Text)) {
			_, err = strconv.ParseBool(w.Text)
		}
		wants = "true or false"
	}
	if err != nil {
		p.refuse(BadValue, w, w.Text, "%s of %q takes %s, not %q", label, p.typed(), wants, w.Text)
	}
}

// decimal drops the zeros that some libraries ignore, and others take for the mark of an octal number.
func decimal(text string) string {
	if digits := strings.TrimLeft(text, "0"); digits != "" && unicode.IsDigit(rune(digits[0])) {
		return digits
	}
	return text
}

// finish checks what takes the whole line.
func (p *parser) finish() {
	c := p.Command()
	if p.helps || c.RawArgs != model.No || c.Fallback || slices.ContainsFunc(p.given, func(u use) bool { return u.Names[0] == "help" || u.Names[0] == "version" && u.Valued == model.No }) {
		return
	}
	if c.Runs != model.Yes {
		if c.Runs == model.No && c.Syntax.DemandsCommand && len(c.Commands) > 0 && !p.vague {
			p.refuse(Missing, p.program, "command", "%q needs a command", p.typed())
		}
		return
	}
	for i, w := range p.args {
		if w.Spreads {
			break
		}
		if i < len(c.Positionals) && !p.vague && c.Min >= len(c.Positionals) {
			p.checkValue(c.Positionals[i], "<"+c.Positionals[i].Names[0]+">", w)
		}
		if len(c.Values) > 0 && !placeholder(w) && !slices.Contains(c.Values, w.Text) {
			p.refuse(BadValue, w, w.Text, "%q takes %s, not %q", p.typed(), list(c.Values, "or"), w.Text)
		}
	}
	for _, owner := range p.Path {
		for _, group := range owner.Groups {
			p.checkGroup(owner, group)
		}
	}
	if p.vague {
		return
	}
	switch n := len(p.args); {
	case c.Max != model.Unlimited && n > c.Max:
		p.refuse(Surplus, p.args[c.Max], "arguments", "%q takes %s, not %d%s", p.typed(), c.arity(), n, p.strayValue(p.args[c.Max]))
	case n < c.Min || slices.Contains(c.Except, n):
		p.refuse(Missing, p.program, "arguments", "%q takes %s, not %d", p.typed(), c.arity(), n)
	}
	for _, owner := range p.Path {
		for _, f := range owner.Flags {
			if f.Required && !c.Configured && p.counts(f) && p.use(f.Names[0]) == nil {
				p.refuse(Missing, p.program, f.Names[0], "%q requires %s", p.typed(), p.spell(f))
			}
		}
	}
}

// counts reports whether the library checks a flag of some command on the path, when the last of them runs.
func (p *parser) counts(f *Flag) bool {
	return p.Command().Syntax.ChecksPath || p.lookup(f.Names[0], false) == f
}

// strayValue explains an argument that was meant as the value of the switch before it.
func (p *parser) strayValue(w shell.Word) string {
	for _, u := range p.given {
		if u.Valued == model.No && u.word.Offset+len(u.word.Text)+1 == w.Offset && (w.Text == "true" || w.Text == "false") {
			return fmt.Sprintf("; write %s=%s", p.spell(u.Flag), w.Text)
		}
	}
	return ""
}

func (p *parser) use(name string) *use {
	if i := slices.IndexFunc(p.given, func(u use) bool { return u.Names[0] == name }); i >= 0 {
		return &p.given[i]
	}
	return nil
}

func (p *parser) checkGroup(owner *Command, group Group) {
	var given, absent []string
	last, complete := p.program, !p.vague && !p.Command().Configured
	for _, name := range group.Flags {
		f := p.lookup(name, false)
		if i := slices.IndexFunc(owner.Flags, func(f *Flag) bool { return f.Names[0] == name }); i >= 0 {
			f = owner.Flags[i]
		}
		if owner != p.Command() && (f == nil || !p.counts(f)) {
			return
		}
		if u := p.use(name); u != nil {
			given, last = append(given, p.dashed(name)), u.word
			continue
		}
		if f != nil && f.HasDefault && owner.Syntax.DefaultsCount {
			given = append(given, p.dashed(name)+" (by its default)")
			continue
		}
		absent, complete = append(absent, p.dashed(name)), complete && f != nil && !f.Preset
	}
	switch {
	case group.Rule == model.Exclusive && len(given) > 1:
		p.refuse(Conflict, last, group.Flags[0], "%q takes only one of %s", p.typed(), list(given, "and"))
	case group.Rule == model.Together && complete && len(given) > 0 && len(absent) > 0:
		p.refuse(Missing, last, group.Flags[0], "%q takes %s only with %s", p.typed(), list(given, "and"), list(absent, "and"))
	case group.Rule == model.OneRequired && complete && len(given) == 0:
		p.refuse(Missing, last, group.Flags[0], "%q requires %s", p.typed(), list(absent, "or"))
	}
}

func (c *Command) arity() string { return Arity(c.Min, c.Max, c.Except) }

// Arity says in words how many arguments a command takes.
func Arity(least, most int, except []int) string {
	text := strconv.Itoa(least)
	switch {
	case most == 0:
		return "no arguments"
	case most == model.Unlimited:
		text, most = "at least "+text, least
	case least == 0:
		text = "at most " + strconv.Itoa(most)
	case least < most:
		text += " to " + strconv.Itoa(most)
	}
	if text += " argument"; most != 1 {
		text += "s"
	}
	if len(except) > 0 {
		text += " except " + strings.Trim(fmt.Sprint(except), "[]")
	}
	return text
}

func list(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return words[0]
}
