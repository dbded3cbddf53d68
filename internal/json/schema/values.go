package schema

import (
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/validate"
)

// values reports the first enum, const or default value that its own schema refuses.
// The others are likely the same mistake.
func (c *checker) values(s *jsonv.Node) {
	if !hasAny(s, "enum", "const", "default") {
		return
	}
	var compiled *validate.Schema
	refuses := func(role string, v *jsonv.Node) bool {
		if !v.Known() || v.Is(jsonv.Null) && (s.Open || hasAny(s, "nullable")) || plainlyFits(s, v, role == "enum value") {
			return false
		}
		if compiled == nil {
			var err error
			if compiled, err = validate.CompileValue(c.proven(s).Value(), ""); err != nil {
				return false // the schema's own faults are reported where they are
			}
		}
		faults := compiled.Check(v.Value())
		if faults == nil {
			return false
		}
		why := faults[0].Message
		if len(faults[0].Path) > 0 {
			why = "is refused: " + faults[0].String()
		}
		if meant := respell(s, v); meant != nil {
			why += "; use " + meant.String()
		}
		c.add(Invalid, v, "%s %s %s", role, v, why)
		return true
	}
	for _, v := range s.Get("enum").Elems() {
		if refuses("enum value", v) {
			return
		}
	}
	if !refuses("const", s.Get("const")) {
		refuses("default", s.Get("default"))
	}
}

// plainlyFits accepts the everyday values without compiling the schema.
func plainlyFits(s, v *jsonv.Node, fromEnum bool) bool {
	for _, m := range s.Members {
		fits := !Asserts(m.Key)
		switch m.Key {
		case "type":
			fits = hasOneOf(v, Types(s))
		case "enum":
			fits = fromEnum || slices.ContainsFunc(m.Value.Elems(), func(e *jsonv.Node) bool { return jsonv.Equal(e, v) })
		case "const":
			fits = jsonv.Equal(m.Value, v)
		case "minimum":
			fits = compare(v, m.Value) >= 0
		case "maximum":
			fits = compare(m.Value, v) >= 0
		}
		if !fits {
			return false
		}
	}
	return true
}

// proven returns a self-contained schema that refuses only what s surely does.
func (c *checker) proven(s *jsonv.Node) *jsonv.Node {
	dialect := c.root.Get("$schema").Str()
	whole := c.links.Bundle(s, dialect)
	if whole.Known() && !c.unlinked(s, map[*jsonv.Node]bool{}) {
		return whole
	}
	part := jsonv.NewObject()
	for _, m := range s.Members {
		if standsAlone(m.Key) && sure(s, m.Key) != nil {
			part.Set(m.Key, m.Value)
		}
	}
	return new(Links).Bundle(part, dialect)
}

// unlinked reports whether s depends on a reference that has no target, or that leads back to itself.
func (c *checker) unlinked(s *jsonv.Node, seen map[*jsonv.Node]bool) bool {
	broken := false
	Walk(s, func(s *jsonv.Node) {
		if ref := s.Get("$ref"); ref != nil && !seen[s] {
			seen[s] = true
			broken = broken || c.links.Target(s) == nil || slices.ContainsFunc(c.faults, func(f Fault) bool { return f.Node == ref }) ||
				c.unlinked(c.links.Target(s), seen)
		}
	})
	return broken
}
