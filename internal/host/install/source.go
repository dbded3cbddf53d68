package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

const modulePath = "github.com/opvet/opvet"

var errNoSource = errors.New("cannot find the source that this opvet was built from; name a clone of it with --source DIR")

// A source is a version of opvet's module, or a folder with it.
type source struct{ version, dir string }

func (s source) String() string { return cmp.Or(s.dir, s.version) }

// required is the version for go.mod, which needs one for a folder too.
func (s source) required() string { return cmp.Or(s.version, "v0.0.0") }

// findSource returns the named folder, or else the source of the running binary.
func findSource(named string) (source, error) {
	if named != "" {
		dir, err := filepath.Abs(named)
		if err == nil && !isClone(dir) {
			err = fmt.Errorf("--source %s has no go.mod of %s", named, modulePath)
		}
		return source{dir: dir}, err
	}
	var main debug.Module
	if info, ok := debug.ReadBuildInfo(); ok {
		main = info.Main
	}
	_, thisFile, _, _ := runtime.Caller(0)
	return sourceOf(main, filepath.Join(thisFile, "..", "..", "..", ".."))
}

// sourceOf chooses between a binary's module and the folder that it was compiled in, which -trimpath leaves relative.
func sourceOf(main debug.Module, dir string) (source, error) {
	published := main.Replace == nil && semver.IsValid(main.Version) && semver.Build(main.Version) == "" // not +dirty
	switch {
	case published && main.Sum != "":
		return source{version: main.Version}, nil
	case filepath.IsAbs(dir) && isClone(dir):
		return source{dir: dir}, nil
	case published: // built from a tag on another machine, or vendored
		return source{version: main.Version}, nil
	}
	return source{}, errNoSource
}

func isClone(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(data) == modulePath
}
