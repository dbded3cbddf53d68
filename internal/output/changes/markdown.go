package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/opvet/opvet/internal/manifest/diff"
	"github.com/opvet/opvet/internal/output/report"
)

const (
	// maxComment keeps the Markdown within the 65,536 characters of a pull request comment.
	maxComment = 60_000
	// maxSubjects is how many operations or commands one item names.
	maxSubjects = 50
)

// group is one change, and all the operations or commands that have it.
type group struct {
	status, program, noun, where, message, reason string
}

func markdown(r Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Contract changes: %s\n", r.Summary())
	if r.Tokens != nil && len(r.Changes) > 0 {
		for _, c := range r.Tokens() {
			if c.Before != c.After {
				fmt.Fprintf(&b, "\nThe tools%s take %d tokens (%+d, from %d).\n", prefixed(" of ", c.Program), c.After, c.After-c.Before, c.Before)
			}
		}
	}
	for _, sentence := range r.Uncovered {
		fmt.Fprintf(&b, "\nNot covered: %s\n", prose(sentence))
	}
	groups, names := groupChanges(r.Changes)
	titles := map[string]string{diff.Breaking.String(): "Breaking", diff.CannotTell.String(): "Cannot tell", accepted: "Breaking, and accepted", diff.Compatible.String(): "Compatible"}
	left, heading := len(r.Changes), ""
	for _, g := range groups {
		var text string
		if title := titles[g.status] + prefixed(" in ", g.program); title != heading {
			heading, text = title, "\n#### "+title+"\n\n"
		}
		if text += item(g, names[g]); b.Len()+len(text) > maxComment {
			fmt.Fprintf(&b, "\n%d more are not shown.\n", left)
			break
		}
		b.WriteString(text)
		left -= len(names[g])
	}
	return b.String()
}

// groupChanges returns the different changes in the order of their sections, and the names that have each.
func groupChanges(changes []diff.Change) ([]group, map[group][]string) {
	var groups []group
	names := map[group][]string{}
	for _, c := range changes {
		// A subject is a noun and a quoted name, or a phrase such as "the root command".
		noun, quoted, _ := strings.Cut(c.Subject, " ")
		name, err := strconv.Unquote(quoted)
		if err != nil {
			noun = c.Subject
		}
		g := group{status(c), c.Program, noun, c.Where, message(c), c.Accepted}
		if names[g] == nil {
			groups = append(groups, g)
		}
		names[g] = append(names[g], name)
	}
	sections := []string{diff.Breaking.String(), diff.CannotTell.String(), accepted, diff.Compatible.String()}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(slices.Index(sections, a.status)-slices.Index(sections, b.status), strings.Compare(a.program, b.program))
	})
	return groups, names
}

func item(g group, names []string) string {
	subject := prose(g.noun)
	if len(names) > 1 {
		subject = fmt.Sprintf("%d %ss", len(names), subject)
	} else {
		subject += prefixed(" ", names[0])
	}
	text := "- " + subject + prefixed(", ", g.where) + ": " + prose(g.message)
	if len(names) > 1 {
		var spans []string
		for _, name := range names[:min(len(names), maxSubjects)] {
			spans = append(spans, code(name))
		}
		if len(names) > maxSubjects {
			spans = append(spans, fmt.Sprintf("and %d more", len(names)-maxSubjects))
		}
		text += " (" + strings.Join(spans, ", ") + ")"
	}
	if g.reason != "" {
		text += ". Reason: " + prose(g.reason)
	}
	return text + "\n"
}

// prefixed returns a prefix and a code span, or nothing for an empty text.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + code(text)
}

// prose leaves the plain words of a text as they are, and puts each run of the others in a code span.
func prose(text string) string {
	plain := func(word string) bool {
		return !strings.ContainsFunc(strings.TrimRight(word, ".,;:"), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`"'()`, r)
		})
	}
	var parts []string
	for words := strings.Split(text, " "); len(words) > 0; {
		n := slices.IndexFunc(words, plain)
		if n < 0 {
			n = len(words)
		}
		if n == 0 {
			parts, words = append(parts, words[0]), words[1:]
		} else {
			parts, words = append(parts, code(strings.Join(words[:n], " "))), words[n:]
		}
	}
	return strings.Join(parts, " ")
}

// code makes a code span, in which no name turns into a link, a mention or HTML.
func code(s string) string {
	s = report.Printable(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + s + fence
}
