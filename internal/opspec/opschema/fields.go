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
	object   *Schema
	embedded []T // the structs that are being read, to end a cycle of embedded pointers
	// holders has, for each property, the field that gave it.
	holders []holder
}

// holder is the field that has a key. Of two with the same key, encoding/json uses the one of lower rank, and in a tie neither.
type holder struct {
	name string
	rank int
}

func (k *keys[T]) addFields(t T, about Type[T], index []int) {
	outer := k.field
	k.holders = slices.Grow(k.holders, about.Len)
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
	p := Property{Name: tag.Key, Description: k.description(tag), Required: !tag.Optional, Schema: s, Index: f.Index, Origin: f.Origin}
	if tagged, err := applyTags(s, string(f.Tag)); err != nil {
		k.defect(BadTag, false, "%v", err)
	} else {
		p.Schema = tagged
	}
	if note := p.durationNote(); note != "" {
		p.Description = strings.TrimSpace(p.Description + " " + note)
	}
	own := holder{f.Name, 2 * len(f.Index)}
	if tag.Named {
		own.rank--
	}
	i := slices.IndexFunc(k.object.Properties, func(other Property) bool { return other.Name == p.Name })
	if i < 0 {
		k.object.Properties, k.holders = append(k.object.Properties, p), append(k.holders, own)
		return
	}
	other := k.holders[i]
	if other.name != own.name || other.rank == own.rank { // otherwise one hides the other on purpose, as in Go
		k.defect(SharedKey, true, "it shares the JSON name %q with field %s, so at most one of them is filled", p.Name, other.name)
	}
	switch {
	case own.rank < other.rank:
		k.object.Properties[i], k.holders[i] = p, own
	case own.rank == other.rank:
		k.object.Properties[i].Schema = nil
	}
}

// description reads the current field's jsonschema tag. The options that another library keeps there would be lost in silence.
func (in *inference[T]) description(json jsontag.Tag) string {
	description, tagged := in.field.Tag.Lookup("jsonschema")
	word, _, _ := strings.Cut(description, " ")
	option, _, _ := strings.Cut(description, ",")
	switch {
	case tagged && description == "":
		in.defect(BadTag, false, "its jsonschema tag is empty")
	case strings.Contains(word, "="):
		in.defect(BadTag, false, "its jsonschema tag is a description, and cannot begin with %q; each keyword is a tag of its own", word[:strings.Index(word, "=")+1])
	case option == "required" && json.Optional:
		in.defect(BadTag, true, `"required" in its jsonschema tag only becomes its description, and %q stays optional; drop omitempty instead`, json.Key)
	case !tagged && in.field.Tag.Get("jsonschema_description") != "":
		in.defect(BadTag, true, "its jsonschema_description tag is ignored, so %q has no description; put it in the jsonschema tag", json.Key)
	}
	return description
}
