package schema

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/validate"
)

// Draft is a version of JSON Schema, as it stands in the address of its metaschema.
type Draft string

// The drafts that a schema without $schema may be read as.
const (
	Draft2020 Draft = "draft/2020-12"
	Draft7    Draft = "draft-07"
	draft4    Draft = "draft-04"
)

// metaschemas are compiled on first use, from the copies inside the library.
var metaschemas = map[Draft]func() (*validate.Schema, error){}

func init() {
	for _, d := range []Draft{Draft2020, "draft/2019-09", Draft7, "draft-06", draft4} {
		scheme := "http"
		if strings.Contains(string(d), "/") {
			scheme = "https"
		}
		metaschemas[d] = sync.OnceValues(func() (*validate.Schema, error) {
			return validate.CompileValue(map[string]any{"$ref": scheme + "://json-schema.org/" + string(d) + "/schema"}, "")
		})
	}
}

// draftsOf returns the drafts that s may be written in, or none for a dialect that opvet does not know.
func draftsOf(s *jsonv.Node, inherited []Draft) []Draft {
	declared := s.Get("$schema")
	if !declared.Is(jsonv.String) && !declared.Is(jsonv.Unknown) {
		return inherited
	}
	_, name, _ := strings.Cut(declared.Text, "://json-schema.org/")
	if d := Draft(strings.TrimSuffix(strings.TrimSuffix(name, "#"), "/schema")); metaschemas[d] != nil {
		return []Draft{d}
	}
	return nil
}

// Malformed returns, without their Paths, the faults of root against its metaschema. Where root has no
// $schema, a keyword passes if any of the drafts allows it.
func Malformed(root *jsonv.Node, drafts ...Draft) []Fault {
	var faults []Fault
	var visit func(*jsonv.Node, []Draft)
	visit = func(s *jsonv.Node, drafts []Draft) {
		drafts = draftsOf(s, drafts)
		faults = append(faults, malformed(s, drafts)...)
		for child := range Children(s) {
			visit(child.Schema, drafts)
		}
	}
	visit(root, drafts)
	return faults
}

// malformed checks one schema without its subschemas. It asks keyword by keyword,
// so that an unknown value hides nothing beside it and each mistake gives one fault.
func malformed(s *jsonv.Node, drafts []Draft) []Fault {
	if s == nil || len(drafts) == 0 || s.Is(jsonv.Bool) || s.Is(jsonv.Unknown) {
		return nil
	}
	if !s.Is(jsonv.Object) {
		message := fmt.Sprintf("%s is no schema", s)
		if word := typeWord(s.Str()); word != "" {
			message += fmt.Sprintf(`; use {"type":%q}`, word)
		}
		return []Fault{{Kind: Invalid, Node: s, Message: message}}
	}
	var faults []Fault
	for _, m := range s.Members {
		if !plainlyValid(m.Key, m.Value) {
			if node, why := askMetaschemas(s, m, drafts); why != "" {
				faults = append(faults, Fault{Kind: Invalid, Node: node, Message: why})
			}
		}
	}
	return faults
}

// plainlyValid accepts the everyday spellings that every draft allows. They are nearly all that
// real schemas hold, and asking the metaschema costs a hundred times as much.
func plainlyValid(keyword string, v *jsonv.Node) bool {
	switch keyword {
	case "default", "const", "discriminator", "nullable", "example":
		return true
	case "description", "title", "format", "pattern", "$ref", "$schema", "$comment":
		return v.Is(jsonv.String)
	case "type":
		return isType(v.Str()) || distinctStrings(v) && !slices.ContainsFunc(v.Items, func(t *jsonv.Node) bool { return !isType(t.Text) })
	case "required", "enum":
		return distinctStrings(v)
	case "minimum", "maximum":
		return v.Is(jsonv.Number)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return v.Is(jsonv.Number) && strings.Trim(v.Text, "0123456789") == ""
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return v.Is(jsonv.Bool)
	case "examples":
		return v.Is(jsonv.Array)
	case "properties", "patternProperties", "$defs", "definitions":
		return v.Is(jsonv.Object)
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return len(v.Elems()) > 0
	}
	return holding(keyword, v) == holdsOne || strings.HasPrefix(keyword, "x-") // a subschema is checked in its turn
}

func isType(word string) bool {
	return slices.Contains([]string{"string", "object", "array", "integer", "number", "boolean", "null"}, word)
}

func distinctStrings(v *jsonv.Node) bool {
	texts := v.Strings()
	slices.Sort(texts)
	return len(texts) > 0 && len(slices.Compact(texts)) == len(v.Items)
}

func askMetaschemas(s *jsonv.Node, m jsonv.Member, drafts []Draft) (node *jsonv.Node, why string) {
	if strings.HasPrefix(m.Key, "exclusiveM") && m.Value.Is(jsonv.Number) && drafts[0] != draft4 {
		return nil, ""
	}
	probe := Map(jsonv.NewObject(jsonv.Member{Key: m.Key, Value: m.Value}), func(*jsonv.Node) *jsonv.Node { return jsonv.NewObject() })
	if !probe.Known() {
		return nil, ""
	}
	if bound, ok := strings.CutPrefix(m.Key, "exclusiveM"); ok && (s.Open || s.Get("m"+bound) != nil) {
		probe.Set("m"+bound, jsonv.NewNumber("0")) // draft 4 wants the two together
	}
	var first validate.Fault
	for _, d := range slices.Backward(drafts) {
		meta, err := metaschemas[d]()
		if err != nil {
			return m.Value, err.Error()
		}
		faults := meta.Check(probe.Value())
		if faults == nil {
			return nil, ""
		}
		first = faults[0]
	}
	if node = s.At(first.Path...); node == nil || node == s {
		node = m.Value
	}
	switch {
	case m.Key == "type":
		for _, t := range append([]*jsonv.Node{m.Value}, m.Value.Items...) {
			if t.Is(jsonv.String) && !isType(t.Text) {
				return t, fmt.Sprintf("type %s is no JSON Schema type%s", t, useInstead(typeWord(t.Text)))
			}
		}
	case m.Key == "required" && m.Value.Is(jsonv.Bool):
		return node, fmt.Sprintf("required is %s, but must be a list of names in the enclosing object's schema", m.Value)
	case m.Key == "items" && len(m.Value.Items) > 0:
		return m.Value, `items is a list, which draft 2020-12 refuses; use "prefixItems"`
	}
	if node == m.Value {
		return node, fmt.Sprintf("%s %s", m.Key, first.Message)
	}
	return node, fmt.Sprintf("%s in %s %s", node, m.Key, first.Message)
}
