package opschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// Marshal returns the JSON text of a JSON value or a [Document].
func Marshal(value any) []byte { return (*Schema)(nil).Write(nil, value, nil) }

// Write appends the JSON text of a value to buf, with the members of objects in the order of their schema's properties.
// If leaf is set, it replaces each value that is no array or object. A [GoValue] is left out of a struct, and is
// elsewhere written as its JSON.
func (s *Schema) Write(buf []byte, value any, leaf func(*Schema, any) any) []byte {
	comma := func(buf []byte) []byte {
		if last := buf[len(buf)-1]; last != '[' && last != '{' {
			return append(buf, ',')
		}
		return buf
	}
	member := func(name string, s *Schema, value any) {
		buf = s.Write(append(writeString(comma(buf), name), ':'), value, leaf)
	}
	switch v := value.(type) {
	case []any:
		buf = append(buf, '[')
		for _, item := range v {
			buf = s.Item().Write(comma(buf), item, leaf)
		}
		return append(buf, ']')
	case Document:
		buf = append(buf, '{')
		for _, m := range v {
			member(m.Key, nil, m.Value)
		}
		return append(buf, '}')
	case map[string]any:
		buf, s = append(buf, '{'), cmp.Or(s, anything)
		listed := 0
		for _, p := range s.Properties {
			if value, given := v[p.Name]; given {
				if listed++; !isGoValue(value) {
					member(p.Name, p.Schema, value)
				}
			}
		}
		if listed < len(v) {
			for _, name := range slices.Sorted(maps.Keys(v)) {
				if s.Property(name) == nil {
					member(name, s.Additional, v[name])
				}
			}
		}
		return append(buf, '}')
	}
	if leaf != nil {
		value = leaf(s, value)
	}
	switch v := value.(type) {
	case GoValue:
		return s.Write(buf, v.JSON, leaf)
	case string:
		return writeString(buf, v)
	case json.Number:
		return append(buf, v...)
	case bool:
		return strconv.AppendBool(buf, v)
	}
	return append(buf, "null"...)
}

func isGoValue(value any) bool {
	_, ok := value.(GoValue)
	return ok
}

// writeString leaves <, > and & as they are.
func writeString(buf []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			b := bytes.NewBuffer(buf)
			encoder := json.NewEncoder(b)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(text) // a string always encodes
			return b.Bytes()[:b.Len()-1]
		}
	}
	return append(append(append(buf, '"'), text...), '"')
}
