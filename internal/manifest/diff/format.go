package diff

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/output/report"
)

// Formats are the ways to print changes, by name.
var Formats = map[string]func([]Change) string{"text": text, "json": asJSON, "markdown": markdown}

// Summary counts changes by verdict.
func Summary(changes []Change) string {
	if len(changes) == 0 {
		return "no changes"
	}
	var counts [Breaking + 1]int
	for _, c := range changes {
		counts[c.Verdict]++
	}
	return fmt.Sprintf("%d breaking, %d cannot tell, %d compatible", counts[Breaking], counts[CannotTell], counts[Compatible])
}

func text(changes []Change) string {
	var b strings.Builder
	for _, c := range changes {
		fmt.Fprintln(&b, report.Printable(fmt.Sprintf("%s: %s: %s", c.Verdict, strings.TrimSpace(c.Subject+" "+c.Where), c.Message)))
	}
	return b.String()
}

func asJSON(changes []Change) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	_ = e.Encode(append([]Change{}, changes...)) // strings always encode, and a Builder never fails
	return b.String()
}

// maxComment keeps the Markdown within the 65,536 characters of a pull request comment.
const maxComment = 60_000

func markdown(changes []Change) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Contract changes: %s\n", Summary(changes))
	if len(changes) > 0 {
		b.WriteString("\n| Verdict | What | Where | Change |\n|---|---|---|---|\n")
	}
	for i, c := range changes {
		verdict := c.Verdict.String()
		if c.Verdict == Breaking {
			verdict = "**breaking**"
		}
		row := fmt.Sprintf("| %s | %s | %s | %s |\n", verdict, code(c.Subject), code(c.Where), code(c.Message))
		if b.Len()+len(row) > maxComment {
			fmt.Fprintf(&b, "\n%d more are not shown.\n", len(changes)-i)
			break
		}
		b.WriteString(row)
	}
	return b.String()
}

// code makes a table cell of a code span, in which no name turns into a link, a mention or HTML.
func code(s string) string {
	if s == "" {
		return ""
	}
	s = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(report.Printable(s))
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + s + fence
}
