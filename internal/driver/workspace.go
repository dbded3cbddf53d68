package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/settings"
)

// Query says which packages to analyse, and in which build context.
type Query = golist.Query

// Workspace is a query, and the state of the files that decide its answer.
type Workspace struct {
	query     golist.Query
	toolchain *golist.Toolchain
	// flagOverlay is the overlay that GOFLAGS names. query.Overlay includes it.
	flagOverlay overlay.Files
	// documents has those of each main module, by its folder, once FindDocuments has been called.
	documents map[string][]documentFile

	exact bool // see loader

	// The rest is set only with a cache.
	store *cache.Store
	files *snapshot.Snapshot
	state state
	// covered is cleared when the report turns out to depend on more than state. It is then not cached.
	covered bool

	// In a session, these are what the last run left, if any, and what this one leaves.
	last, next *history
}

// state is all that a run depends on, taking GOROOT and the module cache to be as their versions say.
type state struct {
	Listing  listing
	Contents []snapshot.Sum
	Settings []snapshot.Sum
	Nested   []Folder
}

// listing is all that go list depends on.
type listing struct {
	Query     golist.Query // without its overlay, which is in the trees
	Toolchain golist.Toolchain
	Work      []snapshot.Sum
	Trees     []snapshot.Tree // without their contents
}

// Open finds the modules of a query. cacheDir is the cache's folder, or empty for none.
func Open(ctx context.Context, q golist.Query, cacheDir string) (*Workspace, error) {
	var early headStart
	if root := settings.ModuleRoot(q.Dir); cacheDir != "" && root != "" && !settings.InWorkspace(q.Dir) {
		early.dirs = (&golist.Toolchain{Modules: []Folder{{Dir: root}}}).LocalFolders()
		early.files = sync.OnceValue(func() *snapshot.Snapshot { return snapshot.Take(early.dirs, q.Tests, q.Overlay, nil) })
		go early.files()
	}
	toolchain, err := golist.Find(ctx, q)
	if err != nil {
		return nil, err
	}
	return newWorkspace(q, toolchain, cache.Open(cacheDir, toolchain.Top()), nil, early)
}

// A headStart hashes the folders of the nearest module while the go command is asked which modules are meant.
type headStart struct {
	dirs  []string
	files func() *snapshot.Snapshot
}

func newWorkspace(q golist.Query, toolchain *golist.Toolchain, store *cache.Store, last *history, early headStart) (_ *Workspace, err error) {
	w := &Workspace{query: q, toolchain: toolchain, store: store, last: last}
	if name := toolchain.Flag(q, "overlay"); name != "" {
		if w.flagOverlay, err = overlay.Load(q.Dir, name); err != nil {
			return nil, err
		}
		w.query.Overlay = maps.Clone(w.flagOverlay)
		maps.Copy(w.query.Overlay, q.Overlay)
	}
	if store != nil {
		if dirs := toolchain.LocalFolders(); w.flagOverlay == nil && early.files != nil && slices.Equal(dirs, early.dirs) {
			w.files = early.files()
		} else {
			w.files = w.take(dirs)
		}
		w.state = w.stateOf(w.files)
		w.state.Nested = w.programsAmong(w.files.Nested)
		// These flags bring in files from anywhere.
		w.covered = w.flagOverlay == nil && toolchain.Flag(q, "modfile") == ""
	}
	return w, nil
}

func (w *Workspace) withoutCache() *Workspace {
	return &Workspace{query: w.query, toolchain: w.toolchain, flagOverlay: w.flagOverlay, exact: true}
}

// Close ends the use of the cache.
func (w *Workspace) Close() { w.store.Close() }

// take hashes the files in dirs.
func (w *Workspace) take(dirs []string) *snapshot.Snapshot {
	var earlier *snapshot.Snapshot
	if w.last != nil {
		earlier = w.last.files
	}
	return snapshot.Take(dirs, w.query.Tests, w.query.Overlay, earlier)
}

func (w *Workspace) stateOf(files *snapshot.Snapshot) state {
	s := state{Listing: listing{Query: w.query, Toolchain: *w.toolchain}, Settings: w.salts()}
	s.Listing.Query.Overlay = nil
	if w.toolchain.InWorkspace() {
		for _, name := range []string{w.toolchain.GOWORK, w.toolchain.GOWORK + ".sum"} {
			data, _ := w.query.Overlay.ReadFile(name) // a missing one is as good as an empty one
			s.Listing.Work = append(s.Listing.Work, sha256.Sum256(data))
		}
	}
	for _, tree := range files.Trees {
		s.Contents = append(s.Contents, tree.Content)
		s.Listing.Trees = append(s.Listing.Trees, snapshot.Tree{Dir: tree.Dir, Layout: tree.Layout})
	}
	return s
}

// SettingsSalt hashes the settings, baselines and manifests of the main modules.
func (w *Workspace) SettingsSalt() [sha256.Size]byte {
	sums := w.state.Settings
	if w.store == nil {
		sums = w.salts()
	}
	return sha256.Sum256(fmt.Appendf(nil, "%x", sums))
}

func (w *Workspace) salts() (sums []snapshot.Sum) {
	for _, module := range w.toolchain.Modules {
		sums = append(sums, settings.Salt(module.Dir))
	}
	return sums
}

// Remember returns what compute, which calls Run, last gave for the same query on the same files.
// Each type T has a memory of its own. An outcome that comes with an error is not kept.
//
// On code that no run has seen, no memory can match. So the documents are left to be hashed as they are judged, and each is read once.
func Remember[T any](w *Workspace, compute func() (*T, error)) (*T, error) {
	type seen[T any] struct{ State state }
	type memory[T any] struct {
		Code      cache.Key
		Documents snapshot.Sum
	}
	code := cache.KeyOf(w.store, seen[T]{w.state})
	key := func() cache.Key { return cache.KeyOf(w.store, memory[T]{code, w.documentsSum()}) }
	if cache.Get[bool](w.store, code) != nil {
		if known := cache.Get[T](w.store, key()); known != nil {
			return known, nil
		}
	}
	value, err := compute()
	if err == nil && w.mayKeep() {
		cache.Put(w.store, key(), value)
		cache.Put(w.store, code, new(true))
	}
	return value, err
}

// mayKeep reports whether an outcome that was just computed depends on no more than the state.
func (w *Workspace) mayKeep() bool { return w.covered && slices.Equal(w.state.Settings, w.salts()) }

// graph returns the packages of the query, and whether they came from the cache.
func (w *Workspace) graph(ctx context.Context) (graph *golist.Graph, cached bool, err error) {
	if w.sameListing() && w.last.graph != nil {
		return w.last.graph, true, nil
	}
	key := cache.KeyOf(w.store, w.state.Listing)
	if graph := cache.Get[golist.Graph](w.store, key); graph != nil {
		return graph, true, nil
	}
	graph, err = golist.Load(ctx, w.query, w.toolchain)
	if err != nil || w.store == nil {
		return graph, false, err
	}
	if now := w.stateOf(w.take(w.toolchain.LocalFolders())); cache.KeyOf(w.store, now.Listing) != key {
		w.store.Freeze()
	}
	w.covered = w.covered && len(graph.Unmatched) == 0 && !slices.ContainsFunc(graph.Packages, func(p *golist.Package) bool {
		return p.Error != nil || w.mutable(p) && !w.files.Covers(p.Dir)
	})
	if w.covered {
		cache.Put(w.store, key, graph)
	}
	return graph, false, nil
}

// mutable reports whether a package's files may change while its version does not.
func (w *Workspace) mutable(p *golist.Package) bool {
	fixed := p.Standard || p.Module != nil && p.Module.Version != "" && strings.HasPrefix(p.Dir, w.toolchain.GOMODCACHE+string(filepath.Separator))
	return !fixed || w.files.Covers(p.Dir) || w.query.Overlay.Touches(p.Dir)
}

// nestedPrograms returns the modules that have programs, lie below a pattern such as ./..., and are
// not analysed because the go command does not look into another module.
func (w *Workspace) nestedPrograms() []Folder {
	if w.store != nil {
		return w.state.Nested
	}
	return w.programsAmong(snapshot.Take(w.toolchain.Roots(), false, w.query.Overlay, nil).Nested)
}

func (w *Workspace) programsAmong(nested []string) (found []Folder) {
	for _, dir := range nested {
		if w.toolchain.Skips(w.query, dir) && settings.HasProgram(dir) {
			found = append(found, Folder{Dir: dir})
		}
	}
	return found
}
