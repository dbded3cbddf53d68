package driver

import (
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/engine/ir"
)

// An edit should cost what it touches. Most leave the API of their package alone, and which declaration refers to which.
// The packages that do not import it then keep their outcomes from the last full run, unread and unlinked.
// Many edits change nothing that opvet looks at: they are in a comment, or in a function that no evaluation reads.
// The whole report is then carried over, with its positions moved.

// An edit is a package whose files have changed since the last full run.
type edit struct {
	*node
	before *checked
	old    *ir.Unit // nil if the package is not wanted
}

// confinedEdits links the packages in the edited folders and returns them, if each has kept its API and its references.
func (r *run) confinedEdits(last *fullRun, edited map[string]bool) (edits []edit, ok bool) {
	var nodes []*node
	explained := map[string]bool{}
	for _, n := range r.nodes {
		if !edited[n.Dir] {
			continue
		}
		before := last.Packages[n.index]
		if before == nil || n.shallow {
			return nil, false
		}
		old := cache.Get[lowered](r.store, before.Key)
		if old == nil || old.Answers != before.Answers {
			return nil, false
		}
		nodes, edits, explained[n.Dir] = append(nodes, n), append(edits, edit{n, before, old.Unit}), true
	}
	if len(explained) < len(edited) {
		return nil, false
	}
	r.startLinking(nodes)
	return edits, !slices.ContainsFunc(edits, func(e edit) bool {
		<-e.linked
		return !e.sound || e.api != e.before.API || e.wanted() && !slices.EqualFunc(e.old.Decls, r.packages[e.index].program.Decls, sameHead)
	})
}

// sameHead reports whether two versions of a declaration differ at most in their code and their positions.
func sameHead(a, b *ir.Decl) bool {
	return a.Sym == b.Sym && a.Kind == b.Kind && a.Flags == b.Flags && a.File == b.File && slices.Equal(a.Refs, b.Refs)
}

// keepOutcomes marks the packages that keep their outcomes after some confined edits, and returns the others.
func (r *run) keepOutcomes(last *fullRun, edits []edit) (others []*node) {
	outcomes := cache.Get[[]keptOutcome](r.store, last.Outcomes)
	if outcomes == nil {
		return r.nodes
	}
	affected := make([]bool, len(r.nodes))
	for _, e := range edits {
		affected[e.index] = true
	}
	for _, n := range r.nodes {
		before := last.Packages[n.index]
		affected[n.index] = affected[n.index] || slices.ContainsFunc(n.imports, func(imp *node) bool { return affected[imp.index] })
		if before == nil {
			continue
		}
		p := &r.packages[n.index]
		if p.delegates, p.kept = before.Delegates, !affected[n.index] && !before.Outdated; !p.kept {
			others = append(others, n)
		}
	}
	r.builtOn, r.keptOutcomes = last, *outcomes
	return others
}

// restore decodes the outcome that a package keeps.
func (r *run) restore(n *node) {
	if !n.wanted() {
		return
	}
	p, kept := &r.packages[n.index], r.keptOutcomes[n.index]
	if out, prose := cache.Decode[outcome](r.store, kept.Outcome, nil), cache.Decode[*ir.Prose](r.store, kept.Prose, nil); out != nil && prose != nil {
		p.outcome, p.prose = *out, *prose
	} else {
		r.mustRepeat.Store(true)
	}
}

// carryOver returns the report that a full run would give after some confined edits, or nil if only such a run can tell.
func (r *run) carryOver(last *fullRun, edits []edit) *codeReport {
	spans := map[string][]span{}
	for _, e := range edits {
		if e.wanted() && !r.onlyMoved(e.old, r.packages[e.index].program.Unit, e.before.Read, spans) {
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

// onlyMoved reports whether two versions of a unit with the same heads differ only in lines, and in the code of declarations that were not read.
// It adds to spans, by file, how the lines have moved. It spoils old.
func (r *run) onlyMoved(old, now *ir.Unit, read []bool, spans map[string][]span) bool {
	moved := func(file string, first, last, to int32) {
		file = filepath.Join(now.Pkg.Dir, file)
		spans[file] = append(spans[file], span{int(first), int(last), int(to - first)})
	}
	for i, a := range old.Decls {
		b := now.Decls[i]
		switch {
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
