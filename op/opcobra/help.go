package opcobra

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/shape"
	"github.com/opvet/opvet/op"
)

var automaticHelp = map[string]string{
	"json":   "Print the result as JSON",
	"ndjson": "Print progress and the result as JSON, one event on each line",
	"yes":    "Do not ask for confirmation",
}

func useLine(c *binding.Command) string {
	use := []string{c.Path[len(c.Path)-1], "[flags]"}
	for _, o := range c.Positionals {
		word := o.String()
		if o.Repeated {
			use = append(use, "[--]")
			word += "..."
		}
		if !o.Required {
			word = "[" + word + "]"
		}
		use = append(use, word)
	}
	return strings.Join(use, " ")
}

// longHelp adds what cobra's template has no place for: the positionals and the domain errors.
func longHelp(description string, c *binding.Command, errs []*op.Error) string {
	var arguments, failures [][2]string
	for _, o := range c.Positionals {
		if help := optionHelp(o); help != "" {
			arguments = append(arguments, [2]string{o.String(), help})
		}
	}
	for _, e := range errs {
		failures = append(failures, [2]string{e.Code, e.Message + " (exit status " + strconv.Itoa(failing(e.Exit)) + ")"})
	}
	return strings.TrimSpace(description + section("Arguments", arguments) + section("Errors", failures))
}

func section(title string, rows [][2]string) string {
	if len(rows) == 0 {
		return ""
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row[0]))
	}
	var b strings.Builder
	b.WriteString("\n\n" + title + ":")
	for _, row := range rows {
		b.WriteString("\n  " + row[0] + strings.Repeat(" ", width-len(row[0])+3) + row[1])
	}
	return b.String()
}

func optionHelp(o *binding.Option) string {
	notes := make([]string, 0, 6)
	if o.Required && !o.Positional {
		notes = append(notes, "required")
	}
	if words := choices(o); len(words) > 0 {
		notes = append(notes, "one of: "+strings.Join(words, ", "))
	}
	switch {
	case o.Split != "":
		notes = append(notes, "separated by "+strconv.Quote(o.Split))
	case o.Repeated && !o.Positional:
		notes = append(notes, "repeatable")
	}
	if len(o.Aliases) > 0 {
		notes = append(notes, "also --"+strings.Join(o.Aliases, ", --"))
	}
	if value := o.Fallback(); value != nil && !o.Parse { // the value after Parse is not what a user would type
		notes = append(notes, "default "+text(value, strconv.Quote))
	}
	if len(notes) == 0 {
		return o.Description
	}
	return strings.TrimSpace(o.Description + " (" + strings.Join(notes, "; ") + ")")
}

// text writes a JSON value, passing a string through quote.
func text(value any, quote func(string) string) string {
	switch v := value.(type) {
	case string:
		return quote(v)
	case json.Number:
		return string(v)
	}
	return shape.Text(value)
}

// choices are the words that an option takes, when they are known.
func choices(o *binding.Option) []string {
	if o.Parse {
		return nil
	}
	words := make([]string, len(o.Choices))
	for i, choice := range o.Choices {
		words[i] = text(choice, func(s string) string { return s })
	}
	return words
}

func completions(o *binding.Option, typed string) ([]string, cobra.ShellCompDirective) {
	words := choices(o)
	switch {
	case len(words) > 0:
	case o.Type == "string":
		return nil, cobra.ShellCompDirectiveDefault // it may well be a file's name
	case o.Type == "boolean" && !o.Parse:
		words = []string{"true", "false"}
	}
	var earlier []string
	prefix := ""
	if i := strings.LastIndex(typed, o.Split); o.Split != "" && i >= 0 {
		earlier, prefix = strings.Split(typed[:i], o.Split), typed[:i+len(o.Split)]
	}
	var matches []string
	for _, word := range words {
		if strings.HasPrefix(prefix+word, typed) && !slices.Contains(earlier, word) {
			matches = append(matches, prefix+word)
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp
}

// complete offers words for the next positional.
func (l *line) complete(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	l.reset() // cobra's own probing parse has left a "--" behind
	words, err := l.positionals(args)
	next := len(words)
	if l.variadic() {
		next = min(next, len(l.bound.Positionals)-1)
	}
	if err != nil || next >= len(l.bound.Positionals) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completions(l.bound.Positionals[next], typed)
}
