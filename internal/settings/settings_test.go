package settings_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
)

var rules = []rule.Info{{Code: "OP203", Name: "tool-name"}, {Code: "OP301", Name: "flag-duplicate"}}

const full = `rules:
  tool-name: off
  op301: on
exclude: ["**/*_gen.go", ./legacy/]
tests: true
passthrough:
  - {func: example.com/m/i18n.T, argument: 2}
manifests:
  - {package: ./cmd/app, file: app.json}
build:
  goos: darwin
  tags: [pro]
`

func module(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	files["go.mod"] = "module m\n"
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func load(t *testing.T, text string) (*settings.Settings, error) {
	t.Helper()
	s, err := settings.Find(filepath.Join(module(t, map[string]string{settings.FileName: text}), "a", "b"))
	if err != nil {
		return nil, err
	}
	return s, s.Validate(rules)
}

func TestEveryKey(t *testing.T) {
	for name, text := range map[string]string{"plain": full, "windows": "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n")} {
		s, err := load(t, text)
		if err != nil {
			t.Fatal(name, err)
		}
		if s.Enabled(rules[0]) || !s.Enabled(rules[1]) || !s.Tests ||
			!reflect.DeepEqual(s.Build, settings.Build{GOOS: "darwin", GOARCH: "amd64", Tags: []string{"pro"}}) ||
			s.Passthrough[0] != (settings.Passthrough{Func: "example.com/m/i18n.T", Argument: 2}) ||
			s.Manifests[0] != (settings.Manifest{Package: "./cmd/app", File: "app.json"}) {
			t.Errorf("%s: got %+v", name, s)
		}
		for file, want := range map[string]bool{"a_gen.go": true, "x/a_gen.go": true, "legacy/x/a.go": true, "x/legacy/a.go": false, "a.go": false, "../a_gen.go": false} {
			if got := s.Excluded(s.Path(file)); got != want {
				t.Errorf("Excluded(%s) = %t", file, got)
			}
		}
	}
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "rules:\nexclude:\nbuild:\n"} {
		s, err := load(t, text)
		if err != nil || !reflect.DeepEqual(s, settings.Default(s.Root)) {
			t.Errorf("%q: got %+v, %v", text, s, err)
		}
	}
}

func TestRereads(t *testing.T) {
	root := module(t, map[string]string{})
	for _, text := range []string{"tests: off", "tests:  on"} {
		if err := os.WriteFile(filepath.Join(root, settings.FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if s, err := settings.Find(root); err != nil || s.Tests != strings.HasSuffix(text, "on") {
			t.Errorf("%q: got %+v, %v", text, s, err)
		}
	}
}

func TestMisnamedFile(t *testing.T) {
	if _, err := settings.Find(module(t, map[string]string{".opvet.yaml": ""})); err == nil {
		t.Error(".opvet.yaml was ignored in silence")
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"tests: on\nexcludes: []":                        `:2: unknown key "excludes"; did you mean "exclude"?`,
		"build:\n  os: linux":                            `:2: unknown key "os"`,
		"rules:\n  flag-duplicat: off":                   `:2: unknown rule "flag-duplicat"; did you mean "flag-duplicate"?`,
		"rules:\n  OP203: off\n  tool-name: on":          ":3: OP203 tool-name is already set on line 2",
		"rules:\n  OP203: warn":                          ":2: OP203 must be error, warning, on or off",
		"rules:\n  OP203:":                               ":2: OP203 must be error, warning, on or off",
		"rules: [OP203]":                                 ":1: rules must be a map",
		"rules:\n\tOP203: off":                           ":2: YAML cannot be indented with tabs",
		"```yaml\ntests: true\n```":                      ":1: a Markdown fence",
		"rules:\n  OP203:\u00a0off\n  OP204: off":        ":2: YAML does not take a no-break space",
		"exclude: gen":                                   ":1: exclude must be a list",
		"exclude:\n  - **/gen.go":                        "needs quotes",
		"exclude:\n  - a[":                               `:2: "a[" is not a valid glob`,
		"passthrough:\n  - func: m.T":                    ":2: m.T needs an argument",
		"passthrough:\n  - {func: T, argument: 1}":       `:2: func is "T"`,
		"manifests:\n  - {package: a}":                   ":2: a manifest needs file",
		"manifests: [{package: a, openrpc: b, file: c}]": ":1: a manifest needs file",
		"tests: on\ntests: off":                          `:2: mapping key "tests" already defined`,
		"hello":                                          ":1: the file must be a map",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSaltFollowsSettingsAndManifests(t *testing.T) {
	root := module(t, map[string]string{})
	if err := os.Mkdir(filepath.Join(root, "contracts"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		file, text string
		changes    bool
	}{
		{settings.FileName, "wrong", true},
		{settings.FileName, full, true},
		{"app.json", "", true},
		{"app.json", "{}", true},
		{"contracts/m.manifest.json", "{}", true},
		{"other.json", "{}", false},
	} {
		before := settings.Salt(root)
		if err := os.WriteFile(filepath.Join(root, step.file), []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if changed := settings.Salt(root) != before; changed != step.changes {
			t.Errorf("writing %q to %s: changed = %t", step.text, step.file, changed)
		}
	}
}
