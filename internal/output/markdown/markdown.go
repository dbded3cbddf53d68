// Package markdown writes the reference of a program's tools and commands, as its maintainers would publish it.
// What is hidden from the program's help, or is not known, is left out.
package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/output/inventory"
)

// Reference is some Markdown, block by block.
type Reference struct {
	blocks []string
	// Unknown counts the descriptions, schemas and lists that are missing from it, since they are not known.
	Unknown int
}

// String returns the text, which ends with a line break unless it is empty.
func (r *Reference) String() string {
	if len(r.blocks) == 0 {
		return ""
	}
	return strings.Join(r.blocks, "\n\n") + "\n"
}

func (r *Reference) add(blocks ...string) {
	r.blocks = append(r.blocks, slices.DeleteFunc(blocks, func(block string) bool { return block == "" })...)
}

// Heading adds a heading, whose title is Markdown.
func (r *Reference) Heading(level int, title string) {
	const deepest = 6
	r.add(strings.Repeat("#", min(level, deepest)) + " " + title)
}

// table leaves out the columns that are empty.
func (r *Reference) table(heads []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var lines []string
	for _, row := range slices.Concat([][]string{heads, slices.Repeat([]string{"---"}, len(heads))}, rows) {
		var cells []string
		for i, cell := range row {
			if slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
				cells = append(cells, strings.TrimRight(" "+bars.Replace(cell), " ")+" |")
			}
		}
		lines = append(lines, "|"+strings.Join(cells, ""))
	}
	r.add(strings.Join(lines, "\n"))
}

// bars escapes those within code spans. Text has escaped its own.
var bars = strings.NewReplacer(`\|`, `\|`, "|", `\|`)

// text returns a string of the surface, and counts one that is not known.
func (r *Reference) text(n *jsonv.Node) string {
	if n.Is(jsonv.Unknown) {
		r.Unknown++
	}
	return n.Str()
}

// link returns a name as a link to the heading that it is, by the anchor that GitHub gives that.
func link(name string) string {
	anchor := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return "[" + Code(name) + "](#" + anchor + ")"
}

// firstSentence returns as much of a description as suits a table.
func firstSentence(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	for i := range len(text) - 2 {
		if text[i] == '.' && text[i+1] == ' ' && unicode.IsUpper(rune(text[i+2])) {
			return text[:i+1]
		}
	}
	return text
}

// sentences joins the parts that are not empty, and ends each but a lone one with a full stop.
func sentences(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	for i, part := range parts {
		if len(parts) > 1 && !strings.ContainsAny(part[len(part)-1:], ".!?:") {
			parts[i] += "."
		}
	}
	return strings.Join(parts, " ")
}

func when(cond bool, text string) string {
	if cond {
		return text
	}
	return ""
}

func codes(words []string) string {
	spans := make([]string, len(words))
	for i, word := range words {
		spans[i] = Code(word)
	}
	return strings.Join(spans, ", ")
}

func oneOf(choices []string) string { return when(len(choices) > 0, "One of "+codes(choices)+".") }

// word returns a known value as a user would give it.
func word(value *jsonv.Node) string {
	if value.Is(jsonv.String) {
		return value.Text
	}
	return value.String()
}

func valueOf(value *jsonv.Node) string {
	if value == nil || !value.Known() {
		return ""
	}
	return Code(word(value))
}

func words(list *jsonv.Node) (all []string) {
	if list != nil && list.Known() {
		for _, item := range list.Items {
			all = append(all, word(item))
		}
	}
	return all
}

func isTrue(n *jsonv.Node) bool { return n != nil && n.Known() && n.String() == "true" }

// Surface adds the whole of a surface, under a heading for each of its parts.
func (r *Reference) Surface(s *inventory.Surface, level int) {
	part := func(title string, write func(*Reference)) {
		inner := new(Reference)
		if write(inner); len(inner.blocks) > 0 {
			r.Heading(level, title)
			r.add(inner.blocks...)
		}
		r.Unknown += inner.Unknown
	}
	part("Tools", func(r *Reference) { r.Tools(s.Operations, level+1) })
	part("Prompts", func(r *Reference) { r.prompts(s.Prompts) })
	part("Resources", func(r *Reference) { r.resources(s.Resources) })
	part("Commands", func(r *Reference) {
		for _, root := range s.Commands {
			r.Commands([]*inventory.Command{root}, level+1)
		}
	})
}
