package changes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/manifest/diff"
)

func TestMarkdown(t *testing.T) {
	got := markdown(Report{
		Changes: []diff.Change{
			{Verdict: diff.Breaking, Program: "app", Subject: `command "old"`, Message: "removed", Accepted: "Unused since v2, ask @team"},
			{Verdict: diff.Breaking, Program: "app", Subject: "the root command", Where: "`x`", Message: "now allows <img>\n[a](b) and www.example.com"},
			{Program: "app", Subject: `operation "a"`, Where: "request.page", Message: "added"},
			{Program: "app", Subject: `operation "b"`, Where: "request.page", Message: "added"},
		},
		Tokens: func() []Cost { return []Cost{{"app", 100, 120}, {"same", 5, 5}} },
	})
	want := strings.ReplaceAll(`### Contract changes: 1 breaking, 0 cannot tell, 2 compatible, 1 accepted

The tools of 'app' take 120 tokens (+20, from 100).

#### Breaking in 'app'

- the root command, '' 'x' '': now allows '<img>\n[a](b)' and 'www.example.com'

#### Breaking, and accepted in 'app'

- command 'old': removed. Reason: Unused since v2, ask '@team'

#### Compatible in 'app'

- 2 operations, 'request.page': added ('a', 'b')
`, "'", "`")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var many []diff.Change
	for i := range 5000 {
		many = append(many, diff.Change{Subject: `operation "a"`, Where: fmt.Sprint(i), Message: "added"})
	}
	if got := markdown(Report{Changes: many}); len(got) > 65536 || !strings.HasSuffix(got, "more are not shown.\n") {
		t.Errorf("a comment of %d bytes", len(got))
	}
}
