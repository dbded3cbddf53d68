package shell

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// These bytes replace, one for one, what a reader understands and a shell does not.
const (
	many     = "\x02" // a placeholder for any number of words
	notation = "\x03" // the brackets and dots of a synopsis
)

// A Line is a command line in text for a reader, with the lines that continue it.
type Line struct {
	Calls      []Call
	Start, End int
	Prompted   bool
	// Indented is set if space or a prompt comes before it.
	Indented bool
}

var patterns = sync.OnceValue(func() (p struct{ prompt, placeholder, plural, remark, hereDocument *regexp.Regexp }) {
	p.prompt = regexp.MustCompile(`^(?:[$%>❯➜λ]|PS[^>]*>|[\w.-]+@[\w.-]+[^$#]*[$#]|~\S* ?\$)[ \t]+`)
	p.placeholder = regexp.MustCompile(`\$?\{\{.*?\}\}|<<[^<>\n]+>>|<[^\s<>(][^<>\n]*[^\s<>]>|<\w>|%(?:\[\d+\])?[svdq]\b|%\w+%`)
	p.plural = regexp.MustCompile(`(?i)flag|opt|arg|param|command|cmd|s>|\.\.\.|[ {%]`)
	p.hereDocument = regexp.MustCompile(`[^<]<<-? ?['"]?(\w+)['"]?`)
	// What follows a command line in a table of commands, or in a sentence.
	p.remark = regexp.MustCompile(`^(?:(?:[ \t]{2,}|\t)[\pL(]|[ \t]+(?:-|--|->|=>|//|:)[ \t]+(?:\p{Lu}\p{Ll}|\p{Ll}+ \p{Ll})|[ \t]+(?:[→←—–⇒]|->|<-|=>|//[ \t])|[ \t]+\(\pL[^|)]*\)[ \t]*$)`)
	return p
})

// Lines returns the command lines of a text, such as an example or a block of code, that wanted picks by their raw text.
// Any line may be prose or output, so each is parsed by itself.
func Lines(text string, wanted func(string) bool) (lines []Line) {
	moved := false
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = logicalEnd(text, start)
		trimmed := strings.TrimLeft(text[start:end], " \t")
		moved = moved || strings.Contains(trimmed, "cd ")
		if !wanted(trimmed) {
			continue
		}
		prompt := ""
		if strings.ContainsAny(trimmed, "$%>#❯➜λ") {
			prompt = patterns().prompt.FindString(trimmed)
		}
		line := Line{Start: end - len(trimmed) + len(prompt), Prompted: prompt != ""}
		line.Indented = line.Start > start
		masked, cut := mask(text[line.Start:end])
		calls, err := callsIn(masked, line.Start)
		if err != nil && patterns().hereDocument.MatchString(masked) {
			found := patterns().hereDocument.FindStringSubmatchIndex(masked)
			calls, err = callsIn(masked[:found[0]+1]+strings.Repeat(" ", found[1]-found[0]-1)+masked[found[1]:], line.Start)
			end = hereDocumentEnd(text, end, masked[found[2]:found[3]])
		}
		// A quote goes on, but not past an empty line: the quote may be an apostrophe.
		for longer := end; syntax.IsIncomplete(err) && longer+1 < len(text) && longer-line.Start < maxLine && strings.TrimSpace(nextLine(text, longer)) != ""; {
			longer = logicalEnd(text, longer+1)
			masked, cut = mask(text[line.Start:longer])
			if calls, err = callsIn(masked, line.Start); err == nil {
				end = longer
			}
		}
		if err != nil {
			continue
		}
		line.End, line.Calls = end, calls
		// Help often breaks a long line without a backslash.
		next := strings.TrimSpace(nextLine(text, end))
		continued := cut || strings.HasPrefix(next, "-") || strings.HasPrefix(next, "[-") || strings.HasPrefix(next, "<")
		// Lines in a row that end in comments are a table of commands, which shows only what tells them apart.
		listed := commented(trimmed) && (commented(next) || commented(previousLine(text, start)))
		for i := range line.Calls {
			call := &line.Calls[i]
			call.Partial, call.Moved = call.Partial || continued || listed, call.Moved || moved
		}
		lines = append(lines, line)
	}
	return lines
}

// callsIn returns the calls of a text that begins at the offset base.
func callsIn(text string, base int) ([]Call, error) {
	if calls, plain := plainCall(text, base); plain {
		return calls, nil
	}
	file, err := parse(text)
	if err != nil {
		return nil, err
	}
	return callsOf(file, base), nil
}

// hereDocumentEnd returns the end of the first line after end that is only the delimiter, or end if none is.
func hereDocumentEnd(text string, end int, delimiter string) int {
	at := end
	for line := range strings.Lines(text[end:]) {
		if strings.TrimSpace(line) == delimiter {
			return at + len(strings.TrimSuffix(line, "\n"))
		}
		at += len(line)
	}
	return end
}

// maxLine bounds the bytes through which an open quote is followed, since each line more is a parse of them all.
const maxLine = 4 << 10

// nextLine returns the line after the one that ends at end.
func nextLine(text string, end int) string {
	line, _, _ := strings.Cut(text[min(end+1, len(text)):], "\n")
	return line
}

// previousLine returns the line before the one that begins at start.
func previousLine(text string, start int) string {
	before := text[:max(start-1, 0)]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// commented reports whether a comment follows something else on a line.
func commented(line string) bool {
	line = strings.TrimSpace(line)
	return !strings.HasPrefix(line, "#") && (strings.Contains(line, " # ") || strings.Contains(line, "\t# "))
}

// OneLine reports whether a text has one line, or several that backslashes join.
func OneLine(text string) bool { return logicalEnd(text, 0) == len(text) }

// logicalEnd returns the end of the line at start, or of the last one that backslashes join to it.
func logicalEnd(text string, start int) int {
	for {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return len(text)
		}
		if !strings.HasSuffix(strings.TrimRight(text[start:start+length], " \t\r"), `\`) {
			return start + length
		}
		start += length + 1
	}
}

// Expressions returns a workflow's script with holes for its ${{ expressions }}.
func Expressions(script string) string {
	return patterns().placeholder.ReplaceAllStringFunc(script, func(found string) string {
		if strings.HasPrefix(found, "${{") {
			return strings.Repeat(many, len(found))
		}
		return found
	})
}

// mask makes a line that is written for a reader fit for the parser, and moves nothing in it.
// It reports whether it has cut off what may or may not be a remark.
func mask(line string) (masked string, cut bool) {
	if strings.ContainsAny(line, "<{%") {
		line = patterns().placeholder.ReplaceAllStringFunc(line, func(found string) string {
			if patterns().plural.MatchString(found) {
				return strings.Repeat(many, len(found))
			}
			return strings.Repeat(Hole, len(found))
		})
	}
	line = strings.ReplaceAll(strings.ReplaceAll(line, "…", "..."), "\u00a0", "  ")
	text := []byte(line)
	var quote byte
	depth := 0 // of the brackets of a synopsis
	for i := 0; i < len(text); i++ {
		c, first := text[i], i == 0 || text[i-1] == ' ' || text[i-1] == '\t'
		switch {
		case c == '\\' && quote != '\'':
			if rest, _, more := strings.Cut(line[i+1:], "\n"); strings.TrimSpace(rest) == "" && more {
				copy(text[i:], strings.Repeat(" ", len(line[i+1:])-len(strings.TrimLeft(line[i+1:], " \t\r\n"))+1))
				for i+1 < len(text) && text[i+1] == ' ' {
					i++
				}
			} else if strings.TrimSpace(rest) == "" {
				return string(text[:i]), true
			} else {
				i++
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && first:
			return string(text[:i]), false
		case (c == '`' || c == '^') && first && strings.TrimSpace(line[i+1:]) == "": // how Windows continues a line
			return string(text[:i]), true
		case depth == 0 && !first && (c == ' ' || c == '\t') && remarkAt(line[i:]):
			return string(text[:i]), true
		case c == '[' && (first || depth > 0 || text[i-1] == '=' || text[i-1] == '/' || strings.HasPrefix(line[i:], "[=")) && i > 0, (c == '(' || c == '{') && first && i > 0 && inCall(line[:i]), depth > 0 && c == '(':
			text[i], depth = notation[0], depth+1
		case depth > 0 && (c == ']' || c == ')' || c == '}'):
			text[i], depth = notation[0], depth-1
		case depth > 0 && c == '|':
			text[i] = ' '
		case strings.HasPrefix(line[i:], "...") && (i == 0 || line[i-1] != '/'):
			i += copy(text[i:], notation+notation+notation) - 1
		}
	}
	return string(text), false
}

func remarkAt(rest string) bool {
	if len(rest) < 4 || rest[0] == ' ' && (rest[1] < utf8.RuneSelf && !strings.ContainsAny(rest[1:2], " \t-:=</(") || rest[1] == '-' && rest[2] != ' ' && rest[2] != '>' && rest[3] != ' ') {
		return false // the usual case, of one space before the next word
	}
	rest, _, _ = strings.Cut(rest, "\n")
	return patterns().remark.MatchString(rest)
}

// inCall reports whether a bracket after before is among the words of a command, where a shell takes none.
func inCall(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before != "" && !strings.ContainsAny(before[len(before)-1:], "|&;()")
}
