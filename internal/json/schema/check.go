package schema

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Kind is the sort of a fault.
type Kind uint8

// The kinds of fault.
const (
	Invalid     Kind = iota // the schema fails its metaschema or contradicts itself
	Portability             // it is valid, but a major client refuses it as an input
	Unlistable              // it is valid, but a major client refuses it as an input or an output
	NoObject                // its root is no object, which older clients demand of an output
	RefDangling             // a local $ref resolves to nothing
	RefExternal             // a $ref leaves the document
	BadPattern              // Go's regexp refuses a pattern that may be valid in ECMAScript; one that both refuse is Invalid
)

// Fault is one mistake in a schema.
type Fault struct {
	Kind    Kind
	Node    *jsonv.Node // the offending value
	Path    string      // its JSON pointer
	Message string
}

// Check returns the faults of a tool's schema that are proven whatever its unknown parts hold.
func Check(root *jsonv.Node) []Fault {
	c := checker{root: root}
	c.faults = c.links.Link(root, nil)
	loops := c.links.Loops()
	slices.SortFunc(loops, func(a, b Fault) int { return strings.Compare(a.Message, b.Message) })
	c.faults = append(c.faults, loops...)
	drafts := []Draft{Draft2020}
	if root != nil && root.Open { // it may have a $schema
		drafts = append(drafts, Draft7, draft4)
	}
	c.findParts(root, false)
	c.visit(root, drafts)
	c.portableRoot()
	return c.placed()
}

type checker struct {
	root   *jsonv.Node
	links  Links
	parts  map[*jsonv.Node]bool // schemas that only add to what another one says of the same value
	faults []Fault
}

func (c *checker) add(kind Kind, n *jsonv.Node, format string, args ...any) {
	c.faults = append(c.faults, Fault{Kind: kind, Node: n, Message: fmt.Sprintf(format, args...)})
}

// placed gives each fault its path and its property's name, once even if its node is shared.
func (c *checker) placed() []Fault {
	if c.faults == nil {
		return nil
	}
	var faults []Fault
	seen := map[Fault]bool{}
	locator := jsonv.Locator{Root: c.root}
	for _, f := range c.faults {
		if !seen[f] {
			seen[f] = true
			f.Path = locator.Pointer(f.Node)
			f.Message = subject(jsonv.Tokens(f.Path)) + f.Message
			faults = append(faults, f)
		}
	}
	return faults
}

// subject names the property or definition that a path lies in, as in `property "rows[].id": `.
func subject(tokens []string) string {
	noun, name := "property", ""
	for i := 0; i < len(tokens)-1; i++ {
		switch tokens[i] {
		case "$defs", "definitions":
			noun, name = "definition", tokens[i+1]
		case "properties":
			name += "." + tokens[i+1]
		case "items":
			name += "[]"
		}
		if holding(tokens[i], nil) == holdsMap {
			i++
		}
	}
	if name == "" {
		return ""
	}
	return fmt.Sprintf("%s %q: ", noun, strings.TrimPrefix(name, "."))
}

// findParts marks the schemas that are not the whole story of their value, such as
// {"required":["a"]} in a oneOf beside the properties. They may lean on what the others declare.
func (c *checker) findParts(s *jsonv.Node, part bool) {
	if !s.Is(jsonv.Object) || c.parts[s] {
		return
	}
	if part {
		if c.parts == nil {
			c.parts = map[*jsonv.Node]bool{}
		}
		c.parts[s] = true
	}
	shaped := part || s.Open || hasAny(s, "properties", "patternProperties", "items", "prefixItems", "allOf")
	if target := c.links.Target(s); target != nil && (shaped || composed(s.Without("$ref"))) {
		c.findParts(target, true)
	}
	for child := range Children(s) {
		switch child.Keyword {
		case "anyOf", "oneOf":
			c.findParts(child.Schema, shaped || hasAny(s, "$ref") || hasAny(s, "anyOf") && hasAny(s, "oneOf"))
		case "allOf", "not", "if", "then", "else", "dependentSchemas", "dependencies", "contains":
			c.findParts(child.Schema, true)
		default:
			c.findParts(child.Schema, part || child.Keyword != "$defs" && child.Keyword != "definitions" && hasAny(s, "$ref", "allOf"))
		}
	}
}

// composed reports whether other schemas may describe the same value as s.
func composed(s *jsonv.Node) bool {
	return s.Open || hasAny(s, "$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "dependencies")
}

func (c *checker) visit(s *jsonv.Node, drafts []Draft) {
	before := len(c.faults)
	drafts = draftsOf(s, drafts)
	c.faults = append(c.faults, malformed(s, drafts)...)
	if !s.Is(jsonv.Object) {
		return
	}
	c.pattern(s.Get("pattern"), s.Get("pattern").Str())
	for _, m := range s.Get("patternProperties").Fields() {
		c.pattern(m.Value, m.Key)
	}
	c.bounds(s)
	sound := len(c.faults) == before // a value is not blamed for a schema that is itself at fault
	if !c.parts[s] && !composed(s) {
		c.required(s)
		c.portableParts(s)
		if slices.Contains(Types(s), "array") && !hasAny(s, "items", "prefixItems") {
			c.add(Portability, s.Get("type"), `an array without "items" makes OpenAI's API refuse the tool; say what it holds`)
		}
	}
	for child := range Children(s) {
		c.visit(child.Schema, drafts)
	}
	if sound && len(drafts) > 0 {
		c.values(s)
	}
}

func (c *checker) pattern(n *jsonv.Node, pattern string) {
	if pattern == "" {
		return
	}
	_, err := syntax.Parse(pattern, syntax.Perl)
	e, failed := errors.AsType[*syntax.Error](err)
	if !failed {
		return
	}
	everywhere := []syntax.ErrorCode{syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen,
		syntax.ErrTrailingBackslash, syntax.ErrMissingRepeatArgument}
	// ECMAScript reads [] and [^] as whole classes, where Go goes on looking for their end.
	if slices.Contains(everywhere, e.Code) && !strings.Contains(pattern, "[]") && !strings.Contains(pattern, "[^]") {
		c.add(Invalid, n, "pattern %#q is no regular expression: %s", pattern, e.Code)
	} else {
		c.add(BadPattern, n, "Go's regexp refuses pattern %#q: %s: %#q", pattern, e.Code, e.Expr)
	}
}

func (c *checker) bounds(s *jsonv.Node) {
	for _, pair := range [...][2]string{
		{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
		{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
	} {
		low, high := sure(s, pair[0]), sure(s, pair[1])
		if !low.Is(jsonv.Number) || !high.Is(jsonv.Number) {
			continue
		}
		strict := pair[0] == "exclusiveMinimum" || pair[1] == "exclusiveMaximum"
		if order := compare(low, high); order > 0 || order == 0 && strict {
			c.add(Invalid, low, "%s %s and %s %s leave no valid value", pair[0], low, pair[1], high)
			return
		}
	}
}

// compare orders two numbers. One that is not spelled as in JSON equals nothing, and comes first.
func compare(a, b *jsonv.Node) int {
	x, y := a.Rat(), b.Rat()
	if x == nil || y == nil {
		return -1
	}
	return x.Cmp(y)
}

func (c *checker) required(s *jsonv.Node) {
	properties := s.Get("properties")
	if !properties.Is(jsonv.Object) || properties.Open || hasAny(s, "patternProperties") {
		return
	}
	if rest := cmp.Or(s.Get("additionalProperties"), s.Get("unevaluatedProperties")); rest != nil && !rest.IsFalse() {
		return
	}
	for _, name := range s.Get("required").Elems() {
		if name.Is(jsonv.String) && properties.Member(name.Text) == nil {
			c.add(Invalid, name, "required names %s, which is not among the properties%s", name, Hint(name.Text, properties))
		}
	}
}
