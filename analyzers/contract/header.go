package contract

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// headerFaults reports each x-mcp-header that makes a library refuse its tool.
func headerFaults(p *check.Pass) {
	for _, t := range p.Tools {
		if t.ChecksHeaders && t.Registered {
			headersOf(p, t, t.Input, map[string]bool{})
		}
	}
}

// headersOf checks the properties of the schema s, at any depth. taken holds the headers so far, in lower case.
func headersOf(p *check.Pass, t *model.Tool, s *jsonv.Node, taken map[string]bool) {
	for _, property := range s.Get("properties").Fields() {
		if property.Maybe {
			continue
		}
		headersOf(p, t, property.Value, taken)
		header := property.Value.Member("x-mcp-header")
		if header == nil || header.Maybe || !header.Value.Is(jsonv.String) {
			continue
		}
		name, why := header.Value.Text, ""
		switch kind := property.Value.Get("type").Str(); {
		case name == "" || strings.ContainsFunc(name, notInToken):
			why = "is no name of an HTTP header"
		case taken[strings.ToLower(name)]:
			why = "is that of another property too"
		case kind == "object" || kind == "array":
			why = "cannot carry an " + kind
		}
		if taken[strings.ToLower(name)] = true; why != "" {
			p.Report(check.Report{
				Message: fmt.Sprintf("input schema of %s: the x-mcp-header %q of property %q %s; AddTool panics", t.Label(), name, property.Key, why),
				Subject: property.Key, Parties: []check.Party{{Role: "written here", Place: declared(p, t, header.Value)}},
			})
		}
	}
}

// notInToken reports whether RFC 9110 forbids a character in the name of a header.
func notInToken(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}
