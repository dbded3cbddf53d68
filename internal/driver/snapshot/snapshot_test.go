package snapshot

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatChanges(t *testing.T) {
	const source = "package a\n\nimport \"os\"\n\nfunc F() { os.Exit(1) }\n"
	long := "// " + strings.Repeat("licence ", 1000) + "\n" + source
	start := map[string]string{"go.mod": "module m", "a/a.go": source, "a/a_test.go": source, "a/long_test.go": long, "b/b.go": source}
	for _, c := range []struct {
		file, text      string
		layout, content bool
	}{
		{"a/a.go", strings.Replace(source, "(1)", "(2)", 1), false, true},
		{"a/a.go", strings.Replace(source, "\nfunc", "\n// F exits.\nfunc", 1), false, true},
		{"a/a.go", strings.Replace(source, `"os"`, `"io"`, 1), true, true},
		{"a/a.go", strings.Replace(source, "\nfunc", "import \"io\"\nfunc", 1), true, true},
		{"a/a.go", "//go:build x\n\n" + source, true, true},
		{"a/a_test.go", strings.Replace(source, "(1)", "(2)", 1), false, false},
		{"a/long_test.go", strings.Replace(long, "package a", "package b", 1), true, false},
		{"a/new.go", source, true, true},
		{"a/x.c", "", true, false},
		{"b/go.mod", "module b", true, true},
		{"vendor/modules.txt", "", true, false},
		{"bin/tool", "", false, false},
		{"a/.a.go", source, false, false},
		{"a/testdata/a.go", source, false, false},
	} {
		dir := t.TempDir()
		write := func(name, text string) {
			name = filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		for name, text := range start {
			write(name, text)
		}
		before := Take([]string{dir}, false, nil, nil).Trees[0]
		write(c.file, c.text)
		after := Take([]string{dir}, false, nil, nil).Trees[0]
		if layout, content := before.Layout != after.Layout, before.Content != after.Content; layout != c.layout || content != c.content {
			t.Errorf("%s as %.60q: layout changed: %t, content changed: %t", c.file, c.text, layout, content)
		}
	}
}
