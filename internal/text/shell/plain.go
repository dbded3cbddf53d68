package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// declarers are the builtins to which the parser gives a grammar of their own.
var declarers = strings.Fields("declare local export readonly typeset nameref let elif")

// plainCall returns the calls of a line that begins at the offset base, if a shell would only split it at spaces.
// Most lines of a manual are such, and the parser allocates several kilobytes for each.
func plainCall(line string, base int) (calls []Call, plain bool) {
	special := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(" -_./:=,", r)
	}
	first, _, _ := strings.Cut(line, " ")
	if first == "" || strings.ContainsFunc(line, special) || strings.Contains(first, "=") || syntax.IsKeyword(first) || slices.Contains(declarers, first) {
		return nil, false
	}
	call := Call{Words: make([]Word, 0, strings.Count(line, " ")+1)}
	for text := range strings.SplitSeq(line, " ") {
		if text != "" {
			call.Words = append(call.Words, Word{Text: text, Offset: base})
		}
		base += len(text) + 1
	}
	if call.unwrap(); len(call.Words) == 0 {
		return nil, true
	}
	return []Call{call}, true
}
