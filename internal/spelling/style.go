package spelling

import (
	"strings"
	"unicode"
)

// Style is a way to join the words of a name.
type Style string

// The styles.
const (
	Snake Style = "snake_case"
	Kebab Style = "kebab-case"
	Camel Style = "camelCase"
	Any   Style = "any"
)

// Valid reports whether s is one of the styles.
func (s Style) Valid() bool { return s == Snake || s == Kebab || s == Camel || s == Any }

// Apply returns name in the style. Dots, colons and slashes part names that are styled each by itself.
// A name that has the style comes back as it is, and so camelCase keeps an initialism such as the ID of userID.
func (s Style) Apply(name string) string {
	if s == Any {
		return name
	}
	var out strings.Builder
	runes := []rune(name)
	inPart, parted := false, false // a word of this part has begun; a separator has come since
	for i, r := range runes {
		switch {
		case r == '_' || r == '-' || r == ' ':
			parted = inPart
			continue
		case strings.ContainsRune(".:/", r):
			out.WriteRune(r)
			inPart, parted = false, false
			continue
		}
		// A capital begins a word after a small letter, and at the end of a run of capitals.
		hump := inPart && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		switch {
		case s == Camel && parted:
			r = unicode.ToUpper(r)
		case s == Camel && !inPart, s != Camel && !parted && !hump:
			r = unicode.ToLower(r)
		case s != Camel:
			out.WriteString(map[Style]string{Snake: "_", Kebab: "-"}[s])
			r = unicode.ToLower(r)
		}
		out.WriteRune(r)
		inPart, parted = true, false
	}
	return out.String()
}
