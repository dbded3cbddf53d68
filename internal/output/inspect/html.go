package inspect

import (
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
)

var (
	//go:embed page/page.html
	shell string
	//go:embed page/page.css
	style string
	//go:embed page/views.js
	views string
	//go:embed page/search.js
	search string
	//go:embed page/page.js
	script string
)

// writeHTML prints one page that needs nothing else. The surface is in it as JSON, which its script
// shows as text only; its policy lets no other script run, and nothing load.
func writeHTML(w io.Writer, page *Page) error {
	data, err := json.Marshal(struct { // which escapes <, so that nothing can end the element
		document
		Findings   []placed `json:"findings"`
		Incomplete string   `json:"incomplete,omitempty"`
	}{page.document(), place(page), page.Incomplete})
	if err != nil {
		return err
	}
	// A browser reads CRLF as LF before it hashes.
	css, js := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(views+search+script, "\r", "")
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(page.Title), "{{style}}", css, "{{script}}", js, "{{data}}", string(data),
		"{{policy}}", fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", digest(css), digest(js)),
	).WriteString(w, shell)
	return err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// placed is a finding with the operations and commands that it is about, as "operation/NAME" and "command/PATH".
type placed struct {
	finding.Finding
	About []string `json:"about"`
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// place goes by the first name in a finding's message, since a helper's line may serve many commands.
// Where the message has none, it goes by the lines.
func place(page *Page) []placed {
	type line struct {
		file   string
		number int
	}
	names, lines := map[string][]string{}, map[line][]string{}
	note := func(subject string, at finding.Position) {
		lines[line{at.File, at.Line}] = append(lines[line{at.File, at.Line}], subject)
	}
	for _, o := range page.Operations {
		names[o.Name] = append(names[o.Name], "operation/"+o.Name)
		note("operation/"+o.Name, o.Position)
	}
	for _, root := range page.Commands {
		for c := range root.Tree() {
			names[c.Path] = append(names[c.Path], subjectsOf(c)...)
			note("command/"+c.Path, c.Position)
			for _, flag := range c.Flags {
				note("command/"+c.Path, flag.Position)
			}
		}
	}
	all := make([]placed, len(page.Findings))
	for i, f := range page.Findings {
		var about []string
		for _, literal := range quoted.FindAllString(f.Message, -1) {
			if name, err := strconv.Unquote(literal); err == nil && about == nil {
				about = names[name]
			}
		}
		if about == nil {
			about = slices.Clone(lines[line{f.File, f.Line}])
			for _, related := range f.Related {
				about = append(about, lines[line{related.File, related.Line}]...)
			}
		}
		all[i] = placed{f, orEmpty(slices.Compact(slices.Sorted(slices.Values(about))))}
	}
	return all
}

func subjectsOf(c *inventory.Command) []string {
	if c.Projection != nil {
		return []string{"command/" + c.Path, "operation/" + c.Projection.Operation}
	}
	return []string{"command/" + c.Path}
}
