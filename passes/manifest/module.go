package manifest

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/openrpc"
	"github.com/opvet/opvet/internal/settings"
)

// LeftoverMessage says what is wrong with one of the [Leftovers].
const LeftoverMessage = "no main package has this manifest any more; if its program is gone, delete it, " +
	"and if that was renamed, rename it too or name it under manifests in " + settings.FileName

// Unlisted returns a module's files that are named as manifests are by default, and that its settings do not list.
func Unlisted(s *settings.Settings) []string {
	names, _ := fs.Glob(os.DirFS(s.Root), settings.ManifestGlob) // the pattern is valid
	var files []string
	for _, name := range names {
		if !slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return s.Path(m.File) == s.Path(name) }) {
			files = append(files, s.Path(name))
		}
	}
	return files
}

// Leftovers returns a module's manifests from Go source that belong to none of its drafts.
func Leftovers(s *settings.Settings, drafts []*Draft) []string {
	return slices.DeleteFunc(Unlisted(s), func(file string) bool {
		if slices.ContainsFunc(drafts, func(d *Draft) bool { return d.File == file }) {
			return true
		}
		data, _ := read(file) // what cannot be read is not known to be opvet's
		return manifest.ParseText(data).Root.At("source", "format").Str() != manifest.FormatGo
	})
}

// FileFault is a fault in a manifest or an OpenRPC document.
type FileFault struct {
	File string
	manifest.Fault
	Part string // see [manifest.Difference]
}

// ModuleFaults returns what is wrong with those manifests of a module that no main package answers for:
// the ones that are left over, and those of OpenRPC documents.
func ModuleFaults(s *settings.Settings, drafts []*Draft) []FileFault {
	var faults []FileFault
	whole := func(file, code, message string) {
		faults = append(faults, FileFault{File: file, Fault: manifest.Fault{Code: code, Line: 1, Column: 1, Message: message}})
	}
	for _, file := range Leftovers(s, drafts) {
		if !hasProgram(s, file) {
			whole(file, manifest.CodeDrift, LeftoverMessage)
		}
	}
	for _, pair := range s.Manifests {
		if pair.OpenRPC == "" {
			continue
		}
		document, file := s.Path(pair.OpenRPC), s.Path(pair.File)
		data, err := read(document)
		if err != nil {
			whole(document, manifest.CodeInvalid, fmt.Sprintf("it cannot be read: %v", errors.Unwrap(err)))
			continue
		}
		fresh, found := openrpc.Normalize(data)
		for _, f := range found {
			faults = append(faults, FileFault{document, f, f.Path})
		}
		checkedIn, err := read(file)
		if fresh == nil || err != nil { // as for a Go program, a manifest is checked once it exists
			continue
		}
		for _, d := range manifest.Drift(checkedIn, fresh.Bytes()) {
			if d.Code == manifest.CodeDrift {
				d.Message = fmt.Sprintf("stale against %s: %s; run: opvet manifest write", pair.OpenRPC, d.Message)
			}
			faults = append(faults, FileFault{file, d.Fault, d.Part})
		}
	}
	return faults
}

// hasProgram reports whether a manifest belongs to a main package of any build, such as one for another platform.
func hasProgram(s *settings.Settings, file string) bool {
	goMod, _ := os.ReadFile(filepath.Join(s.Root, "go.mod")) // the go command has read it
	modulePath := modfile.ModulePath(goMod)
	found := false
	_ = fs.WalkDir(os.DirFS(s.Root), ".", func(name string, entry fs.DirEntry, err error) error { // it passes over what it cannot read
		dir := path.Dir(name)
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" || entry.Name() == "vendor"):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && s.ManifestOf(path.Join(modulePath, dir), filepath.Join(s.Root, dir)) == file:
			clause, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(s.Root, name), nil, parser.PackageClauseOnly)
			if found = clause != nil && clause.Name.Name == "main"; found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
