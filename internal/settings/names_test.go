package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
)

const tree = `
-- work/go.work --
use (
	./app
	./lib
)
-- work/app/go.mod --
module example.com/app
-- work/app/cmd/app/main.go --
//go:build pro
package main
-- work/app/i18n/i18n.go --
package i18n
type Func func(key, text string) string
type Catalog[T any] struct{}
type Source interface{ Lookup(key string) string }
func (*Catalog[T]) Text(key, text string) string { return text }
func Translate(text string) string { return text }
-- work/app/i18n/gen.go --
//go:build ignore
package main
-- work/app/api.json --
-- work/lib/go.mod --
module example.com/lib
-- work/lib/cmd/lib/main.go --
package main
-- work/unused/go.mod --
module example.com/unused
-- dep.v2/dep.go --
package dep
func T(text string) string { return text }
`

// unpack writes the tree, with a settings file in one of its folders.
func unpack(t *testing.T, folder, text string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(tree + "-- " + folder + "/.opvet.yml --\n" + text)))
	root := t.TempDir()
	if err != nil || os.CopyFS(root, files) != nil {
		t.Fatal("cannot unpack", err)
	}
	return root
}

func check(root, dir string) error {
	s, err := settings.Find(filepath.Join(root, dir))
	if err != nil {
		return err
	}
	return s.CheckNames(func(path string) string {
		return map[string]string{"gopkg.in/dep.v2": filepath.Join(root, "dep.v2")}[path]
	})
}

func demand(t *testing.T, text string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", text, err, want)
	}
}

func TestSettingsNameSomething(t *testing.T) {
	passthrough := func(name string) string { return "passthrough: [{func: " + name + "}]" }
	for text, want := range map[string]string{
		`exclude: [./cmd/..., ./..., i18n/, "**/gen.go", "{cmd,gone}"]`: "",
		"exclude:\n- cmd\n- cmds": `:3: exclude: "cmds" matches no file`,
		"exclude: [gen.go]":       "matches no file",
		"exclude: [./gone/...]":   "matches no file",
		"exclude: [../lib]":       "matches no file",
		passthrough("example.com/app/i18n.Translate, argument: 1"):      "",
		passthrough("example.com/app/i18n.Func, argument: 2"):           "",
		passthrough("example.com/app/i18n.Catalog.Text, argument: 2"):   "",
		passthrough("example.com/app/i18n.Source.Lookup, argument: 1"):  "",
		passthrough("gopkg.in/dep.v2.T, argument: 1"):                   "",
		passthrough("example.com/app/i18n.Translat, argument: 1"):       `did you mean "Translate"?`,
		passthrough("example.com/app/i18n.Catalog, argument: 1"):        "has no function",
		passthrough("example.com/app/i18n.Translate, argument: 2"):      "has no argument 2",
		passthrough("i18n.Translate, argument: 1"):                      "there is no package",
		"manifests: [{package: ./cmd/app, file: a.json}]":               "",
		"manifests: [{package: example.com/app/cmd/app, file: a.json}]": "",
		"manifests: [{package: ./cmd/ap, file: a.json}]":                "./cmd/ap is not a main package",
		"manifests: [{package: ./i18n, file: a.json}]":                  "is not a main package",
		"manifests: [{openrpc: apis.json, file: a.json}]":               "apis.json does not exist",
		"helpers: [./cmd/..., cmd/app, example.com/app/...]":            "",
		"helpers: [./cmd]":      "names no main package",
		"helpers: [./i18n/...]": "names no main package",
		"manifests: [{package: ./cmd/app, file: ../lib/a.json}]":                                   "",
		"manifests: [{package: ./cmd/app, file: ../../a.json}]":                                    "../../a.json is outside the workspace",
		"manifests: [{package: ./cmd/app, file: /a.json}]":                                         "/a.json is outside",
		"manifests: [{package: ./cmd/app, file: out/a.json}]":                                      "out/a.json is outside",
		"manifests: [{package: ./cmd/app, file: dangling.json}]":                                   "dangling.json is outside",
		"manifests: [{openrpc: ../../dep.v2/dep.go, file: a.json}]":                                "dep.go is outside",
		"manifests: [{openrpc: api.json, file: ./api.json}]":                                       "both a manifest and the source",
		"manifests:\n- {package: cmd/app, file: a}\n- {openrpc: api.json, file: ./A}":              ":3: ./A is already the file of the manifest on line 2",
		"manifests:\n- {package: cmd/app, file: a}\n- {package: example.com/app/cmd/app, file: b}": "already has a manifest on line 2",
	} {
		root := unpack(t, "work/app", text)
		for link, target := range map[string]string{"out": "../../dep.v2", "dangling.json": "../../new.json"} {
			if err := os.Symlink(target, filepath.Join(root, "work/app", link)); err != nil {
				t.Skip(err)
			}
		}
		demand(t, text, check(root, "work/app"), want)
	}
	const text = "manifests: [{openrpc: go.mod, file: ../notes.txt}]"
	demand(t, text, check(unpack(t, "work/unused", text), "work/unused"), "../notes.txt is outside the module")
}

func TestWorkspaceSettings(t *testing.T) {
	root := unpack(t, "work", `tests: on
exclude: [app/i18n]
helpers: [lib/cmd/...]
manifests:
- {package: ./app/cmd/app, file: api/app.json}
- {package: example.com/lib/cmd/lib, file: api/lib.json}
`)
	at := func(name string) string { return filepath.Join(root, "work", name) }
	find := func(dir string) *settings.Settings {
		s, err := settings.Find(at(dir))
		if err != nil {
			t.Fatal(err)
		}
		demand(t, dir, check(root, "work/"+dir), "")
		return s
	}
	app, lib, top := find("app/cmd"), find("lib"), find(".")
	if !app.Tests || !app.Excluded(at("app/i18n/i18n.go")) || app.Root != at("app") || app.File() != at(".opvet.yml") ||
		len(app.Manifests) != 1 || app.ManifestOf("example.com/app/cmd/app", at("app/cmd/app")) != at("api/app.json") {
		t.Errorf("in a module: %+v", app)
	}
	if !lib.IsHelper("example.com/lib/cmd/lib", at("lib/cmd/lib")) || app.IsHelper("example.com/app/cmd/app", at("app/cmd/app")) ||
		lib.ManifestOf("example.com/lib/cmd/lib", at("lib/cmd/lib")) != at("api/lib.json") {
		t.Errorf("in the other module: %+v", lib)
	}
	if !top.Tests || len(top.Manifests) != 2 {
		t.Errorf("beside go.work: %+v", top)
	}
	if find("unused").Tests {
		t.Error("a module outside the workspace has its settings")
	}
	before := settings.Salt(at("lib"))
	if err := os.WriteFile(at(".opvet.yml"), []byte("tests: on # edited"), 0o600); err != nil || settings.Salt(at("lib")) == before {
		t.Error("the salt ignores the workspace's file", err)
	}
	if err := os.WriteFile(at("lib/.opvet.yml"), nil, 0o600); err != nil || find("lib").Tests {
		t.Error("a module's own file does not replace the workspace's", err)
	}
}

func TestSeverities(t *testing.T) {
	usual := rule.Info{Code: "OP301", Name: "usual", Severity: finding.Error}
	optional := rule.Info{Code: "OP601", Name: "optional", Severity: finding.Warning, Off: true}
	for text, want := range map[string]string{
		"":                                      "error off",
		"rules: {usual: warning, optional: on}": "warning warning",
		"rules: {OP301: false, OP601: error}":   "off error",
		"rules: {OP301: &a warning, optional: *a}": "warning warning",
	} {
		s, err := settings.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range []rule.Info{usual, optional} {
			got = append(got, map[bool]string{false: "off", true: string(s.Severity(r))}[s.Enabled(r)])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
