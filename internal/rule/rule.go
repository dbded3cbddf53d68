// Package rule defines the declaration that a rule's check, page and examples all come from.
package rule

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/finding"
)

// Info is what users read about a rule.
type Info struct {
	Code     string // such as OP301
	Name     string // such as flag-duplicate
	Severity finding.Severity
	Off      bool   // the rule runs only if the settings turn it on
	Summary  string // one line, lower case, without a full stop
	Doc      string // Markdown paragraphs
	// Bad and Good are Go declarations of a package main, without the package clause and imports.
	Bad, Good string
}

// Anchor is the fragment of the rule's section in diagnostics.md, headed "CODE name".
func (r Info) Anchor() string { return strings.ToLower(r.Code) + "-" + r.Name }

// URL is the address of the rule's page.
func (r Info) URL() string {
	return "https://github.com/opvet/opvet/blob/main/diagnostics.md#" + r.Anchor()
}

// Is reports whether word is the rule's code or its name.
func (r Info) Is(word string) bool { return strings.EqualFold(word, r.Code) || word == r.Name }

// Default is the rule's severity, or "off" if it runs only when the settings turn it on.
func (r Info) Default() string {
	if r.Off {
		return "off"
	}
	return string(r.Severity)
}

// Page is the rule's section of diagnostics.md.
func (r Info) Page() string {
	level := strings.ToUpper(string(r.Severity[:1])) + string(r.Severity[1:])
	if r.Off {
		level += ", off by default"
	}
	page := fmt.Sprintf("## %s %s\n\n%s: %s.\n\n%s\n", r.Code, r.Name, level, r.Summary, r.Doc)
	if r.Bad != "" {
		page += fmt.Sprintf("\nBad:\n\n```go\n%s\n```\n\nGood:\n\n```go\n%s\n```\n", r.Bad, r.Good)
	}
	return page
}
