package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/text/prose"
)

// second returns the second word of each command line that is more than loose. It demands that it is where its offset says.
func second(t *testing.T, kind Kind, text string) (words []string) {
	t.Helper()
	for _, ref := range Read(kind, []byte(text), func(s string) bool { return strings.Contains(s, "app") }).References {
		if len(ref.Words) > 1 && ref.Words[0].Text == "app" && ref.Setting > prose.Loose {
			w := ref.Words[1]
			if words = append(words, w.Text); !strings.HasPrefix(text[w.Offset:], w.Text) {
				t.Errorf("%q has no %q at %d", text, w.Text, w.Offset)
			}
		}
	}
	return words
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		text, want string
	}{
		{Markdown, "# T\n\n```sh\napp \\\n  one\n```\n\nRun `app two`.\n", "one two"},
		{Markdown, "> - x\n>   ```bash\n>   app \\\n>     one\n>   ```\n", "one"},
		{Markdown, "```console\n$ app one\napp output\n$ app wrong\nError: unknown command\n```\n", "one"},
		{Markdown, "```go\napp no\n```\n\n```\napp loose\n$ app one\n```\n", "one"},
		{Markdown, "Wrong:\n\n```sh\napp no\n```\n\n```sh\n# Before\napp no\n# After\napp one\n```\n", "one"},
		{Markdown, "`app no` was removed. Use `app one`, not `app no`.\n", "one"},
		{Markdown, "| a | b |\n|---|---|\n| `app no` | deprecated |\n| `app one` | new |\n", "one"},
		{Markdown, "## Release notes\n\n### x\n\n`app no`\n\n## Use\n\n`app one`\n\n- v1.2.0\n  - `app no`\n", "one"},
		{Markdown, "Release notes\n---\n\n`app no`\n\nUse\n---\n\nIt is\nremoved:\n\n```sh\napp no\n```\n\n- x\n- `app one`\n", "one"},
		{Markdown, "## Split\n\nWith App Pro, runs are split.\n\n### Use\n\n`app no`\n\n## Pro tips\n\n`app one`\n\n## Audit (Enterprise)\n\n`app no`\n", "one"},
		{Markdown, "## A\n\nWhat is shown below is not yet available.\n\n`app no`\n\n## B\n\nIf a rack is not yet available, wait.\n\n`app one`\n", "one"},
		{Markdown, "---\ntitle: App Pro\n---\n\n## Keys\n\n`app no`\n", ""},
		{Markdown, "## A\n\n- `app one`\n- `app no`{{< inline_pro >}}\n\n## B\n\n<EnterpriseAlert />\n\n`app no`\n\n## On a MacBook Pro\n\n`app two`\n", "one two"},
		{Markdown, "```sh\napp is a tool for racks.\n```\n", ""},
		{Script, "app \\\n  one\nx=$(app two)\n", "one two"},
		{Workflow, "steps:\n  - run: app one ${{ x }}\n  - name: app no\n    run: |\n      echo\n      app two\n  - run: app three\n", "one two three"},
		{Workflow, "steps:\n  - run: \"app one \\\"x\\\"\"\n  - run: >-\n      app\n      two\n  - run: app\n      three\n", "one two three"},
		{Workflow, "steps:\n  - run: |\n      cat <<EOF\n      app no\n      EOF\n      app one\n", "one"},
		{Markdown, "- x\n  ```yaml\n  - name: app no\n    run: app one\n  ```\n", "one"},
	} {
		for _, text := range []string{c.text, bom + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := second(t, c.kind, text); !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("%q gives %q, want %q", text, got, c.want)
			}
		}
	}
}

// TestAnyText demands that nothing panics, and that every offset lies within the file.
func TestAnyText(t *testing.T) {
	pieces := strings.Split("app |app|`|```sh\n|\n|\r\n|\\| |\t|'|\"|$(|)|<|>|[|]|...|…|# |<!-- |opvet:|opvet:ignore OP503 x|-->|- |> |run: |\\\n|$ |xargs -I|sudo -u|--x|{{|}}", "|")
	pieces = append(pieces, "|", "run: |\n  ")
	random := rand.New(rand.NewPCG(1, 0))
	for range 20000 {
		var text string
		for range 1 + random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, kind := range []Kind{Markdown, Script, Workflow} {
			content := Read(kind, []byte(text), func(string) bool { return true })
			for _, ref := range slices.Concat(content.References, prose.Sentences(text, func(word string) bool { return word == "app" })) {
				if last := ref.Words[len(ref.Words)-1]; last.Offset > len(text) {
					t.Fatalf("%q has a word at %d", text, last.Offset)
				}
			}
			for _, c := range content.Comments {
				if c.Start > c.End || c.End > len(text) {
					t.Fatalf("%q has a comment from %d to %d", text, c.Start, c.End)
				}
			}
		}
	}
}

func TestHistorical(t *testing.T) {
	for path, want := range map[string]bool{
		"CHANGELOG.md": true, "docs/release-notes/next.md": true, "site/blog/hello.md": true, "docs/2026-01-02-idea.md": true, "docs/v1.2/use.md": true,
		"README.md": false, "docs/commands/upgrade.md": false, "docs/ipv6.md": false, "scripts/releases.sh": false,
	} {
		if Historical(path) != want {
			t.Errorf("Historical(%q) is %t", path, !want)
		}
	}
}
