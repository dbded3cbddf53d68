package install

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed gopls.txtar
var goplsFiles []byte

const goplsModule = "golang.org/x/tools/gopls"

var gopls = &Host{
	Name: "gopls", module: goplsModule, prepare: prepareGopls,
	Advice: func(path string) string {
		return fmt.Sprintf(`VS Code, in settings.json:

    "go.alternateTools": { "gopls": %q }

Neovim, in init.lua:

    vim.lsp.config("gopls", { cmd = { %[1]q } })
`, path)
	},
}

// A hook is text of gopls that the added files rely on. It must be there once, and is replaced if patch is set.
type hook struct{ file, text, patch string }

// gopls takes no outside analyzers, so opvet goes into a copy of its source.
var goplsHooks = []hook{
	{"internal/settings/default.go", "defaultOptions = &Options{", ""},
	{"internal/cache/view.go", "type View struct {", "type View struct { opvet opvetChecker"},
	{"internal/cache/analysis.go", "func (s *Snapshot) Analyze(", "func (s *Snapshot) analyzeWithoutOpvet("},
}

func prepareGopls(b *build, version string) ([]string, error) {
	file, err := b.goMod(goplsModule, version)
	if err != nil {
		return nil, err
	}
	var info moduleInfo
	if err := b.decode(&info, "mod", "download", "-json", goplsModule+"@"+version); err != nil {
		return nil, err
	}
	if err := os.CopyFS(b.dir, os.DirFS(info.Dir)); err != nil {
		return nil, err
	}
	for _, h := range goplsHooks {
		if err := h.apply(b.dir); err != nil {
			return nil, err
		}
	}
	if err := b.extract(goplsFiles); err != nil {
		return nil, err
	}
	var edits []string
	for _, r := range file.Require {
		if r.Mod.Path == "golang.org/x/tools" { // gopls uses its internal packages, so no other version will do
			edits = append(edits, "-replace="+r.Mod.Path+"="+r.Mod.String())
		}
	}
	// With -trimpath, the build cache serves the next copy, which is in another folder.
	return []string{"-trimpath", "-ldflags=-X main.version=" + version + "+opvet"}, b.require(edits...)
}

func (h hook) apply(dir string) error {
	name := filepath.Join(dir, h.file)
	data, err := os.ReadFile(name)
	if err != nil || strings.Count(string(data), h.text) != 1 {
		return fmt.Errorf("this opvet does not know where to join it: %s does not hold %q once; a newer opvet may", h.file, h.text)
	}
	if h.patch == "" {
		return nil
	}
	return os.WriteFile(name, []byte(strings.Replace(string(data), h.text, h.patch, 1)), 0o600)
}
