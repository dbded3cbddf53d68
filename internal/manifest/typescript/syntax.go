package typescript

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// expression is a type, with the lines of its doc comment.
type expression struct {
	text     string
	operator string   // the | or & that joins its outermost operands, if any
	operands []string // of a union, without their comments
	notes    []string
}

func atom(text string) expression { return expression{text: text} }

// within returns e with its comment, as an operand of an operator that may bind more tightly.
func (e expression) within(operator string) string {
	text := e.text
	if e.operator != "" && e.operator != operator && operator != "|" {
		text = "(" + text + ")"
	}
	if len(e.notes) > 0 {
		return "/** " + strings.Join(e.notes, " ") + " */ " + text
	}
	return text
}

func (e expression) alternatives() []string {
	if e.operator == "|" {
		return e.operands
	}
	return []string{e.text}
}

func union(operands []expression) expression { return join(operands, "|", "never") }

func intersection(operands []expression) expression { return join(operands, "&", "unknown") }

// join combines types. The neutral one drops out, and leaves its comment to the whole.
func join(operands []expression, operator, neutral string) expression {
	if len(operands) == 1 {
		return operands[0]
	}
	var kept []expression
	var notes []string
	seen := map[string]bool{}
	for _, e := range operands {
		if text := e.within(operator); e.text == neutral {
			notes = append(notes, e.notes...)
		} else if !seen[text] {
			seen[text], kept = true, append(kept, e)
		}
	}
	whole := atom(neutral)
	if len(kept) == 1 {
		whole = kept[0]
	} else if len(kept) > 1 {
		whole.operator = operator
		var texts []string
		for _, e := range kept {
			texts, whole.operands = append(texts, e.within(operator)), append(whole.operands, e.alternatives()...)
		}
		whole.text = strings.Join(texts, " "+operator+" ")
	}
	whole.notes = slices.Concat(whole.notes, notes)
	return whole
}

func comment(lines []string, indent string) string {
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return indent + "/** " + lines[0] + " */\n"
	}
	var b strings.Builder
	b.WriteString(indent + "/**\n")
	for _, line := range lines {
		b.WriteString(strings.TrimRight(indent+" * "+line, " ") + "\n")
	}
	return b.String() + indent + " */\n"
}

var (
	// inert keeps text from ending its comment, and from being read as a tag or as @ts-ignore.
	inert = strings.NewReplacer("*/", `*\/`, "@", `\@`, "\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")
	// JSON lets these line ends stand in a string.
	oneLine = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`, "\u0085", `\u0085`)
)

// prose returns a text as the lines of a comment.
func prose(text string) []string {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return strings.Split(inert.Replace(text), "\n")
}

func jsonText(n *jsonv.Node) string { return oneLine.Replace(string(n.Compact())) }

func quote(s string) string { return jsonText(jsonv.NewString(s)) }

func propertyName(key string) string {
	if jsonv.IsIdentifier(key) {
		return key
	}
	return quote(key)
}

const emptyObject = "{ [key: string]: never }"

// literal returns the type whose only value is v.
func literal(v *jsonv.Node) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, literal(item))
	}
	for _, m := range v.Sorted() {
		parts = append(parts, propertyName(m.Key)+": "+literal(m.Value))
	}
	switch {
	case v.Is(jsonv.Array):
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Is(jsonv.Object) && parts == nil:
		return emptyObject
	case v.Is(jsonv.Object):
		return "{ " + strings.Join(parts, "; ") + " }"
	}
	return jsonText(v)
}
