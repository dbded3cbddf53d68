package opschema

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsontag"
)

// keys collects the properties of one struct, from its own fields and from those that it embeds.
type keys[T any] struct {
	*inference[T]
	t        T
	object   *Schema
	embedded []T // the structs that are being read, to end a cycle of embedded pointers
}

func (k *keys[T]) addFields(t T, about Type[T], index []int) {
	outer := k.field
	for i := range about.Len {
		f := k.types.Field(t, i)
		if !f.Exported && !f.Embedded {
			continue
		}
		if index != nil {
			f.Index = slices.Concat(index, f.Index)
		}
		k.field = f
		base, inner, pointer := k.base(f.Type)
		switch tag := jsontag.Read(f.Name, f.Tag, inner.Kind); {
		case tag.Skipped:
		case f.Embedded && !tag.Named && inner.Kind == reflect.Invalid:
			k.object.Unknown = true
		case f.Embedded && !tag.Named && inner.Kind == reflect.Struct:
			if !k.among(k.embedded, base) {
				k.embedded = append(k.embedded, base)
				k.addFields(base, inner, f.Index)
				k.embedded = k.embedded[:len(k.embedded)-1]
			}
		case f.Exported || inner.Kind == reflect.Struct:
			s := k.element(base, inner)
			if tag.Quoted && inner.Kind != reflect.String && s.Form != Text {
				s = &Schema{Types: String, Form: Quoted}
			}
			k.add(f, tag, orNull(s, pointer))
		}
	}
	k.field = outer
}

func (k *keys[T]) add(f Field[T], tag jsontag.Tag, s *Schema) {
	tags, err := readTags(s, string(f.Tag))
	if err != nil {
		k.defect(BadTag, false, "%v", err)
	}
	k.checkDescription(tags, tag)
	p := Property{Name: tag.Key, Description: tags.description, Required: !tag.Optional, Schema: tags.schema, Index: f.Index, Origin: f.Origin}
	if note := p.durationNote(); note != "" {
		p.Description = strings.TrimSpace(p.Description + " " + note)
	}
	if other := k.object.Property(p.Name); other != nil {
		k.settle(other, p)
	} else {
		k.object.Properties = append(k.object.Properties, p)
	}
}

// settle decides between two fields with one key, as encoding/json does: the less deeply embedded one wins,
// and then the one whose tag gives the key. In a tie neither does, and the property is left without a schema.
func (k *keys[T]) settle(first *Property, second Property) {
	firstName, firstRank := k.rank(first.Index)
	secondName, secondRank := k.rank(second.Index)
	if firstName != secondName || firstRank == secondRank { // otherwise one hides the other on purpose, as in Go
		k.defect(SharedKey, true, "it shares the JSON name %q with field %s, so at most one of them is filled", first.Name, firstName)
	}
	switch {
	case secondRank < firstRank:
		*first = second
	case secondRank == firstRank:
		first.Schema = nil
	}
}

// rank returns the Go name of the field at an index, and a number that is lower for the field that wins.
func (k *keys[T]) rank(index []int) (name string, rank int) {
	f := Field[T]{Type: k.t}
	for _, i := range index {
		around, _, _ := k.base(f.Type)
		f = k.types.Field(around, i)
	}
	if rank = 2 * len(index); jsontag.Read(f.Name, f.Tag, reflect.Invalid).Named {
		rank--
	}
	return f.Name, rank
}

// checkDescription objects to the options that another library keeps in the jsonschema tag, which would be lost in silence.
func (in *inference[T]) checkDescription(tags fieldTags, json jsontag.Tag) {
	equals := strings.IndexByte(tags.description, '=')
	switch {
	case tags.described && tags.description == "":
		in.defect(BadTag, false, "its jsonschema tag is empty")
	case equals >= 0 && !strings.Contains(tags.description[:equals], " "):
		in.defect(BadTag, false, "its jsonschema tag is a description, and cannot begin with %q; each keyword is a tag of its own", tags.description[:equals+1])
	case json.Optional && (tags.description == "required" || strings.HasPrefix(tags.description, "required,")):
		in.defect(BadTag, true, `"required" in its jsonschema tag only becomes its description, and %q stays optional; drop omitempty instead`, json.Key)
	case tags.foreignDescription && !tags.described:
		in.defect(BadTag, true, "its jsonschema_description tag is ignored, so %q has no description; put it in the jsonschema tag", json.Key)
	}
}
