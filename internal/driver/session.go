package driver

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/engine/ir"
)

// A Session answers one query again and again, for an editor. It keeps the last run in memory, so a
// run costs only as much as the packages that an edit can affect. It is safe for concurrent use.
type Session struct {
	query    golist.Query
	cacheDir string

	mu     sync.Mutex
	disk   *cache.Store
	memory cache.Memory
	last   *history
}

// history is what a run leaves for the next one.
type history struct {
	toolchain *golist.Toolchain
	files     *snapshot.Snapshot
	state     state
	graph     *golist.Graph
	packages  map[string]*packageState // by ID, of those that were analysed
}

// NewSession returns a session that has not run yet. cacheDir is the cache's folder, or empty for none.
func NewSession(q golist.Query, cacheDir string) *Session {
	return &Session{query: q, cacheDir: cacheDir}
}

// Run analyses the files as they are now, with unsaved in place of those on disk. It returns what the
// function Run does, but the report has only findings, and type errors may be worded less well.
func (s *Session) Run(ctx context.Context, unsaved overlay.Files) (*Report, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w, err := s.open(ctx, unsaved)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	w.next = &history{toolchain: w.toolchain, files: w.files, state: w.state}
	report, err := Run(ctx, w, Options{FindingsOnly: true, editor: true})
	if w.next.packages != nil && !w.store.Frozen() {
		s.last = w.next
	}
	return report, err
}

// open asks the go command for its toolchain only if something has changed that go list would notice.
func (s *Session) open(ctx context.Context, unsaved overlay.Files) (*Workspace, error) {
	q := s.query
	q.Overlay = unsaved
	open := func(toolchain *golist.Toolchain) (*Workspace, error) {
		return newWorkspace(q, toolchain, s.disk.InMemory(&s.memory, toolchain.Top(), len(unsaved) == 0), s.last, headStart{})
	}
	if s.last != nil {
		if w, err := open(s.last.toolchain); err != nil || w.sameListing() {
			return w, err
		}
	}
	toolchain, err := golist.Find(ctx, q)
	if err != nil {
		return nil, err
	}
	if s.disk == nil {
		s.disk = cache.Open(s.cacheDir, toolchain.Top())
	}
	return open(toolchain)
}

// sameListing reports whether go list would answer as it did in the session's last run.
func (w *Workspace) sameListing() bool {
	return w.last != nil && reflect.DeepEqual(w.last.state.Listing, w.state.Listing)
}

// reuseLinked takes over a package's code from the session's last run, if its source and the code of its
// imports are the same. Its importers then see the very same code, and can do likewise.
func (r *run) reuseLinked(n *node, key cache.Key, imports []*ir.Export) bool {
	p := &r.packages[n.index]
	p.key = key
	if r.workspace.last == nil {
		return false
	}
	old := r.workspace.last.packages[n.ID]
	if old == nil || old.key != key || !slices.Equal(old.imports, imports) {
		return false
	}
	p.imports, p.program, p.code, p.old = old.imports, old.program, old.code, old
	n.api, n.sound = old.api, true
	return true
}

// reuseOutcome takes over a package's outcome too, if the settings and the imported facts are the same.
func (r *run) reuseOutcome(p *packageState, facts func() []*analyzers.Fact) bool {
	if p.old == nil || p.old.delegates != p.delegates || !slices.Equal(r.workspace.last.state.Settings, r.workspace.state.Settings) || !reflect.DeepEqual(p.old.facts, facts()) {
		return false
	}
	p.outcome = p.old.outcome
	return true
}

// record leaves the run for the next one of its session, if it has one.
func (r *run) record(graph *golist.Graph) {
	w := r.workspace
	if w.next == nil || !slices.Equal(w.state.Settings, w.salts()) {
		return
	}
	if w.covered {
		w.next.graph = graph
	}
	w.next.packages = make(map[string]*packageState, r.total)
	for _, n := range r.nodes {
		if p := &r.packages[n.index]; n.analysed {
			p.api, p.old = n.api, nil
			w.next.packages[n.ID] = p
		}
	}
}
