package driver

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestUntested(t *testing.T) {
	cobra := func(version string, replace *analysis.Module) *node {
		return &node{Package: &golist.Package{ID: library.Cobra, Module: &analysis.Module{Path: library.Cobra, Version: version, Replace: replace}}}
	}
	flag := &node{Package: &golist.Package{ID: library.Flag, Standard: true, Module: new(analysis.Module)}}
	for _, c := range []struct {
		n               *node
		goVersion, want string
	}{
		{n: cobra(library.Tested[library.Cobra], nil)},
		{n: cobra("v1.99.0", nil), want: library.Cobra + " v1.99.0 is newer"},
		{n: cobra("v1.99.0", &analysis.Module{Version: "v1.8.0"})},
		{n: cobra("v1.8.0", &analysis.Module{Version: "v1.99.0"}), want: library.Cobra + " v1.99.0 is newer"},
		{n: flag, goVersion: "go1.27.3"},
		{n: flag, goVersion: "go1.99rc1", want: "Go v1.99 is newer"},
	} {
		if got := strings.Join(untested([]*node{c.n}, c.goVersion), "\n"); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v with %q: got %q", c.n.Module, c.goVersion, got)
		}
	}
}

func TestTestedCoversTestdata(t *testing.T) {
	data, err := os.ReadFile("../../testdata/go.mod")
	if err != nil {
		t.Fatal(err)
	}
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range file.Require {
		for path, tested := range library.Tested {
			if strings.HasPrefix(path+"/", r.Mod.Path+"/") && semver.Compare(r.Mod.Version, tested) > 0 {
				t.Errorf("testdata uses %s, which is newer than the %s of library.Tested", r.Mod, tested)
			}
		}
	}
}
