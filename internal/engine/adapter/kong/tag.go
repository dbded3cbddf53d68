package kong

import (
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

// tag holds the values of each key of a struct tag. The first value of a key is the one that counts.
type tag map[string][]string

func (t tag) has(key string) bool { return len(t[key]) > 0 }

func (t tag) get(key string) string {
	if !t.has(key) {
		return ""
	}
	return t[key][0]
}

// over returns t with the values of other behind its own.
func (t tag) over(other tag) tag {
	for key, values := range other {
		t[key] = append(t[key], values...)
	}
	return t
}

// parseTag reads both forms of a tag: `short:"v"` and `kong:"short='v'"`.
func (l *Library) parseTag(text reflect.StructTag) tag {
	bare := split(string(text), ' ', ':', '"')
	inner, ok := text.Lookup("kong")
	switch {
	case !ok:
		return bare
	case l.before("v1.16.0"): // one form or the other
		return split(inner, ',', '=', '\'')
	}
	return split(inner, ',', '=', '\'').over(bare)
}

// split cuts text into items at each separator outside quotes, and each item at its first assign.
func split(text string, separator, assign, quote byte) tag {
	t := tag{}
	var item strings.Builder
	flush := func() {
		key, value, _ := strings.Cut(item.String(), string(assign))
		if unquoted, err := strconv.Unquote(`"` + value + `"`); err == nil && quote == '"' {
			value = unquoted
		}
		t[key] = append(t[key], value)
		item.Reset()
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == separator && !quoted:
			flush()
		case b == '\\' && i+1 < len(text) && text[i+1] == quote:
			if i++; quote == '"' {
				item.WriteByte(b)
			}
			item.WriteByte(quote)
		case b == quote:
			quoted = !quoted
		default:
			item.WriteByte(b)
		}
	}
	flush()
	return t
}

// dashed is the name that kong makes of a field's: a word ends wherever the class of character
// changes, except that the last of some capitals begins the lower-case word after it.
func dashed(field string) string {
	class := func(r rune) int {
		for i, is := range [...]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit} {
			if is(r) {
				return i
			}
		}
		return -1
	}
	runes := []rune(field)
	begins := func(i int) bool { return i+1 < len(runes) && unicode.IsUpper(runes[i]) && unicode.IsLower(runes[i+1]) }
	var name strings.Builder
	for i, r := range runes {
		if i > 0 && (begins(i) || class(r) != class(runes[i-1]) && !begins(i-1)) {
			name.WriteByte('-')
		}
		name.WriteRune(r)
	}
	return strings.ToLower(name.String())
}
