// Package golist asks the go command for the graph of packages behind some patterns. Nothing is compiled.
package golist

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/driver/overlay"
)

// Query says which packages to list, and in which build context.
type Query struct {
	Dir      string   // the absolute folder that patterns are relative to
	Patterns []string // none means ./...
	Tags     []string
	Flags    []string      // further build flags of the go command
	Tests    bool          // also list the packages' tests
	Env      []string      // additions to the environment, such as GOOS=linux
	Overlay  overlay.Files // files to read in place of those on disk, such as unsaved buffers
}

// Graph is the answer to a Query. It is plain data.
type Graph struct {
	// Packages holds every package after the ones that it imports, except across an import cycle.
	Packages []*Package
	// WholeModule is set when every package of every main module is requested, but for those of Others.
	WholeModule bool
	// Others are the modules of the workspace of which nothing is requested.
	Others []Folder
	// Unmatched holds the patterns that matched no package.
	Unmatched []string
}

// Package is a package as go list describes it. File names are relative to Dir.
type Package struct {
	// ID is the import path, followed by " [p.test]" in a variant that is built for the tests of p.
	ID                                string `json:"ImportPath"`
	Name, Dir, ForTest                string
	Standard, DepOnly                 bool
	GoFiles, CgoFiles, IgnoredGoFiles []string
	Imports                           []string          // IDs
	ImportMap                         map[string]string // from paths in source to IDs, where they differ
	Module                            *analysis.Module
	Error                             *Error
	// Requested is set when a pattern names the package. Its variant with tests stands in for it.
	Requested bool
}

// Error is a fault that the go command found in a package.
type Error struct {
	Pos, Err    string
	ImportStack []string
}

func (e *Error) Error() string {
	switch {
	case strings.HasPrefix(e.Err, "import cycle"):
		return e.Err + ": " + strings.Join(e.ImportStack, " imports ")
	case e.Pos != "":
		return e.Pos + ": " + e.Err
	}
	return e.Err
}

// Path returns the package's import path.
func (p *Package) Path() string { return PathOf(p.ID) }

// PathOf returns the import path within a package's ID.
func PathOf(id string) string {
	path, _, _ := strings.Cut(id, " [")
	return path
}

// Resolve returns the ID of the package that an import in p's source means.
func (p *Package) Resolve(importPath string) string {
	if id, ok := p.ImportMap[importPath]; ok {
		return id
	}
	return importPath
}

// Abs returns the absolute paths of some of p's files.
func (p *Package) Abs(files []string) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.Join(p.Dir, file)
	}
	return paths
}

// Each field left out saves the go command work; without EmbedFiles, for one, a package
// loads even though the assets that it embeds have not been built.
const fields = "ImportPath,Name,Dir,ForTest,Standard,DepOnly,GoFiles,CgoFiles,IgnoredGoFiles,Imports,ImportMap,Module,Error"

var unmatched = regexp.MustCompile(`(?m)^go: warning: "(.*)" matched no packages`)

// Load answers a query with one run of go list.
func Load(ctx context.Context, q Query, t *Toolchain) (*Graph, error) {
	g := &Graph{}
	roots := t.Roots()
	patterns := t.expand(q, roots)

	args := []string{"list", "-e", "-deps", "-json=" + fields, "-buildvcs=false", "-pgo=off", fmt.Sprint("-test=", q.Tests)}
	args = append(args, q.Flags...)
	if len(q.Tags) > 0 {
		args = append(args, "-tags="+strings.Join(q.Tags, ","))
	}
	if len(q.Overlay) > 0 {
		dir, err := os.MkdirTemp("", "opvet-overlay-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
		name, err := q.Overlay.Save(dir)
		if err != nil {
			return nil, err
		}
		args = append(args, "-overlay="+name)
	}
	out, warnings, err := q.run(ctx, slices.Concat(args, []string{"--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := &Package{}
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		p.Module = essentials(p.Module)
		g.Packages = append(g.Packages, p)
	}
	for _, m := range unmatched.FindAllSubmatch(warnings, -1) {
		// A module of the workspace may well have no packages. Only the user's own patterns must match.
		if pattern := string(m[1]); slices.Contains(q.patterns(), pattern) {
			g.Unmatched = append(g.Unmatched, pattern)
		}
	}
	if len(g.Packages) == 0 {
		g.Unmatched = q.patterns()
	}
	g.markRequested()
	if left, partly := g.uncovered(roots, q.Dir, patterns); !partly && len(left) < len(roots) {
		g.WholeModule, g.Others = true, left
	}
	return g, nil
}

// Locate returns the folder of a package, or "" if the go command finds none.
func Locate(ctx context.Context, q Query, importPath string) string {
	out, _, _ := q.run(ctx, "list", "-e", "-find", "-f={{.Dir}}", "--", importPath) // it prints nothing if it fails
	return strings.TrimSpace(string(out))
}

func (q Query) patterns() []string {
	if len(q.Patterns) == 0 {
		return []string{"./..."}
	}
	return q.Patterns
}

// essentials returns a module without the fields that would only spoil the keys of a cache.
func essentials(m *analysis.Module) *analysis.Module {
	if m == nil {
		return &analysis.Module{}
	}
	kept := &analysis.Module{Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoVersion: m.GoVersion}
	if m.Replace != nil {
		kept.Replace = &analysis.Module{Version: m.Replace.Version}
	}
	return kept
}

// markRequested picks, as go vet does, each named package once, with its tests if they are listed.
func (g *Graph) markRequested() {
	plain := map[string]*Package{}
	for _, p := range g.Packages {
		if p.ForTest == "" {
			p.Requested = !p.DepOnly
			plain[p.ID] = p
		}
	}
	for _, p := range g.Packages {
		if p.ForTest == "" {
			continue
		}
		if generatedMain := plain[p.ForTest+".test"]; generatedMain != nil && generatedMain.Error == nil {
			generatedMain.Requested = false
		}
		p.Requested = p.Path() == p.ForTest || p.Path() == p.ForTest+"_test"
		if original := plain[p.Path()]; original != nil && p.Requested {
			original.Requested = false
		}
	}
}

func (q Query) run(ctx context.Context, args ...string) (stdout, stderr []byte, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = q.Dir
	cmd.Env = append(cmd.Environ(), q.Env...)
	if os.Getenv("GOGC") == "" {
		cmd.Env = append(cmd.Env, "GOGC=400") // go list is short-lived and small, so collecting is wasted on it
	}
	var messages bytes.Buffer
	cmd.Stderr = &messages
	stdout, err = cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, nil, errors.New("the go command is not on PATH; opvet needs it to find packages")
	case err != nil && messages.Len() > 0:
		return nil, nil, errors.New(strings.TrimSpace(messages.String()))
	case err != nil:
		return nil, nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return stdout, messages.Bytes(), nil
}
