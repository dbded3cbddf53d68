// Package inspect prints what programs expose. A new format is a function and an entry in Formats.
package inspect

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/inventory"
	"github.com/opvet/opvet/internal/report"
)

// Page is what there is to show.
type Page struct {
	*inventory.Surface
	Findings []finding.Finding
}

// Formats holds the writers by name.
var Formats = map[string]func(io.Writer, *Page) error{"text": writeText, "json": writeJSON}

// NewPage returns the page for a surface and its findings, whose files it renames to be relative to dir.
func NewPage(s *inventory.Surface, findings []finding.Finding, dir string) *Page {
	relative := func(at *finding.Position) { at.File = report.Relative(dir, at.File) }
	all := func(list []inventory.Unresolved) {
		for i := range list {
			relative(&list[i].Position)
		}
	}
	all(s.Unresolved)
	for _, operation := range s.Operations {
		relative(&operation.Position)
		all(operation.Unresolved)
	}
	for _, root := range s.Commands {
		for c := range root.Tree() {
			relative(&c.Position)
			all(c.Unresolved)
			if p := c.Projection; p != nil {
				relative(&p.Position)
				relative(&p.Of)
			}
			for _, flag := range slices.Concat(c.Flags, c.Arguments) {
				relative(&flag.Position)
			}
		}
	}
	for i := range findings {
		relative(&findings[i].Position)
		for j := range findings[i].Related {
			relative(&findings[i].Related[j].Position)
		}
	}
	return &Page{s, findings}
}

func writeJSON(w io.Writer, page *Page) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		inventory.Surface
		Counts inventory.Counts `json:"counts"`
	}{inventory.Surface{Operations: orEmpty(page.Operations), Commands: orEmpty(page.Commands), Unresolved: orEmpty(page.Unresolved)}, page.Counts()})
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
