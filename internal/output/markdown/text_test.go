package markdown

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
)

// TestTextStaysText renders random text as a paragraph, in a table and as code, and demands that it comes out as it went in.
func TestTextStaysText(t *testing.T) {
	pieces := strings.Split("a|_b_|snake_case|*|**|`|``|<b>|</b>|<!-- /opvet -->|&amp;|[x](y)|![|\\|#|-|--|---|+|1.|2)|~~|>|=|$| |  |\n|\n\n|\t|\r", "|")
	pieces = append(pieces, "|")
	md := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	own := regexp.MustCompile(`</?(p|code|pre|table|thead|tbody|tr|th|td)( class="language-text")?>`)
	visible := strings.NewReplacer("`", "", " ", "", "\n", "", "\t", "", "\r", "")
	random := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		var text string
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		var cell Reference
		cell.table([]string{"", ""}, [][]string{{Text(text), "z"}})
		for source, want := range map[string]string{
			Text(text): text, cell.String(): text + "z", Code("a" + text): "a" + text, strings.Join(paragraphs(text), "\n\n"): text,
		} {
			var out bytes.Buffer
			if err := md.Convert([]byte(source), &out); err != nil {
				t.Fatal(err)
			}
			bare := own.ReplaceAllString(out.String(), "")
			if strings.Contains(bare, "<") || visible.Replace(html.UnescapeString(bare)) != visible.Replace(want) {
				t.Fatalf("%q is written as %q, and shows as %q", text, source, &out)
			}
		}
	}
}
