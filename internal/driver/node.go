package driver

import (
	"errors"
	"fmt"
	"go/types"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/passes/lower"
)

// A node is a package and the state of its loading.
type node struct {
	*golist.Package
	index    int
	imports  []*node
	byID     map[string]*node        // the same
	files    map[string]snapshot.Sum // with a cache, if they may change
	whole    bool                    // it goes through run.link, which type-checks it with its bodies
	shallow  bool                    // it is whole, but lowering needs few of its bodies or none
	extent   lower.Extent            // how much of it is lowered
	editable int                     // how many whole packages that may be edited import it
	unpruned bool                    // its outline keeps the unexported declarations
	cgo      bool                    // some of the types that it sees may come from C

	started bool          // see run.startLinking
	linked  chan struct{} // of a whole package: closed once sound and api are final
	sound   bool          // it is free of errors, and has been lowered and linked if it is wanted
	api     cache.Key
	hashed  sync.Once // sets the api of an outlined package

	checked   chan struct{} // of a whole package: closed once analysed is final
	analysed  bool          // it, and all the whole packages below it, have been through every stage
	checkErrs []error
	panicked  atomic.Bool

	loading sync.Once
	loaded  chan struct{} // closed once types is final
	// types is nil if the package, or one that it needs, has errors.
	types   *types.Package
	errs    []error
	unsaved func() // writes its export data
}

// newNodes turns the graph into nodes. It leaves out the edge that closes a cycle, so waiting always ends.
func newNodes(graph *golist.Graph) ([]*node, map[string]*node) {
	nodes := make([]*node, len(graph.Packages))
	byID := make(map[string]*node, len(nodes))
	for i, p := range graph.Packages {
		n := &node{
			Package: p, index: i, byID: make(map[string]*node, len(p.Imports)), cgo: len(p.CgoFiles) > 0,
			linked: make(chan struct{}), checked: make(chan struct{}), loaded: make(chan struct{}),
		}
		for _, id := range p.Imports {
			if imp := byID[id]; imp != nil && n.byID[id] == nil {
				n.imports, n.byID[id] = append(n.imports, imp), imp
				n.cgo = n.cgo || imp.cgo && !imp.Standard
			}
		}
		nodes[i], byID[p.ID] = n, n
	}
	return nodes, byID
}

// wanted reports whether the package is lowered and checked.
func (n *node) wanted() bool { return n.extent != lower.Nothing }

// imported returns the package that an import path in n's source means, or nil.
func (n *node) imported(path string) *node { return n.byID[n.Resolve(path)] }

// Import gives the type checker a package that n has waited for.
func (n *node) Import(path string) (*types.Package, error) {
	if imp := n.imported(path); imp != nil {
		return imp.types, nil
	}
	return nil, errors.New("import cycle not allowed")
}

// plan marks the packages to check whole, and counts them. Facts pass only from one wanted
// package to the next, so one that lies behind an unwanted package has no reader.
func plan(nodes []*node, forks library.Forks) (count int) {
	read := make([]bool, len(nodes))
	for _, n := range slices.Backward(nodes) {
		if (n.Requested || read[n.index]) && !n.Standard && len(n.GoFiles)+len(n.CgoFiles) > 0 {
			paths := make([]string, len(n.Imports))
			for i, id := range n.Imports {
				paths[i] = golist.PathOf(id)
			}
			n.extent = lower.ExtentOf(n.Path(), n.Module, paths, forks)
			n.shallow = n.wanted() && !n.Requested && n.extent != lower.Whole
		}
		if n.whole = n.Requested || n.wanted(); n.whole {
			count++
		}
		for _, imp := range n.imports {
			read[imp.index] = read[imp.index] || n.extent == lower.Whole
			if n.whole && n.files != nil {
				imp.editable++
			}
		}
	}
	return count
}

// recoverPanic, when deferred, turns a panic into an error of the package.
func (n *node) recoverPanic(errs *[]error) {
	if v := recover(); v != nil {
		n.panicked.Store(true)
		*errs = []error{fmt.Errorf("panic while analysing %s: %v\nplease report this at https://github.com/opvet/opvet/issues\n%s", n.ID, v, debug.Stack())}
	}
}
