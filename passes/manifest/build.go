package manifest

import (
	"cmp"
	"go/build"
	"io"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/settings"
)

// Env is what makes the go command load the build context that manifests describe, on every machine.
func Env(b settings.Build) []string {
	return []string{"GOOS=" + b.GOOS, "GOARCH=" + b.GOARCH, "CGO_ENABLED=1"}
}

// SameBuild reports whether a package was loaded as it is for its module's manifests: from the same
// files, for the same platform, and without tests that take part in its initialisation.
func SameBuild(unit *ir.Unit, b settings.Build) bool {
	context := build.Context{
		GOOS: b.GOOS, GOARCH: b.GOARCH, BuildTags: b.Tags, CgoEnabled: true, Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
	}
	for _, file := range unit.Files {
		header := "package p\n"
		if file.Constraint != "" {
			header = "//go:build " + file.Constraint + "\n\n" + header
		}
		context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(header)), nil }
		if match, err := context.MatchFile("", cmp.Or(file.Name, "platform.go")); err == nil && match != file.Loaded {
			return false
		}
	}
	return !slices.ContainsFunc(unit.Decls, func(d *ir.Decl) bool {
		initialises := d.Kind == ir.VarDecl || d.Kind == ir.FuncDecl && strings.HasPrefix(d.Name(), "init")
		return initialises && d.Has(ir.Touches) && strings.HasSuffix(d.File, "_test.go")
	})
}
