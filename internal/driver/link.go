package driver

import (
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/passes/lower"
)

// lowered is what the cache keeps of a package that was type-checked whole.
type lowered struct {
	API cache.Key
	// Answers hashes what the unit assumes. A unit that assumes something else takes its place under the same key.
	Answers cache.Key
	Unit    *ir.Unit // nil if the package is not wanted
}

// startLinking begins to link those of the nodes and of their imports that are whole, unless that has begun.
func (r *run) startLinking(nodes []*node) {
	for _, n := range nodes {
		if !n.started {
			n.started = true
			if r.startLinking(n.imports); n.whole {
				r.running.Go(func() { r.link(n) })
			}
		}
	}
}

// link lowers a package and links it with its imports, once they have been through that.
func (r *run) link(n *node) {
	defer close(n.linked)
	defer n.recoverPanic(&n.errs)
	if n.Error != nil {
		return
	}
	var imports []*ir.Export
	ready := true
	for _, imp := range n.imports {
		if imp.whole {
			<-imp.linked
			ready = ready && imp.sound
			if code := r.packages[imp.index].code; code != nil && n.extent == lower.Whole {
				imports = append(imports, code)
			}
		}
	}
	if !ready && n.shallow || r.cancelled() != nil {
		return
	}
	var key cache.Key
	var low *lowered
	scope := ir.NewScope(imports)
	if r.store != nil && ready {
		if key = r.sourceKey(n); r.reuseLinked(n, key, imports) {
			return
		}
		r.work(func() {
			// A unit holds only while the imports give the answers that lowering got from them.
			if low = cache.Get[lowered](r.store, key); low != nil && n.wanted() && !scope.Agrees(low.Unit.Assumes) {
				low = nil
			}
		})
	}
	if low == nil {
		r.load(n, func(src lower.Source) { low = r.lower(n, src, imports, key) })
	}
	if low == nil {
		return
	}
	if p := &r.packages[n.index]; n.wanted() {
		p.imports, p.program, p.answers = imports, scope.Link(low.Unit), low.Answers
		p.code = p.program.Export()
	}
	n.api, n.sound = low.API, true
}

// lower lowers a package that has just been type-checked, and keeps the result under key.
func (r *run) lower(n *node, src lower.Source, imports []*ir.Export, key cache.Key) *lowered {
	low := new(lowered)
	if n.wanted() {
		if r.Lowering != nil && !n.shallow {
			r.Lowering(n.Path())
		}
		src.Tests, src.GOOS, src.GOARCH = r.workspace.query.Tests, r.workspace.toolchain.GOOS, r.workspace.toolchain.GOARCH
		src.Forks = r.forks
		low.Unit = lower.Package(src, n.extent, imports)
		low.Answers = cache.KeyOf(r.store, low.Unit.Assumes)
	}
	if r.store != nil {
		if low.API = key; !n.shallow { // nobody edits a dependency, so its source may stand for its API
			low.API = r.hashAPI(n, src.Pkg)
		}
		cache.Put(r.store, key, low)
		// To export a package costs as much as to outline it, and most of the user's are never needed.
		if n.files == nil && !r.store.Has(cache.KeyOf(r.store, typesKey{low.API})) {
			r.save(n, low.API, src.Pkg)
		}
	}
	return low
}
