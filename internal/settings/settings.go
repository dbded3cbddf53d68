// Package settings reads the optional .opvet.yml of a module or a workspace.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/opvet/opvet/internal/engine/library"
)

// The files that configure opvet. Both sit beside go.mod; the settings may also sit beside go.work.
const (
	FileName     = ".opvet.yml"
	BaselineName = ".opvet-baseline.json"
)

// Settings are one module's settings. The zero value leaves every rule at its default and excludes nothing.
type Settings struct {
	// Root is the module's folder. Outside a module it is that of a go.work that has settings, or else "".
	Root string `yaml:"-"`
	// Dir is the folder of the settings file, if that is not Root because the file is the workspace's.
	Dir string `yaml:"-"`

	Rules       Switches      `yaml:"rules"`
	Exclude     []string      `yaml:"exclude"`
	Tests       bool          `yaml:"tests"`
	Passthrough []Passthrough `yaml:"passthrough"`
	Manifests   []Manifest    `yaml:"manifests"`
	Helpers     []string      `yaml:"helpers"`
	Forks       library.Forks `yaml:"forks"`
	Style       Styles        `yaml:"style"`
	Tokens      Tokens        `yaml:"tokens"`
	Build       Build         `yaml:"build"`

	lines map[string][]int // by the key of a list, the line of each of its entries
}

// Passthrough says that a function returns one of its arguments, as translation helpers do.
type Passthrough struct {
	// Func is "import/path.Func", "import/path.Type.Method" or a named func type "import/path.Type".
	Func string `yaml:"func"`
	// Argument counts from 1, without the receiver.
	Argument int `yaml:"argument"`
}

// Manifest names the manifest of a main package or of an OpenRPC document: exactly one of
// Package and OpenRPC is set. Settings.Path resolves a file's name.
type Manifest struct {
	Package string `yaml:"package"`
	OpenRPC string `yaml:"openrpc"`
	File    string `yaml:"file"`
}

// Build is the build context that manifests describe, whatever machine writes them.
type Build struct {
	GOOS   string   `yaml:"goos"`
	GOARCH string   `yaml:"goarch"`
	Tags   []string `yaml:"tags"`
}

// Default returns the settings of a module that has no settings file.
func Default(root string) *Settings {
	return &Settings{Root: root, Build: Build{GOOS: "linux", GOARCH: "amd64"}}
}

// Find returns the settings of the module that holds dir: its own, or else those of its workspace.
// It reads the file on every call, so that a long-lived host never sees stale settings.
func Find(dir string) (*Settings, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := Default(ModuleRoot(dir))
	data, found, err := read(s.Root)
	if !found && err == nil {
		// A file beside both go.work and go.mod is that module's alone.
		if work := workspaceOf(cmp.Or(s.Root, dir), s.Root != ""); work != "" && !isFile(filepath.Join(work, "go.mod")) {
			if data, found, err = read(work); found && s.Root == "" {
				s.Root = work
			} else if found {
				s.Dir = work
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if !found {
		return s, nil
	}
	if err := s.decode(data); err != nil {
		return nil, err
	}
	if err := s.checkPaths(); err != nil {
		return nil, err
	}
	if s.Dir != "" {
		s.narrowToModule()
	}
	return s, nil
}

// Parse returns the settings in a text, for a host that must not read the disk. File names are
// relative to the working folder, and there are no manifests.
func Parse(text string) (*Settings, error) {
	s := Default("")
	if err := s.decode([]byte(text)); err != nil {
		return nil, err
	}
	return s, nil
}

// read returns the settings file of a folder, which may be "" for none.
func read(dir string) (data []byte, found bool, err error) {
	if dir == "" {
		return nil, false, nil
	}
	data, err = os.ReadFile(filepath.Join(dir, FileName))
	if !errors.Is(err, fs.ErrNotExist) {
		return data, true, err
	}
	if misnamed := filepath.Join(dir, ".opvet.yaml"); isFile(misnamed) {
		return nil, false, fmt.Errorf("%s: rename it to %s", misnamed, FileName)
	}
	return nil, false, nil
}

// ModuleRoot returns the nearest folder at or above the absolute dir that has a go.mod, or "".
func ModuleRoot(dir string) string { return nearest(dir, "go.mod") }

// InWorkspace reports whether a go.work lies at or above the absolute dir.
func InWorkspace(dir string) bool { return nearest(dir, "go.work") != "" }

func nearest(dir, file string) string {
	for !isFile(filepath.Join(dir, file)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// File returns the path of the settings file, which need not exist.
func (s *Settings) File() string { return filepath.Join(s.base(), FileName) }

// base is the folder that the names in the settings file are written from.
func (s *Settings) base() string { return cmp.Or(s.Dir, s.Root) }

// Path resolves a file name of the settings against the module's folder.
func (s *Settings) Path(name string) string { return resolve(s.Root, name) }

func resolve(dir, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Excluded reports whether a glob of Exclude matches the absolute file or a folder above it.
func (s *Settings) Excluded(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	rel, err := filepath.Rel(s.base(), file)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	rel = filepath.ToSlash(rel)
	for _, glob := range s.Exclude {
		glob = normalGlob(glob)
		if doublestar.MatchUnvalidated(glob+"/**", rel) || doublestar.MatchUnvalidated(glob, rel) {
			return true
		}
	}
	return false
}

// normalGlob also accepts the go command's spelling of a tree, ./dir/...
func normalGlob(glob string) string {
	return strings.ReplaceAll(strings.Trim(strings.TrimPrefix(glob, "./"), "/"), "...", "**")
}

func (s *Settings) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.File(), line, fmt.Sprintf(format, args...))
}
