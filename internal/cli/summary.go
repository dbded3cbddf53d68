package cli

import (
	"fmt"
	"io"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/output/report"
)

// A summary is what a run says on stderr, in every format. It tells a clean run from one that saw nothing.
type summary struct {
	Counts  string
	Modules []driver.Module // without Current
	Nested  []driver.Folder
}

func summarise(r *driver.Report) summary {
	s := summary{Counts: r.Summary, Nested: r.Nested}
	for _, m := range r.Modules {
		m.Current = nil
		s.Modules = append(s.Modules, m)
	}
	return s
}

// print names files from dir.
func (s summary) print(w io.Writer, dir string) {
	line, hidden := s.Counts, 0
	for _, m := range s.Modules {
		printStale(w, dir, m)
		hidden += m.Hidden
	}
	if hidden > 0 {
		line += fmt.Sprintf("; %s in the baseline", count(hidden, "finding"))
	}
	if len(s.Nested) > 0 {
		var names []string
		for _, module := range s.Nested {
			names = append(names, report.Relative(dir, module.Dir))
		}
		line += fmt.Sprintf("; not analysed: the programs of %s (%s)", count(len(names), "nested module"), driver.Abridge(names))
	}
	fmt.Fprintln(w, report.Printable(line))
}
