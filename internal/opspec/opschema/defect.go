package opschema

import (
	"errors"
	"fmt"

	"github.com/opvet/opvet/internal/json/payload"
)

// DefectKind tells defects apart. Its text is the code that starts the library's error, so that
// a user can look it up with opvet explain.
type DefectKind string

// The kinds of defect.
const (
	BadType    DefectKind = "OP204" // a type has no JSON form, or not the one that is needed
	BadTag     DefectKind = "OP205" // a tag cannot be read, or does not do what it seems to
	SharedKey  DefectKind = "OP206" // two fields have one JSON name
	BadDefault DefectKind = "OP207" // a default is refused by its own schema
)

// Defect is something that is wrong with the type of an input or a result.
type Defect struct {
	Kind    DefectKind
	Message string
	Origin  any // of the [Field] in question, if there is one
	// Usable is set when the schema holds all the same. Only the linter reports such a defect.
	Usable bool
}

// Defects are those of one type, in the order of its fields.
type Defects []Defect

// Err returns the first defect that leaves the type without a schema, or nil.
func (ds Defects) Err() error {
	for _, d := range ds {
		if !d.Usable {
			return errors.New(string(d.Kind) + " " + d.Message)
		}
	}
	return nil
}

// ErrUnknown is how the linter's [TypeSystem] says that it cannot tell.
var ErrUnknown = errors.New("not statically known")

// NoObject is the defect of an input that Spec.InputSchema has turned into something other than an object.
func NoObject(operation string) Defects {
	return Defects{{Kind: BadType, Message: fmt.Sprintf("the input of operation %q is patched into something that is not a JSON object", operation)}}
}

// BadDefaults finds the first default of an input that its own schema refuses, and that would
// therefore fail every request that leaves it out.
func (s *Schema) BadDefaults(operation string) Defects {
	pointer, origin, why := s.badDefault(map[*Property]bool{})
	if why == "" {
		return nil
	}
	return Defects{{Kind: BadDefault, Origin: origin, Message: fmt.Sprintf("the default of %s in the input of operation %q does not fit: %s", pointer, operation, why)}}
}

func (s *Schema) badDefault(seen map[*Property]bool) (pointer string, origin any, why string) {
	if s == nil {
		return "", nil, ""
	}
	if s.Default != nil {
		if why := s.Misfit(s.Default); why != "" {
			return "", nil, why
		}
	}
	for i := range s.Properties {
		p := &s.Properties[i]
		if len(p.Properties) > 0 && p.Default == nil { // a struct, which many fields may share
			if seen[&p.Properties[0]] {
				continue
			}
			seen[&p.Properties[0]] = true
		}
		if pointer, origin, why := p.badDefault(seen); why != "" {
			if origin == nil {
				origin = p.Origin
			}
			return payload.Pointer(p.Name) + pointer, origin, why
		}
	}
	for _, member := range [...]*Schema{s.Items, s.Additional} {
		if pointer, origin, why := member.badDefault(seen); why != "" {
			return "/*" + pointer, origin, why
		}
	}
	return "", nil, ""
}

// Misfit says why a default cannot be used, such as "it must be at least 1, not 0", or returns "".
func (s *Schema) Misfit(value any) string {
	if s.Type()&scalars == 0 { // the members that it leaves out get their own defaults
		value = s.Fill(Clone(value))
	}
	switch faults := s.Check(value); {
	case faults == nil:
		return ""
	case len(faults[0].Path) == 0:
		return "it " + faults[0].Message
	default:
		return faults[0].String()
	}
}
