package document

import (
	"regexp"
	"strings"
	"sync"
)

// A program's documents may also cover a paid edition or a coming one, whose source is not in the module.

var editions = sync.OnceValue(func() (p struct{ named, needed, coming *regexp.Regexp }) {
	const edition = `(?:Pro|Enterprise|Premium)`
	p.named = regexp.MustCompile(`(\w+) ` + edition + `\b|\(` + edition + `\)`)
	p.needed = regexp.MustCompile(`(?:^With|[Rr]equires|[Oo]nly (?:in|on|with|for)|[Aa]vailable (?:in|on|with)|[Ee]xclusive to)(?:\s\w+)?\s[*\[]*` + edition + `\b|\b` +
		edition + `[ -](?:only|feature)\b|\{\{[<%] *\w*(?:pro|enterprise) *[>%]\}\}|<` + edition + `(?:Alert|Only|Badge)\b`)
	p.coming = regexp.MustCompile(`\b(?:below|here|[Tt]his (?:feature|command)) (?:is|are) not yet (?:available|implemented|released)`)
	return p
})

// mayNameEdition spares most texts the patterns.
func mayNameEdition(text string) bool {
	return strings.Contains(text, "Pro") || strings.Contains(text, "nterprise") || strings.Contains(text, "Premium") || strings.Contains(text, "{{")
}

// needsEdition reports whether a paragraph, or a badge in it, says that its section is about another edition.
func needsEdition(text string) bool {
	coming := strings.Contains(text, "upcoming feature") || strings.Contains(text, " not yet ") && editions().coming.MatchString(text)
	return coming || mayNameEdition(text) && editions().needed.MatchString(text)
}

// namesEdition reports whether a heading names a paid edition of a program that wanted knows.
func namesEdition(title string, wanted func(string) bool) bool {
	if !mayNameEdition(title) {
		return false
	}
	found := editions().named.FindStringSubmatch(title)
	return found != nil && (found[1] == "" || wanted(strings.ToLower(found[1])))
}
