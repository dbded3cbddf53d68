package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// workspaceOf returns the folder of the go.work at or above dir, or "". If dir is a module's folder,
// that go.work must use the module. GOWORK plays no part, so that settings mean the same on every machine.
func workspaceOf(dir string, isModule bool) string {
	work := nearest(dir, "go.work")
	if work == "" || isModule && !slices.Contains(modulesOf(work), dir) {
		return ""
	}
	return work
}

// modulesOf returns the folders of the modules of the go.work in dir. The go command reports a faulty one.
func modulesOf(dir string) (modules []string) {
	data, _ := os.ReadFile(filepath.Join(dir, "go.work"))
	if work, err := modfile.ParseWork("go.work", data, nil); err == nil {
		for _, use := range work.Use {
			modules = append(modules, resolve(dir, use.Path))
		}
	}
	return modules
}

// folderOf returns the folder that a package of the settings has, if it is in their module or
// workspace. The package is given by its import path, or by its folder as seen from dir.
func (s *Settings) folderOf(dir, pkg string) string {
	if folder := s.importedFolder(pkg); folder != "" {
		return folder
	}
	return resolve(dir, pkg)
}

// importedFolder returns the folder for an import path within the settings' module or workspace, or "".
func (s *Settings) importedFolder(importPath string) (folder string) {
	modules := []string{s.Root}
	if !isFile(filepath.Join(s.base(), "go.mod")) {
		modules = modulesOf(s.base())
	}
	longest := 0
	for _, module := range modules {
		data, _ := os.ReadFile(filepath.Join(module, "go.mod"))
		path := modfile.ModulePath(data)
		if rest, ok := strings.CutPrefix(importPath+"/", path+"/"); ok && len(path) > longest {
			folder, longest = resolve(module, rest), len(path)
		}
	}
	return folder
}

// narrowToModule turns the settings of a workspace into those of one of its modules. It leaves out the
// manifests of other modules, and names files and folders from the module's own.
func (s *Settings) narrowToModule() {
	if s.lines == nil {
		return // there are no lists
	}
	manifests, lines := s.Manifests, s.lines["manifests"]
	s.Manifests, s.lines["manifests"] = nil, nil
	for i, m := range manifests {
		source := resolve(s.Dir, m.OpenRPC)
		if m.Package != "" {
			source = s.folderOf(s.Dir, m.Package)
			m.Package = s.relative(source)
		} else {
			m.OpenRPC = s.relative(source)
		}
		m.File = s.relative(resolve(s.Dir, m.File))
		// An entry that belongs to no module stays in all of them, so that a misspelt one is reported.
		if owner := ModuleRoot(source); owner == s.Root || owner == "" && m.Package != "" {
			s.Manifests, s.lines["manifests"] = append(s.Manifests, m), append(s.lines["manifests"], lines[i])
		}
	}
	for i, entry := range s.Helpers {
		s.Helpers[i] = s.relative(s.folderOf(s.Dir, entry))
	}
}

// relative names an absolute file or folder from Root.
func (s *Settings) relative(name string) string {
	rel, err := filepath.Rel(s.Root, name)
	if err != nil {
		return name
	}
	if filepath.IsLocal(rel) && rel != "." {
		return "./" + filepath.ToSlash(rel)
	}
	return filepath.ToSlash(rel)
}
