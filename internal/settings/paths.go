package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkPaths rejects the manifests that reach outside the module or its workspace, and those that would
// overwrite each other or their source.
func (s *Settings) checkPaths() error {
	if len(s.Manifests) == 0 {
		return nil
	}
	allowed, scope := []string{s.Root}, "module"
	if work := workspaceOf(s.Root, isFile(filepath.Join(s.Root, "go.mod"))); work != "" {
		allowed, scope = append(modulesOf(work), work), "workspace"
	}
	var errs []error
	files, sources := map[string]int{}, map[string]int{} // to the line that names each
	for i, m := range s.Manifests {
		line := s.lines["manifests"][i]
		file, source := realPath(resolve(s.base(), m.File)), realPath(resolve(s.base(), m.OpenRPC))
		if m.Package != "" {
			source = realPath(s.folderOf(s.base(), m.Package))
		}
		outside := func(path string) bool {
			return !slices.ContainsFunc(allowed, func(dir string) bool { return within(realPath(dir), path) })
		}
		// On some file systems, names that differ only in case are one file.
		fileKey, sourceKey, sourceName := strings.ToLower(file), strings.ToLower(source), cmp.Or(m.Package, m.OpenRPC)
		switch {
		case outside(file):
			errs = append(errs, s.errorAt(line, "%s is outside the %s", m.File, scope))
		case outside(source):
			errs = append(errs, s.errorAt(line, "%s is outside the %s", sourceName, scope))
		case files[fileKey] > 0:
			errs = append(errs, s.errorAt(line, "%s is already the file of the manifest on line %d", m.File, files[fileKey]))
		case m.Package != "" && sources[sourceKey] > 0:
			errs = append(errs, s.errorAt(line, "%s already has a manifest on line %d", sourceName, sources[sourceKey]))
		case fileKey == sourceKey || sources[fileKey] > 0:
			errs = append(errs, s.errorAt(line, "%s is both a manifest and the source of one", m.File))
		case files[sourceKey] > 0:
			errs = append(errs, s.errorAt(line, "%s is both a manifest and the source of one", sourceName))
		}
		files[fileKey], sources[sourceKey] = line, line
	}
	return errors.Join(errs...)
}

// realPath resolves the symbolic links in an absolute path, of which the last parts need not exist.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir == path || !errors.Is(err, fs.ErrNotExist) {
		return path // such as a loop of links, which nothing can be written through
	}
	dir = realPath(dir)
	if target, err := os.Readlink(path); err == nil && resolve(dir, target) != path {
		return realPath(resolve(dir, target)) // a link to a missing file, which writing would create
	}
	return filepath.Join(dir, filepath.Base(path))
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
