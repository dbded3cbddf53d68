package opcobra

import (
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op"
)

// longHelp adds what cobra's template has no place for: the positionals and the domain errors.
func longHelp(description string, c *binding.Command, errs []*op.Error) string {
	arguments, failures := make([][2]string, 0, 4), make([][2]string, 0, 4)
	for _, o := range c.Positionals {
		if help := optionHelp(o); help != "" {
			arguments = append(arguments, [2]string{o.String(), help})
		}
	}
	for _, e := range errs {
		if e != nil {
			failures = append(failures, [2]string{e.Code, e.Message + " (exit status " + strconv.Itoa(failing(e.Exit)) + ")"})
		}
	}
	if len(arguments)+len(failures) == 0 {
		return description
	}
	help := append(make([]byte, 0, 512), description...)
	return strings.TrimSpace(string(appendSection(appendSection(help, "Arguments", arguments), "Errors", failures)))
}

func appendSection(help []byte, title string, rows [][2]string) []byte {
	if len(rows) == 0 {
		return help
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row[0]))
	}
	help = appendAll(help, "\n\n", title, ":")
	for _, row := range rows {
		help = appendAll(help, "\n  ", row[0], strings.Repeat(" ", width-len(row[0])+3), row[1])
	}
	return help
}

func appendAll(buf []byte, texts ...string) []byte {
	for _, text := range texts {
		buf = append(buf, text...)
	}
	return buf
}

// optionHelp is an option's description, followed by notes in parentheses.
// It runs for every option at every start of a program, so it builds its text in one buffer.
func optionHelp(o *binding.Option) string {
	notes := make([]byte, 0, 256) // each starts with "; "
	if o.Required && !o.Positional && !o.HasFields {
		notes = append(notes, "; required"...)
	}
	switch {
	case o.HasFields:
		notes = appendAll(notes, "; all the --", o.Name, ".* at once")
	case o.Pairs && (o.Positional || strings.Contains(o.Description, "`")):
		notes = append(notes, "; key=value, or JSON"...)
	case o.Pairs: // pflag takes the words in backquotes for the name of the value
		notes = append(notes, "; `key=value`, or JSON"...)
	case o.Type == "time" && !o.Parse:
		notes = append(notes, "; a date, or a time in RFC 3339"...)
	}
	separator := "; one of: "
	for _, choice := range choices(o) {
		notes, separator = appendAll(notes, separator, binding.Word(choice)), ", "
	}
	switch {
	case o.Split != "":
		notes = strconv.AppendQuote(append(notes, "; separated by "...), o.Split)
	case o.Repeats() && !o.Positional:
		notes = append(notes, "; repeatable"...)
	}
	if len(o.Aliases) > 0 {
		notes = appendAll(notes, "; also --", strings.Join(o.Aliases, ", --"))
	}
	if o.Env != "" {
		notes = appendAll(notes, "; or $", o.Env)
	}
	if o.Fallback != nil && !o.Parse { // the value after Parse is not what a user would type
		word := binding.Word(o.Fallback)
		if _, isText := o.Fallback.(string); isText && o.Type != "duration" {
			word = strconv.Quote(word)
		}
		notes = appendAll(notes, "; default ", word)
	}
	switch {
	case len(notes) == 0:
		return o.Description
	case o.Description == "":
		return "(" + string(notes[2:]) + ")"
	}
	return o.Description + " (" + string(notes[2:]) + ")"
}

// choices are the values that an option's words can have, when they are known. Parse takes other words than its values.
func choices(o *binding.Option) []any {
	if o.Parse {
		return nil
	}
	return o.Choices
}
