// Package driver runs an engine's stages over a graph of packages, from source and on all cores.
//
// A package is loaded in one of two ways. One that is requested, or whose fact a requested one
// reads, is type-checked whole and handed to the engine. Any other is only outlined, and only if
// the types of a loaded package lead to it.
//
// With a cache, a package is type-checked only if its files, the API of its imports or what Lower
// learnt from their facts have changed, and its imports' types then come from export data.
package driver

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/passes/lower"
)

// Source is a type-checked package. The driver lets go of it as soon as Lower returns.
type Source = lower.Source

// Stages is an engine. Its functions are called concurrently for different packages. A package
// hands its importers its code and then its fact; imports and facts hold those that are not nil.
type Stages[Unit, Code, Fact, Result any] struct {
	// Wanted reports whether a package is given to Lower and Check at all.
	Wanted func(path string, module *analysis.Module, imports []string) bool
	// Shallow reports whether Lower needs no more of a wanted package than its Pkg and Module.
	Shallow func(path string) bool
	// Lower gives a unit that package cache can store.
	Lower func(src Source, imports []*Code) *Unit
	// Holds reports whether Lower would give u again, for the same source, with these imports.
	Holds func(u *Unit, imports []*Code) bool
	Link  func(u *Unit, imports []*Code) *Code
	// Check may begin before that of the imports has ended, for which facts waits.
	// It may use the store, which may be nil, to be quick.
	Check func(store *cache.Store, u *Unit, imports []*Code, facts func() []*Fact, s *settings.Settings) (*Fact, *Result)
	// Validate vets a module's settings before any package is loaded.
	Validate func(*settings.Settings) error
	// Progress, if set, is told of each package that is done. Calls may overlap.
	Progress func(done, total int)
}

// Outcome is what a run found.
type Outcome[Result any] struct {
	// Results belong to the requested packages that could be analysed, imports before importers.
	Results []*Result
	// WholeModule is set when they stand for every package of their modules.
	WholeModule bool
	// Elsewhere, set if the workspace has other modules, reports whether one may refer to a package's declaration.
	Elsewhere func(path, name string) bool
	// Incomplete, if not nil, says why some of the requested code was not analysed.
	Incomplete error
}

// Run analyses the packages of w. It returns an error only if it could not start on any.
func Run[Unit, Code, Fact, Result any](ctx context.Context, w *Workspace, stages Stages[Unit, Code, Fact, Result]) (*Outcome[Result], error) {
	graph, cached, err := w.graph(ctx)
	if err != nil {
		return nil, err
	}
	r := &run[Unit, Code, Fact, Result]{loader: newLoader(w, graph), stages: stages, tests: w.query.Tests, goos: w.toolchain.GOOS, goarch: w.toolchain.GOARCH}
	r.total = plan(r.nodes, stages.Wanted, stages.Shallow)
	if r.settings, err = findSettings(r.nodes, stages.Validate); err != nil {
		return nil, err
	}
	r.packages = make([]progress[Unit, Code, Fact, Result], len(r.nodes))
	for _, n := range r.nodes {
		if n.whole {
			r.running.Go(func() { r.settle(n) })
		}
	}
	// A program takes longest and comes last in the graph, so it does not queue behind its imports.
	var checks sync.WaitGroup
	checks.Go(func() { r.checkAll(true) })
	checks.Go(func() { r.checkAll(false) })
	r.finish()
	checks.Wait()

	out := &Outcome[Result]{Incomplete: failures(graph, w.toolchain, r.nodes)}
	// The files of a cached graph are missing if the module cache has been emptied; go list fetches them.
	if r.misled.Load() || cached && errors.Is(out.Incomplete, fs.ErrNotExist) {
		return Run(ctx, &Workspace{query: w.query, toolchain: w.toolchain}, stages)
	}
	if out.WholeModule = graph.WholeModule && out.Incomplete == nil; len(graph.Others) > 0 {
		out.Elsewhere = mentionedIn(graph.Others)
	}
	for _, n := range r.nodes {
		if result := r.packages[n.index].result; n.Requested && n.analysed && result != nil {
			out.Results = append(out.Results, result)
		}
	}
	if out.Incomplete != nil && len(out.Results) == 0 {
		return nil, out.Incomplete
	}
	return out, nil
}

// run is the state of one call of Run. Slices are indexed like the nodes.
type run[Unit, Code, Fact, Result any] struct {
	*loader
	stages       Stages[Unit, Code, Fact, Result]
	tests        bool
	goos, goarch string
	settings     []*settings.Settings
	packages     []progress[Unit, Code, Fact, Result]
	done         atomic.Int64
	total        int
}

// progress is what the stages have made of a package so far.
type progress[Unit, Code, Fact, Result any] struct {
	imports []*Code
	unit    *Unit
	code    *Code
	fact    *Fact
	result  *Result
}

// lowered is what type-checking a package whole leaves behind.
type lowered[Unit any] struct {
	API  cache.Key
	Unit *Unit // nil if the package is not wanted
}

// settle lowers and links a package, once its imports have been through that.
func (r *run[Unit, Code, Fact, Result]) settle(n *node) {
	defer close(n.settled)
	defer n.recoverPanic(&n.errs)
	if n.Error != nil {
		return
	}
	var imports []*Code
	ready := true
	for _, imp := range n.imports {
		if imp.whole {
			<-imp.settled
			if ready = ready && imp.sound; r.packages[imp.index].code != nil {
				imports = append(imports, r.packages[imp.index].code)
			}
		}
	}
	if !ready && n.shallow {
		return
	}
	var key cache.Key
	var low *lowered[Unit]
	if r.store != nil && ready {
		key = r.sourceKey(n)
		r.work(func() {
			if low = cache.Get[lowered[Unit]](r.store, key); low != nil && n.wanted && !r.stages.Holds(low.Unit, imports) {
				low = nil
			}
		})
	}
	if low == nil {
		r.load(n, func(src Source) {
			low = new(lowered[Unit])
			if src.Tests, src.GOOS, src.GOARCH = r.tests, r.goos, r.goarch; n.wanted {
				low.Unit = r.stages.Lower(src, imports)
			}
			if r.store != nil {
				low.API = r.hashAPI(n, src.Pkg)
				cache.Put(r.store, key, low)
				// The only importer of a package is seldom the next one edited, and can outline it then.
				if (n.editable > 1 || n.files == nil) && !r.store.Has(cache.KeyOf(r.store, typesKey{low.API})) {
					r.save(n, low.API, src.Pkg)
				}
			}
		})
	}
	if low == nil {
		return
	}
	if p := &r.packages[n.index]; n.wanted {
		p.imports, p.unit, p.code = imports, low.Unit, r.stages.Link(low.Unit, imports)
	}
	n.api, n.sound = low.API, true
}

// checkAll checks the programs, or else the other packages. They start in the order of the graph,
// so none waits for one that has no slot.
func (r *run[Unit, Code, Fact, Result]) checkAll(programs bool) {
	var running sync.WaitGroup
	slots := make(chan struct{}, cap(r.workers))
	for _, n := range r.nodes {
		if n.whole && (n.Name == "main") == programs {
			<-n.settled
			slots <- struct{}{}
			running.Go(func() {
				r.check(n)
				<-slots
			})
		}
	}
	running.Wait()
}

// check runs the last stage on a settled package.
func (r *run[Unit, Code, Fact, Result]) check(n *node) {
	defer close(n.checked)
	if !n.sound {
		return
	}
	defer n.recoverPanic(&n.checkErrs)
	ready := true
	facts := sync.OnceValue(func() (facts []*Fact) {
		for _, imp := range n.imports {
			if imp.whole {
				<-imp.checked
				if ready = ready && imp.analysed; r.packages[imp.index].fact != nil {
					facts = append(facts, r.packages[imp.index].fact)
				}
			}
		}
		return facts
	})
	if p := &r.packages[n.index]; n.wanted {
		p.fact, p.result = r.stages.Check(r.store, p.unit, p.imports, facts, r.settings[n.index])
		p.unit = nil
	}
	facts()
	n.analysed = ready
	if r.stages.Progress != nil {
		r.stages.Progress(int(r.done.Add(1)), r.total)
	}
}
