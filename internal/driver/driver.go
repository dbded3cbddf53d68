// Package driver runs an engine's stages over a graph of packages, from source and on all cores.
//
// A package is loaded in one of two ways. One that is requested, or whose fact a requested one
// reads, is type-checked whole and handed to the engine. Any other is only outlined, and only if
// the types of a loaded package lead to it.
package driver

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/settings"
)

// Source is a type-checked package. The driver lets go of it as soon as Lower returns.
type Source struct {
	Fset         *token.FileSet
	Files        []*ast.File
	Pkg          *types.Package
	Info         *types.Info
	Module       *analysis.Module
	IgnoredFiles []string
	ReadFile     func(string) ([]byte, error)
	Tests        bool
}

// Stages is an engine. Its functions are called concurrently for different packages,
// and imports holds the facts of those direct imports that have one.
type Stages[Unit, Fact, Result any] struct {
	// Wanted reports whether a package is given to Lower and Check at all.
	Wanted func(path string, module *analysis.Module, imports []string) bool
	Lower  func(src Source, imports []*Fact) *Unit
	Check  func(u *Unit, imports []*Fact, s *settings.Settings) (*Fact, *Result)
	// Validate vets a module's settings before any package is loaded.
	Validate func(*settings.Settings) error
}

// Config says what to run on.
type Config struct {
	golist.Query
	// Progress, if set, is told of each package that has been type-checked whole. Calls may overlap.
	Progress func(done, total int)
}

// Outcome is what a run found.
type Outcome[Result any] struct {
	// Results belong to the requested packages that could be analysed, imports before importers.
	Results []*Result
	// WholeModule is set when they stand for every package of the main modules.
	WholeModule bool
	// Incomplete, if not nil, says why some of the requested code was not analysed.
	Incomplete error
}

// Run analyses the packages of cfg. It returns an error only if it could not start on any.
func Run[Unit, Fact, Result any](ctx context.Context, cfg Config, stages Stages[Unit, Fact, Result]) (*Outcome[Result], error) {
	graph, err := golist.Load(ctx, cfg.Query)
	if err != nil {
		return nil, err
	}
	r := &run[Unit, Fact, Result]{stages: stages, tests: cfg.Tests, progress: cfg.Progress}
	r.loader = loader{
		fset:    token.NewFileSet(),
		sizes:   types.SizesFor("gc", graph.Toolchain.GOARCH),
		workers: make(chan struct{}, runtime.GOMAXPROCS(0)),
		analyse: r.analyse,
	}
	nodes := link(graph)
	r.total = plan(nodes, stages.Wanted)
	if r.settings, err = findSettings(nodes, stages.Validate); err != nil {
		return nil, err
	}
	r.facts, r.results = make([]*Fact, len(nodes)), make([]*Result, len(nodes))

	for _, n := range nodes {
		if n.whole {
			r.start(n)
		}
	}
	r.running.Wait()

	out := &Outcome[Result]{Incomplete: failures(graph, nodes)}
	out.WholeModule = graph.WholeModule && out.Incomplete == nil
	for _, n := range nodes {
		if n.Requested && r.results[n.index] != nil {
			out.Results = append(out.Results, r.results[n.index])
		}
	}
	if out.Incomplete != nil && len(out.Results) == 0 {
		return nil, out.Incomplete
	}
	return out, nil
}

// run is the state of one call of Run. Slices are indexed like the nodes.
type run[Unit, Fact, Result any] struct {
	loader
	stages   Stages[Unit, Fact, Result]
	tests    bool
	settings []*settings.Settings
	facts    []*Fact
	results  []*Result
	progress func(done, total int)
	done     atomic.Int64
	total    int
}

// analyse runs both stages on a package whose imports are all done.
func (r *run[Unit, Fact, Result]) analyse(n *node, src Source) {
	if n.wanted {
		var imports []*Fact
		for _, imp := range n.imports {
			if fact := r.facts[imp.index]; fact != nil {
				imports = append(imports, fact)
			}
		}
		src.Tests = r.tests
		unit := r.stages.Lower(src, imports)
		r.facts[n.index], r.results[n.index] = r.stages.Check(unit, imports, r.settings[n.index])
	}
	if r.progress != nil {
		r.progress(int(r.done.Add(1)), r.total)
	}
}

// A node is a package and the state of its loading.
type node struct {
	*golist.Package
	index   int
	imports []*node
	whole   bool // type-check it with its bodies
	wanted  bool // and give it to the engine
	cgo     bool // some of the types that it sees may come from C

	once sync.Once
	done chan struct{} // closed once the fields below are final
	// types is nil if the package, or one that it needs, has errors.
	types *types.Package
	errs  []error
}

// link turns the graph into nodes. It leaves out the edge that closes a cycle, so waiting always ends.
func link(graph *golist.Graph) []*node {
	nodes := make([]*node, len(graph.Packages))
	byID := make(map[string]*node, len(nodes))
	for i, p := range graph.Packages {
		n := &node{Package: p, index: i, cgo: len(p.CgoFiles) > 0, done: make(chan struct{})}
		if p.Module == nil {
			p.Module = &analysis.Module{}
		}
		for _, id := range p.Imports {
			if imp := byID[id]; imp != nil && !slices.Contains(n.imports, imp) {
				n.imports = append(n.imports, imp)
				n.cgo = n.cgo || imp.cgo && !imp.Standard
			}
		}
		nodes[i], byID[p.ID] = n, n
	}
	return nodes
}

// plan marks the packages to check whole, and counts them. Facts pass only from one wanted
// package to the next, so one that lies behind an unwanted package has no reader.
func plan(nodes []*node, wanted func(string, *analysis.Module, []string) bool) (count int) {
	read := make([]bool, len(nodes))
	for _, n := range slices.Backward(nodes) {
		if (n.Requested || read[n.index]) && !n.Standard && len(n.GoFiles)+len(n.CgoFiles) > 0 {
			paths := make([]string, len(n.Imports))
			for i, id := range n.Imports {
				paths[i] = golist.PathOf(id)
			}
			n.wanted = wanted(n.Path(), n.Module, paths)
		}
		if n.whole = n.Requested || n.wanted; n.whole {
			count++
		}
		for _, imp := range n.imports {
			read[imp.index] = read[imp.index] || n.wanted
		}
	}
	return count
}

// findSettings reads the settings of each wanted package's module, once per module.
// A dependency's own settings are no concern of its users.
func findSettings(nodes []*node, validate func(*settings.Settings) error) ([]*settings.Settings, error) {
	all := make([]*settings.Settings, len(nodes))
	byModule := map[string]*settings.Settings{}
	for _, n := range nodes {
		switch known := byModule[n.Module.Dir]; {
		case !n.wanted:
		case n.Module.Version != "":
			all[n.index] = settings.Default(n.Module.Dir)
		case known != nil:
			all[n.index] = known
		default:
			s, err := settings.Find(n.Dir)
			if err != nil {
				return nil, err
			}
			if err := validate(s); err != nil {
				return nil, err
			}
			all[n.index], byModule[n.Module.Dir] = s, s
		}
	}
	return all, nil
}

// recoverPanic, when deferred, turns a panic into an error of the package.
func (n *node) recoverPanic() {
	if v := recover(); v != nil {
		n.types = nil
		n.errs = []error{fmt.Errorf("panic while analysing %s: %v\nplease report this at https://github.com/opvet/opvet/issues\n%s", n.ID, v, debug.Stack())}
	}
}
