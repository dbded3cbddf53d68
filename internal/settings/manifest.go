package settings

import (
	"path"
	"path/filepath"

	"golang.org/x/mod/module"
)

// ManifestGlob matches the manifests that the settings need not name, from the module's folder.
const ManifestGlob = "contracts/*.manifest.json"

// ManifestOf returns the file of a main package's manifest, which need not exist.
func (s *Settings) ManifestOf(importPath, dir string) string {
	for _, m := range s.Manifests {
		if m.Package != "" && (m.Package == importPath || s.Path(m.Package) == dir) {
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
