package reflector

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// TagStyle is how the jsonschema tag is read.
type TagStyle uint8

const (
	// PlainTags are descriptions, as the reflector itself has it.
	PlainTags TagStyle = iota
	// LenientTags may list enum=value options, and keep other options as text.
	LenientTags
	// EnumTags may list enum=value options, and no others.
	EnumTags
)

// readTags applies a field's tags to its schema.
func (g *google) readTags(f adapter.Field, n *jsonv.Node) *jsonv.Node {
	if f.Quoted && !g.Marshals(f.Type.Base()) {
		if g.AsEncodingJSON {
			text := ir.Basic(reflect.String)
			if f.Type.Kind == reflect.Pointer {
				text = ir.PointerTo(text)
			}
			n = g.schema(text)
		} else if f.Type.Base().Kind != reflect.String {
			g.flaw(n, always, model.Observation{Kind: model.QuotedField, Field: f.Name, SchemaType: describe(n)})
		}
	}
	tag, tagged := f.Tag.Lookup("jsonschema")
	first, _, _ := strings.Cut(blanks.Replace(tag), " ")
	refused := strings.Contains(first, "=")
	options := strings.Split(tag, ",")
	for i := range options {
		options[i] = strings.TrimSpace(options[i])
	}
	i := slices.IndexFunc(options, func(option string) bool { return strings.Contains(option, "=") && !strings.HasPrefix(option, "enum=") })
	foreign := i >= 0
	if g.hasOptions = g.hasOptions || refused; foreign && g.Tags == EnumTags && g.disabling == nil {
		g.disabling = &tagText{f, options[i]}
	}
	switch {
	case tagged && tag == "":
		return g.fail(model.Observation{Kind: model.EmptyTag, Field: f.Name})
	case refused && (g.Tags == PlainTags || g.Tags == EnumTags && foreign):
		return g.fail(model.Observation{Kind: model.OptionAsDescription, Field: f.Name, Detail: first[:strings.Index(first, "=")+1]})
	case options[0] == "required" && f.Optional:
		g.flaw(n, always, model.Observation{Kind: model.RequiredAsDescription, Field: f.Name, Key: f.Key})
	}
	if n.Kind == jsonv.Unknown {
		return n
	}
	description, other := tag, strings.TrimSpace(f.Tag.Get("jsonschema_description"))
	if g.Tags != PlainTags {
		description = cmp.Or(other, g.readOptions(f, n, options), tag)
	} else if other != "" && !tagged {
		g.flaw(n, always, model.Observation{Kind: model.IgnoredDescription, Field: f.Name, Key: f.Key, Detail: "jsonschema_description"})
	}
	if extras := f.Tag.Get("jsonschema_extras"); strings.Contains(","+extras, ",description=") && (description == "" || description == "required") {
		g.flaw(n, always, model.Observation{Kind: model.IgnoredDescription, Field: f.Name, Key: f.Key, Detail: "jsonschema_extras"})
	}
	if description != "" && (!refused || description != tag || g.Tags == LenientTags && foreign) {
		n.Set("description", jsonv.NewString(description))
	}
	return n
}

// readOptions applies a tag's enum options, and returns the rest as a description.
func (g *google) readOptions(f adapter.Field, n *jsonv.Node, options []string) string {
	var text, enum []string
	for _, option := range options {
		if value, ok := strings.CutPrefix(option, "enum="); ok {
			enum = append(enum, value)
		} else if option != "" {
			text = append(text, option)
		}
	}
	if len(enum) > 0 {
		n.Set("enum", g.Locate(jsonv.NewStrings(enum...), f.At))
	}
	return strings.Join(text, ", ")
}

var blanks = strings.NewReplacer("\t", " ", "\n", " ")
