// Package settings reads a module's optional .opvet.yml.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/opvet/opvet/internal/rule"
)

// FileName is the name of the settings file, which sits beside go.mod.
const FileName = ".opvet.yml"

// Settings are one module's settings. The zero value turns every rule on and excludes nothing.
type Settings struct {
	// Root is the module's folder, or "" outside a module.
	Root string `yaml:"-"`

	Rules       Switches      `yaml:"rules"`
	Exclude     []string      `yaml:"exclude"`
	Tests       bool          `yaml:"tests"`
	Passthrough []Passthrough `yaml:"passthrough"`
	Manifests   []Manifest    `yaml:"manifests"`
	Build       Build         `yaml:"build"`
}

// Switches are the entries of the rules key, in the file's order.
type Switches []Switch

// Switch turns one rule, given by code or name, on or off.
type Switch struct {
	Rule string
	On   bool
	line int
}

// Passthrough says that a function returns one of its arguments, as translation helpers do.
type Passthrough struct {
	// Func is "import/path.Func", "import/path.Type.Method" or a named func type "import/path.Type".
	Func string `yaml:"func"`
	// Argument counts from 1, without the receiver.
	Argument int `yaml:"argument"`
}

// Manifest names the manifest of a main package or of an OpenRPC document: exactly one of
// Package and OpenRPC is set. The fields are as written; Settings.Path resolves a file's name.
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

// Find returns the settings of the module that holds dir. It reads the file on every call,
// so that a long-lived host never sees stale settings.
func Find(dir string) (*Settings, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := Default(ModuleRoot(dir))
	if s.Root == "" {
		return s, nil
	}
	data, err := os.ReadFile(s.File())
	if errors.Is(err, fs.ErrNotExist) {
		if misnamed := s.Path(".opvet.yaml"); isFile(misnamed) {
			return nil, fmt.Errorf("%s: rename it to %s", misnamed, FileName)
		}
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	if err := s.decode(data); err != nil {
		return nil, err
	}
	return s, nil
}

// ModuleRoot returns the nearest folder at or above the absolute dir that has a go.mod, or "".
func ModuleRoot(dir string) string {
	for !isFile(filepath.Join(dir, "go.mod")) {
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
func (s *Settings) File() string { return s.Path(FileName) }

// Path resolves a file name of the settings against the module's folder.
func (s *Settings) Path(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Root, name)
}

// Excluded reports whether a glob of Exclude matches the absolute file or a folder above it.
func (s *Settings) Excluded(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	rel, err := filepath.Rel(s.Root, file)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	rel = filepath.ToSlash(rel)
	for _, glob := range s.Exclude {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		if doublestar.MatchUnvalidated(glob+"/**", rel) || doublestar.MatchUnvalidated(glob, rel) {
			return true
		}
	}
	return false
}

// Enabled reports whether a rule is on.
func (s *Settings) Enabled(r rule.Info) bool {
	for _, sw := range s.Rules {
		if r.Is(sw.Rule) {
			return sw.On
		}
	}
	return true
}

// Validate rejects a switch that names none of the rules, or one that another switch names too.
func (s *Settings) Validate(rules []rule.Info) error {
	var errs []error
	var words []string
	for _, r := range rules {
		words = append(words, r.Name, r.Code)
	}
	firstLine := map[string]int{}
switches:
	for _, sw := range s.Rules {
		for _, r := range rules {
			if !r.Is(sw.Rule) {
				continue
			}
			if line, seen := firstLine[r.Code]; seen {
				errs = append(errs, s.errorAt(sw.line, "%s %s is already set on line %d", r.Code, r.Name, line))
			}
			firstLine[r.Code] = sw.line
			continue switches
		}
		errs = append(errs, s.errorAt(sw.line, "unknown rule %q%s (opvet explain lists the rules)", sw.Rule, hint(sw.Rule, words)))
	}
	return errors.Join(errs...)
}

func (s *Settings) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.File(), line, fmt.Sprintf(format, args...))
}
