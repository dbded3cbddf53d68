package revision

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/mod/modfile"
)

// keptFor is how long a checkout stays in the cache without being used.
const keptFor = 5 * 24 * time.Hour

// Checkout is a private copy of a revision's files.
type Checkout struct {
	Dir string // the copy of the folder that the revision was found from; it need not exist
	// Env keeps the go command from using a workspace that is not part of the copy.
	Env []string
	// Close ends the use of the copy.
	Close func()
}

// Checkout writes the revision's files into a folder below cacheDir, or into a temporary one if that is "".
// A repository has one such folder, so that only the files that differ from its last use are written.
func (r *Revision) Checkout(ctx context.Context, cacheDir string) (*Checkout, error) {
	home, release, err := r.reserve(cacheDir)
	if err != nil {
		return nil, err
	}
	tree, index := filepath.Join(home, "tree"), filepath.Join(home, "index")
	if _, err := os.Stat(index + ".lock"); err == nil { // an earlier run was interrupted, and left files that git does not know of
		_ = os.RemoveAll(home) // if it stays, git reports the lock
	}
	if err = os.MkdirAll(tree, 0o700); err == nil {
		env := []string{"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + tree, "GIT_INDEX_FILE=" + index, "GIT_LFS_SKIP_SMUDGE=1"}
		_, err = git(ctx, tree, env, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
			"-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", "--no-recurse-submodules", r.tree)
	}
	c := &Checkout{Dir: filepath.Join(tree, r.prefix), Env: []string{"GOWORK=off"}, Close: release}
	if err == nil {
		err = r.redirectReplacements(c.Dir)
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("cannot check out %s: %w", r.Name, err)
	}
	for dir := c.Dir; len(dir) >= len(tree) && os.Getenv("GOWORK") != "off"; dir = filepath.Dir(dir) {
		if work := filepath.Join(dir, "go.work"); exists(work) {
			c.Env = []string{"GOWORK=" + work}
			break
		}
	}
	return c, nil
}

// reserve returns a folder for the repository's checkout, which no other process uses until release is called.
func (r *Revision) reserve(cacheDir string) (home string, release func(), err error) {
	if cacheDir != "" && os.MkdirAll(cacheDir, 0o700) == nil {
		home = filepath.Join(cacheDir, fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.top))))
		if unlock, err := lockedfile.MutexAt(home + ".lock").Lock(); err == nil {
			now := time.Now()
			_ = os.Chtimes(home, now, now) // a new one is not there yet
			trim(cacheDir)
			return home, unlock, nil
		}
	}
	home, err = os.MkdirTemp("", "opvet-checkout-")
	return home, func() { _ = os.RemoveAll(home) }, err
}

// trim removes the checkouts that have not been used for a while. A later run tries again if it fails.
func trim(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(cacheDir, entry.Name()))
		}
	}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// redirectReplacements points the copy's go.mod at the user's own folders for the replaced modules that
// the revision does not hold, because they lie outside the repository or in a submodule.
func (r *Revision) redirectReplacements(copied string) error {
	name := filepath.Join(copied, "go.mod")
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || exists(filepath.Join(copied, "vendor")) {
		return nil
	}
	data, _ := os.ReadFile(name)
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil // the go command reports it
	}
	redirected := false
	for _, replace := range file.Replace {
		path := replace.New.Path
		if modfile.IsDirectoryPath(path) && !filepath.IsAbs(path) && !exists(filepath.Join(copied, path, "go.mod")) {
			redirected = true
			if err := file.AddReplace(replace.Old.Path, replace.Old.Version, filepath.Join(r.dir, path), ""); err != nil {
				return err
			}
		}
	}
	if !redirected {
		return nil
	}
	return os.WriteFile(name, modfile.Format(file.Syntax), 0o600)
}
