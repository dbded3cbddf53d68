package embeds_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/opvet/opvet/internal/engine/embeds"
)

func TestPatterns(t *testing.T) {
	got := embeds.Patterns([]byte("//go:embed a.json \"b c.md\"\t`all:d`\r\nvar x string\n//go:embed \"e"))
	if want := []string{"a.json", "b c.md", "all:d", `"e`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"d/a.json": {Data: []byte("{}")}, "d/_b.md": {}, "d/c.png": {}, "d/e.txt": {Data: []byte{0xff}},
		"d/module/go.mod": {}, "large.json": {Data: make([]byte, 2<<20)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{ // a question mark follows a file whose text is not known
		"d":          "d/a.json d/c.png? d/e.txt?",
		"all:d":      "d/_b.md d/a.json d/c.png? d/e.txt?",
		"d/*.md":     "d/_b.md",
		"large.json": "",
		"../d":       "",
		"[":          "",
	} {
		var names []string
		for _, f := range embeds.Load(dir, pattern) {
			names = append(names, f.Name+map[bool]string{false: "?"}[f.Known])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
