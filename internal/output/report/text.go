package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/opvet/opvet/internal/finding"
)

// The parameters of ANSI's "select graphic rendition".
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	yellow = "1;33"
)

func writeText(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.sorted() {
		color := red
		if f.Severity == finding.Warning {
			color = yellow
		}
		fmt.Fprintf(out, "%s %s %s\n", r.paint(bold, Printable(place(r.Dir, f.Position))+":"), r.paint(color, f.Code), Printable(f.Message))
		if !r.Excerpts {
			continue
		}
		r.excerpt(out, f.Position, color)
		for _, related := range f.Related {
			fmt.Fprintf(out, "  %s\n", r.paint(faint, Printable(place(r.Dir, related.Position)+": "+related.Message)))
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

// excerpt shows p's line, with a caret under p.
func (r *Report) excerpt(w io.Writer, p finding.Position, color string) {
	display := func(text string) string {
		return Printable(strings.ReplaceAll(strings.TrimLeft(text, "\ufeff \t"), "\t", " "))
	}
	line := display(r.line(p))
	before, ok := r.before(p)
	if !ok || line == "" {
		return
	}
	fmt.Fprintf(w, "%s %s\n", r.paint(faint, fmt.Sprintf("%6d |", p.Line)), line)
	fmt.Fprintf(w, "%s %*s%s\n", r.paint(faint, "       |"), len([]rune(display(before))), "", r.paint(color, "^"))
}

func (r *Report) paint(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func place(dir string, p finding.Position) string {
	return fmt.Sprintf("%s:%d:%d", Relative(dir, p.File), p.Line, p.Column)
}

// Printable escapes whatever in text could end a line, steer a terminal or reorder what it shows.
func Printable(text string) string {
	var b strings.Builder
	for _, c := range text {
		if c == '\t' || unicode.IsGraphic(c) {
			b.WriteRune(c)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return b.String()
}
