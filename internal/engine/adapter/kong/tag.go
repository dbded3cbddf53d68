package kong

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/opvet/opvet/internal/engine/adapter"
)

// over returns t with the values of other behind its own.
func over(t, other adapter.Tags) adapter.Tags {
	for key, values := range other {
		t[key] = append(t[key], values...)
	}
	return t
}

// parseTag reads both forms of a tag: `short:"v"` and `kong:"short='v'"`. The first value of a key is the one that counts.
func (l *Library) parseTag(text reflect.StructTag) adapter.Tags {
	bare := adapter.SplitTag(string(text), ' ', ':', '"')
	inner, ok := text.Lookup("kong")
	switch {
	case !ok:
		return bare
	case l.before("v1.16.0"): // one form or the other
		return adapter.SplitTag(inner, ',', '=', '\'')
	}
	return over(adapter.SplitTag(inner, ',', '=', '\''), bare)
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
