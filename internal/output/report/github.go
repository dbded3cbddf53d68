package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// writeGitHub writes the workflow commands that GitHub Actions turns into annotations.
func writeGitHub(w io.Writer, r *Report) error {
	// Printable has dealt with line ends; these are the other characters that the runner decodes.
	data := func(text string) string { return strings.ReplaceAll(Printable(text), "%", "%25") }
	separators := strings.NewReplacer(":", "%3A", ",", "%2C")
	property := func(text string) string { return separators.Replace(data(text)) }

	out := bufio.NewWriter(w)
	for _, f := range r.sorted() {
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity, property(Relative(r.Checkout, f.File)),
			f.Line, f.Column, property(f.Code+" "+f.Rule), data(f.Message))
		for _, related := range f.Related {
			fmt.Fprint(out, "%0A", data(place(r.Checkout, related.Position)+": "+related.Message))
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}
