// Package revision reads the files of git revisions. It never touches a repository's working tree or index.
package revision

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
)

// git runs a git command in a folder, and returns its output without the last newline.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git says: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Revision is a commit or a tree, seen from one folder of the repository.
type Revision struct {
	Name string // as the user wrote it

	dir, top string // the folder, and the root of its working tree
	prefix   string // the folder's path from that root
	gitDir   string
	tree     string
}

// Find returns the revision of that name in the repository that holds dir.
func Find(ctx context.Context, dir, name string) (*Revision, error) {
	where, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir")
	lines := strings.Split(where, "\n")
	if err != nil || len(lines) != 3 {
		return nil, fmt.Errorf("cannot find the git repository of %s: %w", dir, err)
	}
	tree, err := git(ctx, dir, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("git has no revision %q; a shallow clone, as in CI, must fetch it first", name)
	}
	return &Revision{Name: name, dir: dir, top: lines[0], prefix: lines[1], gitDir: lines[2], tree: tree}, nil
}

// Locate returns the file of the working tree that git means by the path in REV:path.
func (r *Revision) Locate(path string) string {
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return filepath.Join(r.dir, path)
	}
	up := strings.Repeat("../", strings.Count(r.prefix, "/")) // top has its symbolic links resolved, and dir may not
	return filepath.Join(r.dir, up, path)
}

// ReadFile returns what a file of the working tree held in the revision. If it was not there, the error is [fs.ErrNotExist].
func (r *Revision) ReadFile(ctx context.Context, file string) ([]byte, error) {
	rel, err := filepath.Rel(r.dir, file)
	if err != nil {
		return nil, err
	}
	object := r.tree + ":./" + filepath.ToSlash(rel)
	if _, err := git(ctx, r.dir, nil, "rev-parse", "--verify", "--quiet", object); err != nil {
		return nil, fmt.Errorf("%s in %s: %w", rel, r.Name, fs.ErrNotExist)
	}
	text, err := git(ctx, r.dir, nil, "cat-file", "blob", object)
	return []byte(text), err
}
