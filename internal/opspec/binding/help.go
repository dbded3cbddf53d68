package binding

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/opvet/opvet/internal/opspec/opschema"
)

// The functions of this file give the texts of a projection's command that the linter reads too.

// Describe returns the first description that is not empty, and its first line.
func Describe(descriptions ...string) (description, summary string) {
	description = strings.TrimSpace(cmp.Or(descriptions...))
	summary, _, _ = strings.Cut(description, "\n")
	return description, summary
}

// UseLine returns the command's name and its positionals, as cobra's Use.
func (c *Command) UseLine() string {
	use := append(make([]string, 0, 8), c.Path[len(c.Path)-1], "[flags]")
	for _, o := range c.Positionals {
		word := o.String()
		if o.Repeated {
			use = append(use, "[--]")
			word += "..."
		}
		if !o.MustBeTyped() {
			word = "[" + word + "]"
		}
		use = append(use, word)
	}
	return strings.Join(use, " ")
}

// Example indents and joins a projection's examples, as cobra's Example.
func Example(examples []string) string {
	if len(examples) == 0 {
		return ""
	}
	return "  " + strings.ReplaceAll(strings.Join(examples, "\n"), "\n", "\n  ")
}

// FileUsage is the help of the flag that [Option.FileFlag] names.
func (o *Option) FileUsage() string {
	return "Read " + o.String() + " from this `file`, or with - from standard input"
}

// AutomaticUsage is the help of one of [Command.Automatic].
func AutomaticUsage(name string) string {
	switch name {
	case "json":
		return "Print the result as JSON"
	case "ndjson":
		return "Print progress and the result as JSON, one event on each line"
	}
	return "Do not ask for confirmation"
}

// Word writes a JSON value as a user types it: a string as it stands, and all else as JSON.
func Word(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	}
	return string(opschema.Marshal(value))
}
