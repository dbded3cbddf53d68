package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// MayRefer reports whether a string of the source may hold a command line or name a tool, whatever the program
// is called. It keeps most strings out of the cache. The whole of a field of help may be a command line.
func MayRefer(text string, help bool) bool {
	if !strings.Contains(strings.TrimSpace(text), " ") {
		return false
	}
	return help || strings.ContainsAny(text[:1], " \t$") || strings.ContainsAny(strings.TrimSpace(text), "`'\"\n_") || strings.Contains(text, "--") || hasWord(text, instructions)
}

// IsName reports whether text is one word of several parts, as the names of tools and arguments are, or a long flag.
func IsName(text string) bool {
	const longest = 64
	return len(text) <= longest && strings.ContainsAny(text, "_-") && !strings.ContainsFunc(text, func(r rune) bool { return !inName(r) })
}

func inName(r rune) bool {
	return r == '_' || r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// instructions are the words that come before something to run.
var instructions = strings.Fields("run running re-run rerun use using try see execute call invoke with via usage example")

// Instructs reports whether the words before a mention tell the reader to use it.
func Instructs(before string) bool {
	words := wordsOf(strings.TrimSuffix(before[max(0, len(before)-40):], "'"))
	if n := len(words); n > 0 && (words[n-1] == "the" || words[n-1] == "command") {
		words = words[:n-1]
	}
	return len(words) > 0 && slices.Contains(instructions, words[len(words)-1])
}

// Sentences returns the command lines that stand within the sentences of a message or of help.
// named reports whether a word is the name of a program.
func Sentences(text string, named func(string) bool) (found []Reference) {
	anything := func(string) bool { return true }
	for start := 0; start < len(text); start++ {
		if start > 0 && !strings.ContainsRune(" `'\"", rune(text[start-1])) {
			continue
		}
		length := strings.IndexFunc(text[start:], func(r rune) bool { return !inName(r) && r != '.' && r != '/' })
		if length <= 0 || text[start+length] != ' ' || !named(text[start:start+length]) {
			continue
		}
		before := strings.TrimSuffix(text[:start], "$ ")
		quote := before[max(0, len(before)-1):]
		if quoted := strings.ContainsAny(quote, "`'\""); quoted {
			end := strings.Index(text[start:], quote)
			if end < 0 {
				continue
			}
			for _, ref := range Inline(text, start, start+end, anything) {
				if quote != "`" && !Instructs(before[:len(before)-1]) {
					ref.Setting = Loose
				}
				found = append(found, ref)
			}
			start += end
		} else if Instructs(before) && !strings.HasSuffix(strings.TrimRight(before, " \t"), "\n") {
			for _, ref := range Inline(text, start, start+unquotedLength(text[start:]), anything) {
				ref.Setting = Loose
				found = append(found, ref)
			}
		}
	}
	return found
}

// unquotedLength returns how much of a sentence may be the command line that it begins with.
func unquotedLength(text string) (length int) {
	text, _, _ = strings.Cut(text, "\n")
	for word := range strings.SplitSeq(text, " ") {
		trimmed := strings.TrimRight(word, ".,;:)")
		if Filler(word) || strings.HasPrefix(word, "(") {
			break
		}
		if length += len(trimmed) + 1; trimmed != word {
			break
		}
	}
	return max(0, length-1)
}

// A Mention is a name by itself in a sentence.
type Mention struct {
	Name   string
	Offset int
	// Sure is set if the sentence says what kind of thing it is, as in "the list_jobs tool".
	Sure bool
}

var mentions = sync.OnceValue(func() (p struct{ flag, tool, argument *regexp.Regexp }) {
	const quote, name = "[`'\"]?", `([a-z][a-zA-Z0-9]*(?:[_-][a-zA-Z0-9]+)+)`
	p.flag = regexp.MustCompile(`(?i)(?:\b(?:use|pass|try|specify|provide|supply|(?:re-?run|run again|retry|try again|run) with)|(?:^|[.,;:(] ?|\b(?:or|please|must|to) )(?:add|set))(?: the)? ` + quote + `--([a-z][a-z0-9-]*[a-z0-9])()`)
	p.tool = regexp.MustCompile(`\b(?i:use|using|call|calling|see|via|from|with|by|run|try)(?: the)? ` + quote + name + quote + `( tool\b)?`)
	p.argument = regexp.MustCompile(`\b(?i:use|using|pass|set|provide|specify|with|via)(?: the)? ` + quote + name + quote + `( (?:parameter|argument|param)\b)`)
	return p
})

// Flags returns the long flags that a text tells its reader to pass, without a command.
func Flags(text string) (found []Mention) {
	const longestLead = len(". run again with the '")
	for rest := text; ; { // the pattern is slow, so it is tried only around a flag that follows one of its words
		before, after, more := strings.Cut(rest, "--")
		if !more {
			return found
		}
		before, rest = strings.TrimRight(before, " `'\""), after
		if slices.ContainsFunc(leadIns, func(word string) bool { return strings.EqualFold(before[max(0, len(before)-len(word)):], word) }) {
			name := len(text) - len(after)
			end := len(text) - len(strings.TrimLeftFunc(after, inName))
			near := findIn(mentions().flag, text, max(0, name-len("--")-longestLead), end)
			found = append(found, slices.DeleteFunc(near, func(m Mention) bool { return m.Offset != name })...)
		}
	}
}

// leadIns are the words that can come last before a flag in its pattern.
var leadIns = strings.Fields("use pass try specify provide supply with add set the")

// Tools returns the names that a text tells its reader to call. In a description, as opposed to a query or
// a log, "an ID from list_jobs" does so too, but not "FROM list_jobs()", which is a function of another language.
func Tools(text string, description bool) []Mention {
	return slices.DeleteFunc(find(mentions().tool, text), func(m Mention) bool {
		return (!description || strings.HasPrefix(text[m.Offset+len(m.Name):], "(")) && !m.Sure && !Instructs(text[:m.Offset])
	})
}

// Arguments returns the parameters that a text tells its reader to pass.
func Arguments(text string) []Mention {
	if !strings.Contains(text, " param") && !strings.Contains(text, " argument") {
		return nil
	}
	return find(mentions().argument, text)
}

func find(pattern *regexp.Regexp, text string) []Mention { return findIn(pattern, text, 0, len(text)) }

// findIn returns the mentions that a pattern finds in text[from:to].
func findIn(pattern *regexp.Regexp, text string, from, to int) (found []Mention) {
	for _, at := range pattern.FindAllStringSubmatchIndex(text[from:to], -1) {
		start, end := from+at[2], from+at[3]
		// It may be the beginning of a pattern, a path or a name that is put together.
		if end < len(text) && (strings.ContainsAny(text[end:end+1], "*_-/{<"+Hole) || text[end] == '.' && end+1 < len(text) && inName(rune(text[end+1]))) {
			continue
		}
		if !Spared(text, start, end) {
			found = append(found, Mention{text[start:end], start, at[5] > at[4]})
		}
	}
	return found
}

// Foreign reports whether the sentence around a mention is about another program's flag: it quotes the command line
// of a program that has none of the names, or says to add the flag to a list that is passed on, as in "to your build flags".
func Foreign(text string, mention Mention, names []string) bool {
	before, after := Around(text, mention.Offset, mention.Offset)
	if passedOn().MatchString(after) {
		return true
	}
	for _, found := range quotedCommand().FindAllStringSubmatch(before+after, -1) {
		if !slices.Contains(names, found[1]) {
			return true
		}
	}
	return false
}

var passedOn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\S+ (?:flag |option )?(?:to|in) (?:your|the|its) \S+ (?:flags|args|arguments|options)\b`)
})

var quotedCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:^|\\s)[`'\"]([a-z][\\w-]*) [a-z-]") })
