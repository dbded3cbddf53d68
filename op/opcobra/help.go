package opcobra

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/opschema"
	"github.com/opvet/opvet/op"
)

// longHelp adds what cobra's template has no place for: the positionals and the domain errors.
func longHelp(description string, c *binding.Command, errs []*op.Error) string {
	var arguments, failures [][2]string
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
	notes := make([]string, 0, 8)
	if o.Required && !o.Positional && !o.HasFields {
		notes = append(notes, "required")
	}
	switch {
	case o.HasFields:
		notes = append(notes, "all the --"+o.Name+".* at once")
	case o.Pairs && (o.Positional || strings.Contains(o.Description, "`")):
		notes = append(notes, "key=value, or JSON")
	case o.Pairs: // pflag takes the words in backquotes for the name of the value
		notes = append(notes, "`key=value`, or JSON")
	case o.Type == "time" && !o.Parse:
		notes = append(notes, "a date, or a time in RFC 3339")
	}
	if words := choices(o); len(words) > 0 {
		notes = append(notes, "one of: "+strings.Join(words, ", "))
	}
	switch {
	case o.Split != "":
		notes = append(notes, "separated by "+strconv.Quote(o.Split))
	case (o.Repeated || o.Pairs) && !o.Positional:
		notes = append(notes, "repeatable")
	}
	if len(o.Aliases) > 0 {
		notes = append(notes, "also --"+strings.Join(o.Aliases, ", --"))
	}
	if o.Env != "" {
		notes = append(notes, "or $"+o.Env)
	}
	if o.Fallback != nil && !o.Parse { // the value after Parse is not what a user would type
		notes = append(notes, "default "+text(o.Fallback, o.Type != "duration"))
	}
	switch {
	case len(notes) == 0:
		return o.Description
	case o.Description == "":
		return "(" + strings.Join(notes, "; ") + ")"
	}
	return o.Description + " (" + strings.Join(notes, "; ") + ")"
}

// text writes a JSON value, with or without the quotes of a string.
func text(value any, quoted bool) string {
	switch v := value.(type) {
	case string:
		if quoted {
			return strconv.Quote(v)
		}
		return v
	case json.Number:
		return string(v)
	}
	return string(opschema.Marshal(value))
}

// choices are the words that an option takes, when they are known.
func choices(o *binding.Option) []string {
	if o.Parse {
		return nil
	}
	words := make([]string, len(o.Choices))
	for i, choice := range o.Choices {
		words[i] = text(choice, false)
	}
	return words
}
