// Package changes prints the changes between two versions of a contract.
package changes

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/manifest/diff"
	"github.com/opvet/opvet/internal/output/report"
)

// Report is the outcome of comparing one or more programs.
type Report struct {
	Changes []diff.Change
	// Uncovered says, in sentences, what neither version shows, so that no change to it can be seen.
	Uncovered []string
	// Tokens returns what the tools of each server cost. It loads a tokenizer, so it is called only if needed.
	Tokens func() []Cost
}

// Cost is how many tokens the tools of a program take in a model's context.
type Cost struct {
	Program       string
	Before, After int
}

// Formats are the ways to print a report, by name.
var Formats = map[string]func(Report) string{"text": text, "json": asJSON, "markdown": markdown}

const accepted = "accepted"

// status is a change's verdict, unless it has been accepted.
func status(c diff.Change) string {
	if c.Accepted != "" {
		return accepted
	}
	return c.Verdict.String()
}

// Summary counts the changes by verdict.
func (r Report) Summary() string {
	if len(r.Changes) == 0 {
		return "no changes"
	}
	counts := map[string]int{}
	for _, c := range r.Changes {
		counts[status(c)]++
	}
	summary := fmt.Sprintf("%d breaking, %d cannot tell, %d compatible", counts[diff.Breaking.String()], counts[diff.CannotTell.String()], counts[diff.Compatible.String()])
	if counts[accepted] > 0 {
		summary += fmt.Sprintf(", %d accepted", counts[accepted])
	}
	return summary
}

func message(c diff.Change) string {
	if c.Example != nil {
		return fmt.Sprintf("%s; one value that breaks is %s", c.Message, c.Example)
	}
	return c.Message
}

func text(r Report) string {
	var b strings.Builder
	for _, c := range r.Changes {
		line := strings.TrimSpace(c.Subject+" "+c.Where) + ": " + message(c)
		if c.Program != "" {
			line = c.Program + ": " + line
		}
		if c.Accepted != "" {
			line += " (" + c.Accepted + ")"
		}
		fmt.Fprintln(&b, report.Printable(status(c)+": "+line))
	}
	return b.String()
}

func asJSON(r Report) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	_ = e.Encode(append([]diff.Change{}, r.Changes...)) // strings always encode, and a Builder never fails
	return b.String()
}
