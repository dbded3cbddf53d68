package driver

import (
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/engine/ir"
)

// Most edits change nothing that opvet looks at: they are in a comment, or in a function that no evaluation reads.
// The report of the last full run is then carried over, with its positions moved. That takes the edited
// packages and their imports, however large the rest of the module is.

// A fullRun is what a run that went through every package leaves for later ones.
type fullRun struct {
	Report   []byte // the codeReport, encoded, so that its positions can be moved while it is decoded
	Folders  []snapshot.Folder
	Packages []checked // those that may be edited, in the order of the graph
}

// checked is a package as a full run saw it.
type checked struct {
	Index    int // of its node
	Key, API cache.Key
	Answers  cache.Key // see lowered
	Read     []bool    // for each of its declarations, whether some evaluation asked for it
}

// fullRunKey is all that a report depends on, but for the contents of the Go files.
type fullRunKey struct {
	State state
	Wants wants
}

func (w *Workspace) fullRunKey(o Options) cache.Key {
	k := fullRunKey{w.state, w.wants(o)}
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
	full := &fullRun{Report: cache.Encode(w.store, report), Folders: w.files.Folders}
	for _, n := range r.nodes {
		if p := &r.packages[n.index]; n.whole && !n.shallow && n.files != nil {
			c := checked{Index: n.index, Key: p.key, API: n.api, Answers: p.answers}
			if n.wanted() {
				for _, d := range p.program.Decls {
					c.Read = append(c.Read, read[d])
				}
			}
			full.Packages = append(full.Packages, c)
		}
	}
	cache.Put(w.store, w.fullRunKey(r.Options), full)
}

// carryOver returns the report that a full run would give, or nil if only a full run can tell. What it links stays linked.
func (r *run) carryOver(last *fullRun, edited map[string]bool) *codeReport {
	var nodes []*node
	var before []checked
	explained := map[string]bool{}
	for _, n := range r.nodes {
		if edited[n.Dir] {
			i, found := slices.BinarySearchFunc(last.Packages, n.index, func(c checked, index int) int { return c.Index - index })
			if !found {
				return nil
			}
			nodes, before, explained[n.Dir] = append(nodes, n), append(before, last.Packages[i]), true
		}
	}
	if len(explained) < len(edited) {
		return nil
	}
	units := make([]*lowered, len(nodes))
	for i := range nodes {
		if units[i] = cache.Get[lowered](r.store, before[i].Key); units[i] == nil || units[i].Answers != before[i].Answers {
			return nil
		}
	}
	r.startLinking(nodes)
	spans := map[string][]span{}
	for i, n := range nodes {
		<-n.linked
		if !n.sound || n.api != before[i].API || n.wanted() && !r.onlyMoved(units[i].Unit, r.packages[n.index].program.Unit, before[i].Read, spans) {
			return nil
		}
	}
	sh := shifter{spans: map[string][]span{}, ok: true}
	for file, all := range spans {
		if slices.ContainsFunc(all, func(s span) bool { return s.by != 0 }) {
			sh.add(file, all)
		}
	}
	if report := cache.Decode[codeReport](r.store, last.Report, sh.visit); sh.ok {
		return report
	}
	return nil
}

// onlyMoved reports whether two versions of a unit differ only in lines, and in the code of declarations that were not read.
// It adds to spans, by file, how the lines have moved. It spoils old.
func (r *run) onlyMoved(old, now *ir.Unit, read []bool, spans map[string][]span) bool {
	moved := func(file string, first, last, to int32) {
		file = filepath.Join(now.Pkg.Dir, file)
		spans[file] = append(spans[file], span{int(first), int(last), int(to - first)})
	}
	if len(old.Decls) != len(now.Decls) || len(read) != len(now.Decls) {
		return false
	}
	for i, a := range old.Decls {
		b := now.Decls[i]
		switch {
		case a.Sym != b.Sym || a.Kind != b.Kind || a.Flags != b.Flags || a.File != b.File || !slices.Equal(a.Refs, b.Refs):
			return false
		case !read[i]:
		case a.Stamp().Sum == b.Stamp().Sum:
			moved(a.File, a.Stamp().First, a.Stamp().Last, b.Stamp().First)
		default:
			from, was := a.Lines()
			to, is := b.Lines()
			if was != is {
				return false
			}
			for j, line := range from {
				moved(a.File, line, line, to[j])
			}
		}
	}

	var to []int32
	for _, line := range now.Lines() {
		to = append(to, *line)
	}
	var from []*int32
	for file, line := range old.Lines() {
		if from = append(from, line); len(from) > len(to) {
			return false
		}
		moved(file, *line, *line, to[len(from)-1])
	}
	for i, line := range from {
		*line = to[i]
	}
	rest := func(u ir.Unit) cache.Key {
		u.Decls, u.Assumes = nil, nil
		return cache.KeyOf(r.store, u)
	}
	return rest(*old) == rest(*now)
}
