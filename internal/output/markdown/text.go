package markdown

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var patterns = sync.OnceValue(func() (p struct{ span, special, opening, laidOut *regexp.Regexp }) {
	p.span = regexp.MustCompile("`[^`<]+`")
	// An underscore within a word is no emphasis, and names have many.
	p.special = regexp.MustCompile("[\\\\`*\\[\\]|~#$]|\\b_+|_+\\b")
	p.opening = regexp.MustCompile(`^(\d*)([-+=.)])(\s|-|=|$)`)
	p.laidOut = regexp.MustCompile(`(?m)^([ \t]|[-*+•$] |\d+[.)] )|\S {3,}\S`)
	return p
})

// clean drops what a terminal or a renderer would act on.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, "\ufffd"))
}

// Text returns users' text as one line of Markdown that shows just that text. What it has in back quotes shows as code.
func Text(text string) string {
	text = strings.Join(strings.Fields(clean(text)), " ")
	escape := func(part string) string {
		part = patterns().special.ReplaceAllStringFunc(part, func(found string) string { return strings.Repeat(`\`+found[:1], len(found)) })
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(part)
	}
	var out strings.Builder
	done := 0
	for _, at := range patterns().span.FindAllStringIndex(text, -1) {
		// Next to another back quote it would be a longer fence, and a bar would end a table's cell.
		if strings.HasSuffix(text[:at[0]], "`") || strings.HasPrefix(text[at[1]:], "`") || strings.Contains(text[at[0]:at[1]], "|") {
			continue
		}
		out.WriteString(escape(text[done:at[0]]) + text[at[0]:at[1]])
		done = at[1]
	}
	return patterns().opening.ReplaceAllString(out.String()+escape(text[done:]), `$1\$2$3`)
}

// Code returns text as a code span on one line.
func Code(text string) string {
	text = strings.NewReplacer("\n", " ", "\t", " ").Replace(clean(text))
	if strings.TrimSpace(text) == "" {
		return "`\"" + text + "\"`"
	}
	fence := fenceFor(text, "`")
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// fenced returns text as a block of code, without the indentation that all its lines share.
func fenced(language, text string) string {
	text = dedent(clean(text))
	fence := fenceFor(text, "```")
	return fence + language + "\n" + text + "\n" + fence
}

func dedent(text string) string {
	lines := strings.Split(strings.TrimRightFunc(text, unicode.IsSpace), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	margin := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for _, line := range lines {
		for strings.TrimSpace(line) != "" && !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, margin), " \t")
	}
	return strings.Join(lines, "\n")
}

// paragraphs returns help as blocks. One that is laid out by hand, as a list or a table is, keeps its layout.
func paragraphs(help string) (blocks []string) {
	for paragraph := range strings.SplitSeq(dedent(clean(help)), "\n\n") {
		if strings.TrimSpace(paragraph) != "" && patterns().laidOut.MatchString(paragraph) {
			blocks = append(blocks, fenced("text", paragraph))
		} else {
			blocks = append(blocks, Text(paragraph))
		}
	}
	return blocks
}
