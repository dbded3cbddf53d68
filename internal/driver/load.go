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
	"os"
	"slices"
	"sync"

	"github.com/opvet/opvet/internal/driver/outline"
)

// A loader parses and type-checks packages, each in a goroutine of its own.
type loader struct {
	fset    *token.FileSet
	sizes   types.Sizes
	workers chan struct{} // bounds the goroutines that compute, and so the syntax trees in memory
	running sync.WaitGroup
	analyse func(*node, Source) // is given each package that was checked whole and has no errors
}

// start begins to load n, unless that has begun.
func (l *loader) start(n *node) {
	n.once.Do(func() {
		l.running.Go(func() {
			defer close(n.done)
			defer n.recoverPanic()
			switch {
			case n.Error != nil:
			case n.Path() == "unsafe":
				n.types = types.Unsafe
			case n.whole:
				l.loadWhole(n)
			default:
				l.loadOutline(n)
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
		if <-n.done; n.types == nil {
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

func (l *loader) loadWhole(n *node) {
	ready := l.await(n.imports)
	l.work(func() {
		// Syntax errors are worth telling even when an import is broken too.
		files, size := l.parse(n, parser.ParseComments, nil)
		if !ready || len(n.errs) > 0 {
			return
		}
		// Sized ahead, by the bytes per entry of typical code, so that they seldom have to grow.
		info := &types.Info{
			Types:      make(map[ast.Expr]types.TypeAndValue, size/16),
			Defs:       make(map[*ast.Ident]types.Object, size/100),
			Uses:       make(map[*ast.Ident]types.Object, size/24),
			Selections: make(map[*ast.SelectorExpr]*types.Selection, size/160),
			Instances:  map[*ast.Ident]types.Instance{},
			Implicits:  map[ast.Node]types.Object{},
		}
		if l.check(n, files, info); n.types != nil {
			l.analyse(n, Source{
				Fset: l.fset, Files: files, Pkg: n.types, Info: info,
				Module: n.Module, IgnoredFiles: n.Abs(n.IgnoredGoFiles), ReadFile: os.ReadFile,
			})
		}
	})
}

func (l *loader) loadOutline(n *node) {
	var files []*ast.File
	var needed []*node
	l.work(func() {
		if files, _ = l.parse(n, 0, outline.Skim); len(n.errs) > 0 {
			return
		}
		packageName := func(path string) string {
			if imp := n.imported(path); imp != nil {
				return imp.Name
			}
			return ""
		}
		for _, path := range outline.Prune(files, packageName) {
			if imp := n.imported(path); imp != nil {
				needed = append(needed, imp)
			}
		}
	})
	if len(n.errs) == 0 && l.await(needed) {
		l.work(func() { l.check(n, files, nil) })
	}
}

// imported returns the package that an import path in n's source means, or nil.
func (n *node) imported(path string) *node {
	id := n.Resolve(path)
	for _, imp := range n.imports {
		if imp.ID == id {
			return imp
		}
	}
	return nil
}

// Import gives the type checker a package that n has waited for.
func (n *node) Import(path string) (*types.Package, error) {
	if imp := n.imported(path); imp != nil {
		return imp.types, nil
	}
	return nil, errors.New("import cycle not allowed")
}

// The parser copies what it keeps, so one buffer serves file after file.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// parse parses n's files, each after the optional filter, and adds up their sizes.
func (l *loader) parse(n *node, mode parser.Mode, filter func([]byte) []byte) (files []*ast.File, size int) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	names := slices.Concat(n.GoFiles, n.CgoFiles)
	for _, name := range n.Abs(names) {
		if err := readInto(buffer, name); err != nil {
			n.errs = append(n.errs, err)
			continue
		}
		src := buffer.Bytes()
		if filter != nil {
			src = filter(src)
		}
		file, err := parser.ParseFile(l.fset, name, src, mode|parser.SkipObjectResolution)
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

func readInto(buffer *bytes.Buffer, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	buffer.Reset()
	_, err = buffer.ReadFrom(f)
	return errors.Join(err, f.Close())
}

// check sets n's types or its errors. Without info, it leaves function bodies alone.
func (l *loader) check(n *node, files []*ast.File, info *types.Info) {
	conf := types.Config{
		Importer:         n,
		Sizes:            l.sizes,
		FakeImportC:      true,
		IgnoreFuncBodies: info == nil,
		Error:            func(err error) { n.errs = append(n.errs, err) },
	}
	if info != nil && n.Module.GoVersion != "" {
		conf.GoVersion = "go" + n.Module.GoVersion
	}
	pkg, _ := conf.Check(n.Path(), l.fset, files, info) // the errors went to conf.Error
	n.errs = slices.DeleteFunc(n.errs, func(err error) bool {
		typeErr, ok := errors.AsType[types.Error](err)
		return ok && n.cgo && followsFromC(typeErr, files, info)
	})
	if len(n.errs) == 0 {
		n.types = pkg
	}
}
