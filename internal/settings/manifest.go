package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// ManifestGlob matches the manifests that the settings need not name, from the module's folder.
const ManifestGlob = "contracts/*.manifest.json"

// ManifestOf returns the file of a main package's manifest, which need not exist.
func (s *Settings) ManifestOf(importPath, dir string) string {
	for _, m := range s.Manifests {
		if m.Package != "" && s.matches(m.Package, importPath, dir) {
			return s.Path(m.File)
		}
	}
	name := filepath.Base(dir)
	if importPath != "command-line-arguments" {
		prefix, _, _ := module.SplitPathVersion(importPath)
		name = path.Base(prefix)
	}
	file := s.Path("contracts/" + name + ".manifest.json")
	for _, m := range s.Manifests {
		if s.Path(m.File) == file { // it is another source's
			return s.Path("contracts/" + name + ".go.manifest.json")
		}
	}
	return file
}

// IsHelper reports whether the settings list a main package as one that has no contract to keep.
func (s *Settings) IsHelper(importPath, dir string) bool {
	return slices.ContainsFunc(s.Helpers, func(entry string) bool { return s.matches(entry, importPath, dir) })
}

// matches reports whether an entry names a package: by its import path, by its folder, or by either of a parent and "/...".
func (s *Settings) matches(entry, importPath, dir string) bool {
	if parent, isTree := strings.CutSuffix(entry, "/..."); isTree {
		return strings.HasPrefix(importPath+"/", parent+"/") || within(s.Path(parent), dir)
	}
	return entry == importPath || s.Path(entry) == dir
}
