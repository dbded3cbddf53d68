package driver

import (
	"crypto/sha256"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/engine/ir"
)

// A fullRun is what a run that has the outcome of every package leaves for later ones. See carry.go.
type fullRun struct {
	Report   []byte // the codeReport, encoded, so that its positions can be moved while it is decoded
	Folders  []snapshot.Folder
	Packages []*checked // indexed like the nodes; nil for one that is not whole
	// Outcomes names the entry of the packages' own outcomes, indexed likewise. It is large, and outlasts many runs.
	Outcomes cache.Key
}

// checked is a package as a full run saw it.
type checked struct {
	Key, API  cache.Key
	Answers   cache.Key // see lowered
	Read      []bool    // for each of its declarations, whether some evaluation may have asked for it
	Delegates bool
	// Outdated is set if its outcome is no longer the one in Outcomes.
	Outdated bool
}

// A keptOutcome is all that merging needs of a package. Both parts are encoded.
type keptOutcome struct{ Outcome, Prose []byte }

// fullRunKey hashes all that a report depends on, but for the contents of the Go files.
func (w *Workspace) fullRunKey(o Options) cache.Key {
	type inputs struct {
		State                                                 state
		Drafts, FindingsOnly, SummaryOnly, Lenient, Documents bool
	}
	k := inputs{w.state, o.Drafts, o.FindingsOnly, o.SummaryOnly, o.Lenient, len(w.documents) > 0}
	k.State.Contents = nil
	return cache.KeyOf(w.store, k)
}

// lastFullRun returns the last one with the same options, listing and settings, or nil.
// It also returns the folders whose contents have changed since. A session has a memory of its own.
func (w *Workspace) lastFullRun(o Options) (last *fullRun, edited map[string]bool) {
	if w.next != nil || !w.covered {
		return nil, nil
	}
	if last = cache.Get[fullRun](w.store, w.fullRunKey(o)); last == nil {
		return nil, nil
	}
	edited = map[string]bool{}
	for i, now := range w.files.Folders { // the same listing has the same folders
		if last.Folders[i] != now {
			edited[now.Dir] = true
		}
	}
	return last, edited
}

// saveFullRun leaves a complete report for later runs.
func (r *run) saveFullRun(report *codeReport) {
	w := r.workspace
	if w.next != nil || !w.mayKeep() {
		return
	}
	read := map[*ir.Decl]bool{}
	for i := range r.packages {
		for _, d := range r.packages[i].read {
			read[d] = true
		}
	}
	full := &fullRun{Report: cache.Encode(w.store, report), Folders: w.files.Folders, Packages: make([]*checked, len(r.nodes))}
	for _, n := range r.nodes {
		if n.whole {
			full.Packages[n.index] = r.checkedAs(n, read)
		}
	}
	if r.builtOn != nil {
		full.Outcomes = r.builtOn.Outcomes
	} else {
		full.Outcomes = r.saveOutcomes()
	}
	cache.Put(w.store, w.fullRunKey(r.Options), full)
}

func (r *run) checkedAs(n *node, read map[*ir.Decl]bool) *checked {
	p, c := &r.packages[n.index], new(checked)
	if r.builtOn != nil {
		if c = r.builtOn.Packages[n.index]; !n.started {
			return c
		}
		c.Outdated = !p.kept
	}
	c.Key, c.API, c.Answers, c.Delegates = p.key, n.api, p.answers, p.delegates
	if n.wanted() {
		if c.Read == nil {
			c.Read = make([]bool, len(p.program.Decls))
		}
		for i, d := range p.program.Decls {
			c.Read[i] = c.Read[i] || read[d]
		}
	}
	return c
}

func (r *run) saveOutcomes() cache.Key {
	all := make([]keptOutcome, len(r.nodes))
	for _, n := range r.nodes {
		if p := &r.packages[n.index]; n.whole && n.wanted() {
			if all[n.index] = (keptOutcome{p.encoded, cache.Encode(r.store, &p.prose)}); p.encoded == nil {
				all[n.index].Outcome = cache.Encode(r.store, &p.outcome)
			}
		}
	}
	data := cache.Encode(r.store, &all)
	key := cache.KeyOf(r.store, sha256.Sum256(data))
	r.store.Write(key, data)
	return key
}
