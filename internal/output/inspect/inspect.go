// Package inspect prints what programs expose. A new format is a function and an entry in Formats.
package inspect

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/output/markdown"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/tokens"
)

// Page is what there is to show.
type Page struct {
	*inventory.Surface
	Findings []finding.Finding
	Title    string
	// Incomplete says why some of the code was not analysed.
	Incomplete string
}

// Formats holds the writers by name.
var Formats = map[string]func(io.Writer, *Page) error{"text": writeText, "json": writeJSON, "html": writeHTML, "markdown": writeMarkdown}

// NewPage returns the page for a surface and its findings, whose files it renames to be relative to dir.
// It counts the tokens of each operation.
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
		operation.Tokens = tokens.OfTool(operation.Name, operation.Description.Str(), operation.Input)
	}
	for _, p := range slices.Concat(s.Prompts, s.Resources) {
		relative(&p.Position)
		all(p.Unresolved)
	}
	for _, root := range s.Commands {
		for c := range root.Tree() {
			relative(&c.Position)
			all(c.Unresolved)
			if p := c.Projection; p != nil {
				relative(&p.Position)
				relative(&p.Of)
			}
			for _, flag := range slices.Concat(c.Flags, c.Arguments, c.Automatic()) {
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
	return &Page{Surface: s, Findings: findings, Title: filepath.Base(dir)}
}

func writeMarkdown(w io.Writer, page *Page) error {
	var r markdown.Reference
	r.Heading(1, markdown.Text(page.Title))
	r.Surface(page.Surface, 2)
	_, err := io.WriteString(w, r.String())
	return err
}

func writeJSON(w io.Writer, page *Page) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(page.document())
}

// document is the JSON form of a surface.
type document struct {
	inventory.Surface
	Counts inventory.Counts `json:"counts"`
}

func (p *Page) document() document {
	return document{inventory.Surface{
		Operations: orEmpty(p.Operations), Prompts: orEmpty(p.Prompts), Resources: orEmpty(p.Resources),
		Commands: orEmpty(p.Commands), Unresolved: orEmpty(p.Unresolved),
	}, p.Counts()}
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
