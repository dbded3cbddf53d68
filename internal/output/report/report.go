// Package report writes findings in each output format. A new format is one function and one entry in formats.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

// A Format writes a report.
type Format func(io.Writer, *Report) error

var formats = map[string]Format{
	"text":   writeText,
	"json":   writeJSON,
	"sarif":  writeSARIF,
	"github": writeGitHub,
}

// Names returns the names of the formats, sorted.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Lookup returns the format of that name.
func Lookup(name string) (Format, error) {
	if f, ok := formats[name]; ok {
		return f, nil
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Names(), ", "))
}

// Report is a run's findings and what the formats need to present them.
type Report struct {
	Findings []finding.Finding // with absolute files, in any order
	Rules    []rule.Info
	Version  string // opvet's
	// Incomplete, if not nil, says why some of the requested code was not analysed.
	Incomplete error

	// Dir is the folder that text and json name files from.
	Dir string
	// Checkout is the folder that the formats for code hosts name files from.
	Checkout string
	// Excerpts and Color are for terminals.
	Excerpts, Color bool

	lines map[string][]string // by file
}

func (r *Report) sorted() []finding.Finding {
	return slices.SortedFunc(slices.Values(r.Findings), finding.Compare)
}

// line returns the source line at p without its ending, or "" if it cannot be read.
func (r *Report) line(p finding.Position) string {
	lines, ok := r.lines[p.File]
	if !ok {
		data, _ := os.ReadFile(p.File) // a //line directive can name any file
		lines = strings.Split(string(data), "\n")
		if r.lines == nil {
			r.lines = map[string][]string{}
		}
		r.lines[p.File] = lines
	}
	if p.Line < 1 || p.Line > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[p.Line-1], "\r")
}

// before returns the text of p's line up to p, if that line can be read.
func (r *Report) before(p finding.Position) (string, bool) {
	line := r.line(p)
	if p.Column < 1 || p.Column-1 > len(line) {
		return "", false
	}
	return strings.TrimPrefix(line[:p.Column-1], "\ufeff"), true
}

// Relative names an absolute file from dir, with forward slashes.
func Relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func writeJSON(w io.Writer, r *Report) error {
	findings := make([]finding.Finding, 0, len(r.Findings))
	for _, f := range r.Findings {
		f.File = Relative(r.Dir, f.File)
		f.Related = append([]finding.Related{}, f.Related...)
		for i := range f.Related {
			f.Related[i].File = Relative(r.Dir, f.Related[i].File)
		}
		findings = append(findings, f)
	}
	slices.SortFunc(findings, finding.Compare)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}
