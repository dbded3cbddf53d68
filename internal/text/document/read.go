package document

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/opvet/opvet/internal/text/prose"
	"github.com/opvet/opvet/internal/text/shell"
)

// Content is what opvet reads in a document. All offsets count the bytes of the file.
type Content struct {
	Text       string
	References []prose.Reference
	// Comments are those that speak to opvet, in order.
	Comments []Comment
}

// Comment is a directive, or one of the markers around a generated section.
type Comment struct {
	// Text lacks the marks of a comment, and begins with "opvet:" or "/opvet".
	Text       string
	Start, End int
	// From and To bound what it covers, if it is a directive.
	From, To int
	// Level is that of a heading below the last one before it. It is 0 unless the comment is HTML.
	Level int
	// Nested is set if it is within another block.
	Nested bool
}

// Read returns the content of a document. wanted picks command lines by their raw text.
func Read(kind Kind, data []byte, wanted func(string) bool) Content {
	// Blanks keep the offsets, and mean nothing to a shell.
	source := string(data)
	r := &reader{Content: Content{Text: source}, source: strings.ReplaceAll(source, "\r\n", " \n"), wanted: wanted}
	switch kind {
	case Markdown:
		body := bytes.TrimPrefix(data, []byte(bom))
		r.base = len(data) - len(body)
		r.source = r.source[r.base:]
		r.markdown(body)
	case Script:
		r.script(strings.Replace(source, bom, "   ", 1), 0)
		r.hashComments(r.source, 0)
	case Workflow:
		body := strings.TrimPrefix(source, bom)
		r.workflow(body, len(source)-len(body))
		r.hashComments(r.source, 0)
	}
	return r.Content
}

const bom = "\ufeff"

type reader struct {
	Content
	source string
	base   int // the offset of source in the file
	wanted func(string) bool
	// level is that of the last heading, but for those in generated sections.
	level     int
	generated bool
	// skipped has the start and the end of each paragraph that was not searched for code spans, in order.
	skipped []text.Segment
}

func (r *reader) add(refs []prose.Reference, offset int) {
	for _, ref := range refs {
		for i := range ref.Words {
			ref.Words[i].Offset += r.base + offset
		}
		r.References = append(r.References, ref)
	}
}

func (r *reader) script(script string, offset int) {
	if r.wanted(script) {
		for _, call := range shell.Script(strings.NewReplacer("\\\r\n", " \\\n", "\r\n", " \n").Replace(script)) {
			r.add([]prose.Reference{{Call: call, Setting: prose.Run}}, offset)
		}
	}
}

// hashComments finds the directives of a script. Each covers its own command line or, if it stands alone, the next.
func (r *reader) hashComments(script string, offset int) {
	for done := 0; ; {
		i := strings.Index(script[done:], "opvet:")
		if i < 0 {
			return
		}
		i += done
		start := strings.LastIndexByte(script[:i], '\n') + 1
		line, _, _ := strings.Cut(script[i:], "\n")
		done = i + len(line)
		code, isComment := strings.CutSuffix(strings.TrimRight(script[start:i], " \t"), "#")
		if !isComment {
			continue
		}
		c := Comment{Text: strings.TrimSpace(line), Start: start + len(code), End: done, From: start, To: done}
		for c.From > 0 && strings.HasSuffix(strings.TrimSpace(script[:c.From]), `\`) {
			c.From = strings.LastIndexByte(script[:c.From-1], '\n') + 1
		}
		if strings.TrimSpace(code) == "" {
			for next := range strings.Lines(script[done:]) {
				c.To += len(next)
				if next = strings.TrimSpace(next); next != "" && next[0] != '#' && !strings.HasSuffix(next, `\`) {
					break
				}
			}
		}
		r.comment(c, offset)
	}
}

func (r *reader) comment(c Comment, offset int) {
	offset += r.base
	c.Start, c.End, c.From, c.To = c.Start+offset, c.End+offset, c.From+offset, c.To+offset
	r.Comments = append(r.Comments, c)
}

// markdownParser knows blocks and code spans, which is all that matters here.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)),
		parser.WithParagraphTransformers(util.Prioritized(skipper{}, 100)),
	)
})

// A markdownSource is what the parser reads. It leads the skipper to the document's reader.
type markdownSource struct {
	text.Reader
	document *reader
}

// skipper empties the paragraphs that name no program. Most do not, and the search for code spans is most of a parse.
type skipper struct{}

func (skipper) Transform(n *ast.Paragraph, source text.Reader, _ parser.Context) {
	r, lines := source.(markdownSource).document, n.Lines()
	if whole := r.extent(n); !r.wanted(r.source[whole.Start:whole.Stop]) {
		r.skipped = append(r.skipped, whole)
		lines.SetSliced(0, 1)
		lines.Set(0, text.NewSegment(whole.Start, whole.Start))
	}
}

// extent returns where the text of a block is, which must have lines.
func (r *reader) extent(n ast.Node) text.Segment {
	start, end := n.Lines().At(0).Start, n.Lines().At(n.Lines().Len()-1).Stop
	if start == end {
		if i, found := slices.BinarySearchFunc(r.skipped, start, func(s text.Segment, start int) int { return s.Start - start }); found {
			return r.skipped[i]
		}
	}
	return text.NewSegment(start, end)
}

// shells are the languages of a block of command lines. Those of plain blocks may hold anything.
var (
	shells = strings.Fields("sh bash zsh shell console shell-session shellsession sh-session terminal")
	plain  = []string{"", "text", "txt", "plain", "plaintext", "none", "powershell", "pwsh", "ps1", "cmd", "bat", "fish"}
)

func (r *reader) markdown(data []byte) {
	var historyLevel int // that of the heading of a section about other versions or editions, while it lasts
	sectionLevel := 1    // that of the last heading
	var caption string   // the heading or the paragraph before a block
	_ = ast.Walk(markdownParser().Parse(markdownSource{text.NewReader(data), r}), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if item, ok := n.(*ast.ListItem); ok && entering && r.otherVersion(item) {
			return ast.WalkSkipChildren, nil
		}
		if !entering || n.Type() != ast.TypeBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		whole := r.extent(n)
		start, end, raw := whole.Start, whole.Stop, r.source[whole.Start:whole.Stop]
		if kind := n.Kind(); historyLevel == 0 && (kind == ast.KindParagraph || kind == ast.KindTextBlock || kind == ast.KindHTMLBlock) && needsEdition(raw) {
			historyLevel = sectionLevel
		}
		switch n := n.(type) {
		case *ast.HTMLBlock:
			r.htmlComments(n, start, end)
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock:
			language := strings.ToLower(string(n.Language(data)))
			disowned := historyLevel > 0 || !r.wanted(raw) || prose.Contrasts(caption) || prose.Denies(caption)
			switch {
			case disowned:
			case slices.Contains(shells, language):
				r.code(n, prose.Shown)
			case slices.Contains(plain, language):
				r.code(n, prose.Loose)
			case language == "yaml" || language == "yml":
				r.shownWorkflow(n)
			}
			raw = ""
		case *ast.CodeBlock:
			if historyLevel == 0 && r.wanted(raw) && !prose.Contrasts(caption) && !prose.Denies(caption) {
				r.code(n, prose.Loose)
			}
			raw = ""
		case *ast.Heading:
			if !r.generated {
				r.level = n.Level
			}
			if n.Level <= historyLevel {
				historyLevel = 0
			}
			if sectionLevel = n.Level; strings.TrimSpace(r.source[:start]) == "---" { // front matter, which holds the page's title
				sectionLevel = 1
			}
			if historyLevel == 0 && historicalHeading(raw) {
				historyLevel = n.Level
			} else if historyLevel == 0 && (namesEdition(raw, r.wanted) || needsEdition(raw)) {
				historyLevel = sectionLevel
			}
		}
		if caption = raw; historyLevel == 0 && r.wanted(raw) {
			r.spans(n, raw, start)
		}
		return ast.WalkSkipChildren, nil
	})
}

// otherVersion reports whether an item of a list is the notes of one release, or a task that is still to do.
func (r *reader) otherVersion(item *ast.ListItem) bool {
	if !item.HasChildren() || item.FirstChild().Lines().Len() == 0 {
		return false
	}
	title, _, _ := strings.Cut(r.source[item.FirstChild().Lines().At(0).Start:], "\n")
	return strings.HasPrefix(title, "[ ] ") || item.ChildCount() > 1 && hasVersion(title)
}

func (r *reader) code(n ast.Node, setting prose.Setting) {
	block, start := r.block(n)
	r.add(prose.Block(block, setting, r.wanted), start)
	r.hashComments(block, start)
}

// shownWorkflow reads a workflow that is shown for the reader's own repository, where "go run" leads elsewhere.
func (r *reader) shownWorkflow(n ast.Node) {
	first := len(r.References)
	block, start := r.block(n)
	r.workflow(block, start)
	r.hashComments(block, start)
	for i := first; i < len(r.References); i++ {
		r.References[i].Moved, r.References[i].Setting = true, prose.Quoted
	}
}

// block returns the lines of a block of code, with spaces in place of the marks of lists and quotes, and where they begin.
func (r *reader) block(n ast.Node) (string, int) {
	lines := n.Lines()
	start := strings.LastIndexByte(r.source[:lines.At(0).Start], '\n') + 1
	block := bytes.Repeat([]byte(" "), lines.At(lines.Len()-1).Stop-start)
	for i := range lines.Len() {
		copy(block[lines.At(i).Start-start:], r.source[lines.At(i).Start:lines.At(i).Stop])
	}
	return string(block), start
}

// spans reads the code spans of a paragraph, whose text begins at offset.
func (r *reader) spans(n ast.Node, paragraph string, offset int) {
	for span := n.FirstChild(); span != nil; span = span.NextSibling() {
		first, isText := span.FirstChild().(*ast.Text)
		if span.Kind() != ast.KindCodeSpan || !isText {
			continue
		}
		start, end := first.Segment.Start-offset, span.LastChild().(*ast.Text).Segment.Stop-offset
		from, to := 0, len(paragraph)
		if strings.HasPrefix(paragraph, "|") { // a row of a table is a sentence
			from = strings.LastIndexByte(paragraph[:start], '\n') + 1
			to = end + strings.IndexByte(paragraph[end:]+"\n", '\n')
		}
		refs := prose.Inline(paragraph[from:to], start-from, end-from, r.wanted)
		if strings.HasSuffix(paragraph[:start], "[`") && strings.HasPrefix(paragraph[end:], "`]") { // it names what a link leads to
			for i := range refs {
				refs[i].Setting = prose.Loose
			}
		}
		r.add(refs, offset+from)
	}
}

// htmlComments finds the comments that speak to opvet in a block of HTML. A directive covers the next block.
func (r *reader) htmlComments(n *ast.HTMLBlock, start, end int) {
	if n.HasClosure() {
		end = n.ClosureLine.Stop
	}
	for {
		before, rest, _ := strings.Cut(r.source[start:end], "<!--")
		body, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return
		}
		c := Comment{Text: strings.TrimSpace(body), Start: start + len(before), End: end - len(after)}
		if start = c.End; strings.HasPrefix(c.Text, "opvet:") || c.Text == "/opvet" {
			next := n.NextSibling()
			for next != nil && next.Kind() == ast.KindHTMLBlock {
				next = next.NextSibling()
			}
			c.From, c.To = c.End, max(c.End, r.endOf(next))
			c.Level, c.Nested = max(r.level, 1)+1, n.Parent().Kind() != ast.KindDocument || n.HTMLBlockType != ast.HTMLBlockType2
			r.generated = c.Text != "/opvet" && (r.generated || !strings.HasPrefix(c.Text, "opvet:ignore"))
			r.comment(c, 0)
		}
	}
}

// endOf returns where a block's text ends.
func (r *reader) endOf(n ast.Node) int {
	for ; n != nil && n.Type() == ast.TypeBlock; n = n.LastChild() {
		if n.Lines().Len() > 0 {
			return r.extent(n).Stop
		}
	}
	return 0
}
