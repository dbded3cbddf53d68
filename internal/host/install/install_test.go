package install

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

func TestSourceOf(t *testing.T) {
	clone, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		main debug.Module
		dir  string
		want source
	}{
		"go install":        {debug.Module{Version: "v1.2.3", Sum: "h1:x"}, clone, source{version: "v1.2.3"}},
		"a clone":           {debug.Module{Version: "(devel)"}, clone, source{dir: clone}},
		"a clone, at a tag": {debug.Module{Version: "v1.2.3"}, clone, source{dir: clone}},
		"a replaced tool":   {debug.Module{Version: "v0.0.0", Replace: &debug.Module{}}, clone, source{dir: clone}},
		"a release":         {debug.Module{Version: "v1.2.3"}, modulePath, source{version: "v1.2.3"}},
		"a removed clone":   {debug.Module{Version: "v1.2.3+dirty"}, t.TempDir(), source{}},
		"-trimpath":         {debug.Module{Version: "(devel)"}, modulePath, source{}},
	} {
		if got, err := sourceOf(c.main, c.dir); got != c.want || errors.Is(err, errNoSource) != (c.want == source{}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

// serveGopls makes a folder the module proxy, with empty releases of gopls that need the given Go versions.
func serveGopls(t *testing.T, releases map[string]string) {
	t.Helper()
	proxy := t.TempDir()
	dir := filepath.Join(proxy, goplsModule, "@v")
	errs, list := []error{os.MkdirAll(dir, 0o700)}, ""
	for release, goVersion := range releases {
		src, mod := t.TempDir(), []byte("module "+goplsModule+"\ngo "+goVersion+"\n")
		var archive strings.Builder
		errs = append(errs,
			os.WriteFile(filepath.Join(src, "go.mod"), mod, 0o600),
			zip.CreateFromDir(&archive, module.Version{Path: goplsModule, Version: release}, src),
			os.WriteFile(filepath.Join(dir, release+".zip"), []byte(archive.String()), 0o600),
			os.WriteFile(filepath.Join(dir, release+".mod"), mod, 0o600),
			os.WriteFile(filepath.Join(dir, release+".info"), []byte(`{"Version":"`+release+`"}`), 0o600))
		list += release + "\n"
	}
	if err := errors.Join(append(errs, os.WriteFile(filepath.Join(dir, "list"), []byte(list), 0o600))...); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw") // so that it can be removed
}

func TestRefusals(t *testing.T) {
	serveGopls(t, map[string]string{"v0.9.0": "1.20", "v0.10.0": "1.21", "v0.11.0-pre.1": "1.21", "v0.12.0": "1.999"})
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Chdir(t.TempDir())
	refuses := func(o Options, want string) {
		t.Helper()
		o.Log = io.Discard
		if _, err := gopls.Install(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
	source := t.TempDir()
	refuses(Options{Source: source}, "has no go.mod of "+modulePath)
	if err := os.WriteFile(filepath.Join(source, "go.mod"), []byte("module "+modulePath), 0o600); err != nil {
		t.Fatal(err)
	}
	refuses(Options{Source: source}, "gopls v0.10.0 with opvet inside (--version names another): this opvet does not know where to join it")
	refuses(Options{Source: source, Version: "0.9.0"}, "gopls v0.9.0 ")
	refuses(Options{Source: source, Version: "0.12.0"}, "requires go >= 1.999")
	refuses(Options{Source: source, Version: "master"}, "no full version")
	refuses(Options{Source: source, Out: bin}, "is a folder")
	for _, name := range []string{"gopls-opvet", "gopls-opvet.exe"} {
		if err := os.WriteFile(filepath.Join(bin, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	refuses(Options{Source: source}, "exists; to replace it, pass --out")
}

func TestFindsTheCloneThatItWasBuiltIn(t *testing.T) {
	if found, err := findSource(""); err != nil || !isClone(found.dir) {
		t.Errorf("got %v, %v", found, err)
	}
}
