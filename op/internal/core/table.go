package core

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// records returns the schema of one record and the list of them, if that is all there is to a result. Since the result
// of a tool must be an object, a struct whose only field is such a list counts too. Otherwise the schema is nil.
func records(s *opschema.Schema, value any) (record *opschema.Schema, rows []any) {
	if object, ok := value.(map[string]any); ok && s != nil && len(s.Properties) == 1 {
		s, value = s.Properties[0].Schema, object[s.Properties[0].Name]
	}
	if s.Item() == nil || len(s.Items.Properties) == 0 {
		return nil, nil
	}
	rows, _ = value.([]any)
	return s.Items, rows
}

// table has a column for each field of the record that is required, or that some row has.
func table(record *opschema.Schema, rows []any) []byte {
	member := func(row any, name string) any {
		object, _ := row.(map[string]any)
		return object[name]
	}
	columns := slices.DeleteFunc(slices.Clone(record.Properties), func(p opschema.Property) bool {
		return !p.Required && len(rows) > 0 && !slices.ContainsFunc(rows, func(row any) bool { return member(row, p.Name) != nil })
	})
	var b bytes.Buffer
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	writeLine := func(cell func(opschema.Property) string) {
		cells := make([]string, len(columns))
		for i, p := range columns {
			cells[i] = cell(p)
		}
		_, _ = w.Write([]byte(strings.Join(cells, "\t") + "\n")) // a buffer takes everything
	}
	writeLine(func(p opschema.Property) string { return printable(strings.ToUpper(binding.Kebab(p.Name))) })
	for _, row := range rows {
		writeLine(func(p opschema.Property) string { return cell(p.Schema, member(row, p.Name)) })
	}
	_ = w.Flush()
	return b.Bytes()
}

// cell is never empty, so that a script that splits lines at spaces finds the columns that have none.
func cell(s *opschema.Schema, value any) string {
	text := plain(s, value)
	switch {
	case text == "":
		return "-"
	case s.Secrets(nil, value) != nil:
		return Redacted
	}
	return printable(text)
}

// plain writes a list of scalars with commas, and anything deeper as JSON.
func plain(s *opschema.Schema, value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		if !slices.ContainsFunc(v, func(item any) bool { return opschema.TypeOf(item)&(opschema.Array|opschema.Object) != 0 }) {
			items := make([]string, len(v))
			for i, item := range v {
				items[i] = plain(nil, item)
			}
			return strings.Join(items, ",")
		}
	}
	return string(s.Write(nil, value, nil))
}

// printable quotes a text that would break the table or control the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}
