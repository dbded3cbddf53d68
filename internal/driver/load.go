package driver

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/outline"
	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/engine/embeds"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/passes/lower"
)

// A loader gives packages their types, each in a goroutine of its own.
type loader struct {
	nodes    []*node
	universe *universe
	sizes    types.Sizes
	overlay  overlay.Files
	forks    library.Forks
	workers  chan struct{} // bounds the goroutines that compute, and so the syntax trees in memory
	running  sync.WaitGroup

	store    *cache.Store
	platform cache.Key
	// exact is set in a loader without a cache whose outlines keep all that a type error may mention.
	exact bool
	// rewordErrors asks for type errors in the words of such a loader.
	rewordErrors bool
	// plain returns an exact loader of the same packages.
	plain func() *loader
	// mustRepeat is set if cached types or outcomes were unreadable, or if outlines gave errors that the source does not.
	// The run is then repeated with an exact loader.
	mustRepeat atomic.Bool
}

func newLoader(w *Workspace, graph *golist.Graph) *loader {
	nodes, byID := newNodes(graph)
	forks := w.forks()
	l := &loader{
		forks:    forks,
		exact:    w.exact,
		nodes:    nodes,
		universe: &universe{fset: token.NewFileSet(), byID: byID, packages: map[string]*types.Package{}},
		sizes:    types.SizesFor("gc", w.toolchain.GOARCH),
		overlay:  w.query.Overlay,
		workers:  make(chan struct{}, runtime.GOMAXPROCS(0)),
		store:    w.store,
		platform: cache.KeyOf(w.store, platformKey{w.toolchain.GOVERSION, w.toolchain.GOOS, w.toolchain.GOARCH, w.toolchain.GOROOT, w.query.Tests, forks}),
	}
	for _, n := range nodes {
		if w.store != nil && w.mutable(n.Package) {
			n.files = w.files.Files(n.Dir)
		}
	}
	l.plain = sync.OnceValue(func() *loader {
		plain := newLoader(w.withoutCache(), graph)
		for i, n := range nodes {
			plain.nodes[i].unpruned = n.whole && !n.shallow
		}
		return plain
	})
	return l
}

// start begins to get n's types for an importer, unless that has begun.
func (l *loader) start(n *node) {
	n.loading.Do(func() {
		l.running.Go(func() {
			defer close(n.loaded)
			defer n.recoverPanic(&n.errs)
			if n.whole {
				if <-n.linked; !n.sound {
					n.types = nil // a stage has panicked
					return
				} else if n.types != nil {
					return
				}
			}
			switch {
			case n.Error != nil:
			case n.Path() == "unsafe":
				n.types = types.Unsafe
			case !l.restore(n):
				l.loadOutline(n, func(src lower.Source) {
					if l.store != nil {
						l.save(n, l.apiOf(n), src.Pkg)
					}
				})
			}
		})
	})
}

// await loads the nodes and reports whether all of them have types.
func (l *loader) await(nodes []*node) bool {
	for _, n := range nodes {
		l.start(n)
	}
	for _, n := range nodes {
		if <-n.loaded; n.types == nil {
			return false
		}
	}
	return true
}

func (l *loader) work(f func()) {
	l.workers <- struct{}{}
	defer func() { <-l.workers }()
	f()
}

// restore takes n's types from the cache, and reports whether they were there.
func (l *loader) restore(n *node) bool {
	if l.store == nil {
		return false
	}
	data := l.store.Read(cache.KeyOf(l.store, typesKey{l.apiOf(n)}))
	if data == nil {
		return false
	}
	if pkg, err := l.universe.read(n, data); err == nil {
		n.types = pkg
	} else {
		l.mustRepeat.Store(true)
	}
	return true
}

// save arranges for finish to cache a package's export data under its API, if a package that may be edited imports it.
func (l *loader) save(n *node, api cache.Key, pkg *types.Package) {
	if n.editable > 0 {
		n.unsaved = func() {
			defer n.recoverPanic(new([]error))        // a cache may change only the speed
			if data, err := export(pkg); err == nil { // without it, the package is outlined again
				l.store.Write(cache.KeyOf(l.store, typesKey{api}), data)
			}
		}
	}
}

// finish waits for the loading to end, and then writes the export data, which no package waits for.
// It lets go of all types, which the collector would otherwise walk again and again.
func (l *loader) finish() {
	l.running.Wait()
	for _, n := range l.nodes {
		if save := n.unsaved; save != nil {
			l.running.Go(func() { l.work(save) })
		}
		n.types, n.unsaved = nil, nil
	}
	l.universe = nil
	l.running.Wait()
}

// load type-checks a package for lowering, and calls use if it has no errors.
func (l *loader) load(n *node, use func(lower.Source)) {
	switch {
	case n.Path() == "unsafe":
		n.types = types.Unsafe
		use(lower.Source{Pkg: n.types, Module: n.Module})
	case n.shallow:
		l.loadOutline(n, use)
	default:
		l.loadWhole(n, use)
	}
}

func (l *loader) loadWhole(n *node, use func(lower.Source)) {
	ready := l.await(n.imports)
	var files []*ast.File
	illTyped := false
	l.work(func() {
		// Syntax errors are worth telling even when an import is broken too.
		var size int
		if files, size = l.parse(n, parser.ParseComments, dropData); !ready || len(n.errs) > 0 {
			return
		}
		info := newInfo(size)
		pkg, errs := l.check(n, files, info)
		if n.errs, illTyped = errs, len(errs) > 0; !illTyped && l.adopt(n, pkg) {
			use(lower.Source{
				Fset: l.universe.fset, Files: files, Pkg: pkg, Info: info, Module: n.Module, IgnoredFiles: n.Abs(n.IgnoredGoFiles),
				Embedded: func(dir, pattern string) []embeds.File {
					files := embeds.Load(dir, pattern)
					if n.files != nil && n.files[embeds.Directive+pattern] != embeds.Sum(files) { // they have changed since they were hashed
						l.store.Freeze()
					}
					return files
				},
				ReadFile: func(name string) ([]byte, error) {
					text, err := l.overlay.ReadFile(name)
					l.verify(n, name, text)
					return text, err
				},
			})
		}
	})
	if illTyped && l.rewordErrors && !l.exact {
		l.diagnose(n)
	}
}

// diagnose words n's type errors as an exact loader does. They may mention positions and
// private names of other packages, which export data and other outlines lack.
func (l *loader) diagnose(n *node) {
	plain := l.plain()
	again := &node{Package: n.Package, byID: plain.nodes[n.index].byID, cgo: n.cgo}
	var errs []error
	if plain.await(plain.nodes[n.index].imports) {
		l.work(func() {
			files, size := plain.parse(again, parser.ParseComments, dropData)
			_, errs = plain.check(again, files, newInfo(size))
		})
	}
	if n.errs = errs; len(errs) == 0 {
		l.mustRepeat.Store(true)
	}
}

// newInfo sizes the maps by the bytes per entry of typical code, so that they seldom have to grow.
func newInfo(size int) *types.Info {
	return &types.Info{
		Types:      make(map[ast.Expr]types.TypeAndValue, size/16),
		Defs:       make(map[*ast.Ident]types.Object, size/100),
		Uses:       make(map[*ast.Ident]types.Object, size/24),
		Selections: make(map[*ast.SelectorExpr]*types.Selection, size/160),
		Instances:  map[*ast.Ident]types.Instance{},
		Implicits:  map[ast.Node]types.Object{},
	}
}

// adopt sets n's types to pkg, or to the equal package that export data has already introduced, and reports whether it could.
func (l *loader) adopt(n *node, pkg *types.Package) bool {
	if pkg, err := l.universe.adopt(n, pkg); err == nil {
		n.types = pkg
		return true
	}
	l.mustRepeat.Store(true)
	return false
}

func dropData(src []byte) []byte { return outline.DropData(src, limit.Size.Value) }

// The parser copies what it keeps, so one buffer serves file after file.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// parse parses n's files, each after a filter, and adds up their sizes.
func (l *loader) parse(n *node, mode parser.Mode, filter func([]byte) []byte) (files []*ast.File, size int) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	names := slices.Concat(n.GoFiles, n.CgoFiles)
	for _, name := range n.Abs(names) {
		if err := l.readInto(buffer, name); err != nil {
			n.errs = append(n.errs, err)
			continue
		}
		src := buffer.Bytes()
		l.verify(n, name, src)
		src = filter(src)
		file, err := parser.ParseFile(l.universe.fset, name, src, mode|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			n.errs = append(n.errs, list[0]) // the later ones mostly follow from it
		} else if err != nil {
			n.errs = append(n.errs, fmt.Errorf("%s: %w", name, err))
		}
		files = append(files, file)
		size += len(src)
	}
	return files, size
}

func (l *loader) readInto(buffer *bytes.Buffer, name string) error {
	f, err := l.overlay.Open(name)
	if err != nil {
		return err
	}
	buffer.Reset()
	_, err = buffer.ReadFrom(f)
	return errors.Join(err, f.Close())
}

// check type-checks n's files. Without info, it leaves function bodies alone.
func (l *loader) check(n *node, files []*ast.File, info *types.Info) (pkg *types.Package, errs []error) {
	conf := types.Config{
		Importer:         n,
		Sizes:            l.sizes,
		FakeImportC:      true,
		IgnoreFuncBodies: info == nil,
		Error:            func(err error) { errs = append(errs, err) },
	}
	if info != nil && n.Module.GoVersion != "" {
		conf.GoVersion = "go" + n.Module.GoVersion
	}
	pkg, _ = conf.Check(n.Path(), l.universe.fset, files, info) // the errors went to conf.Error
	return pkg, slices.DeleteFunc(errs, func(err error) bool {
		typeErr, ok := errors.AsType[types.Error](err)
		return ok && n.cgo && followsFromC(typeErr, files, info)
	})
}
