package golist

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// expand returns the patterns to give to go list, which refuses ./... above a workspace's modules.
func (t *Toolchain) expand(q Query, roots []string) []string {
	if !slices.Equal(q.patterns(), []string{"./..."}) {
		return q.Patterns
	}
	var patterns []string
	for _, root := range roots {
		if !t.inModule() && within(q.Dir, root) {
			patterns = append(patterns, filepath.Join(root, "..."))
		}
	}
	if len(patterns) == 0 {
		return []string{"./..."}
	}
	return patterns
}

// Skips reports whether the module in dir lies below a pattern such as ./..., and yet is not matched by it.
func (t *Toolchain) Skips(q Query, dir string) bool {
	if slices.Contains(t.Roots(), dir) && !t.inModule() || slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), "vendor") {
		return false
	}
	below := false
	for _, pattern := range q.patterns() {
		prefix, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if isTree && resolve(q.Dir, prefix) == dir {
			return false
		}
		below = below || isTree && within(resolve(q.Dir, prefix), dir)
	}
	return below
}

// uncovered returns the roots below which some package is not requested, and whether any of those has a requested package too.
func (g *Graph) uncovered(roots []string, dir string, patterns []string) (left []Folder, partly bool) {
	requested, modules := map[string]bool{}, map[string]string{}
	for _, p := range g.Packages {
		if p.Requested && p.Module.Path != "" && p.ID != "command-line-arguments" {
			requested[p.Dir] = true
			modules[p.Module.Dir] = p.Module.Path
		}
	}
	for _, root := range roots {
		takesAll := func(pattern string) bool {
			prefix, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
			path, seen := modules[root]
			return pattern == "work" || seen && ok && (prefix == path || within(resolve(dir, prefix), root))
		}
		if !slices.ContainsFunc(patterns, takesAll) && hasOtherPackage(root, requested) {
			left, partly = append(left, Folder{root}), partly || modules[root] != ""
		}
	}
	return left, partly
}

// hasOtherPackage reports whether the module at root has, or may have, Go files outside the known folders.
func hasOtherPackage(root string, known map[string]bool) bool {
	for name, err := range GoFiles(root) {
		if err != nil || !known[filepath.Dir(name)] {
			return true
		}
	}
	return false
}

// GoFiles yields the Go files of the module at root that the go command does not pass over by their names.
func GoFiles(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		// The separator makes the walk enter a root that is a symbolic link.
		top := root + string(filepath.Separator)
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == top {
				return err
			}
			name := entry.Name()
			hidden := name[0] == '.' || name[0] == '_'
			if entry.IsDir() {
				if _, err := os.Stat(filepath.Join(path, "go.mod")); err == nil || hidden || name == "testdata" || name == "vendor" {
					return fs.SkipDir
				}
			} else if !hidden && strings.HasSuffix(name, ".go") && !yield(path, nil) {
				return fs.SkipAll
			}
			return nil
		})
		if err != nil {
			yield("", err)
		}
	}
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
