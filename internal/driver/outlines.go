package driver

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/driver/outline"
	"github.com/opvet/opvet/passes/lower"
)

// loadOutline type-checks what importers can see of a package, and calls use if it has no errors.
func (l *loader) loadOutline(n *node, use func(lower.Source)) {
	if l.outline(n, l.exact, use); len(n.errs) > 0 && !l.exact { // an error must name its line
		n.errs = nil
		l.outline(n, true, use)
	}
}

// outline is loadOutline. Unless it is to be exact, it leaves out what only the wording of an error can show.
func (l *loader) outline(n *node, exact bool, use func(lower.Source)) {
	var files []*ast.File
	needed, unskimmed, src := n.imports, false, lower.Source{Module: n.Module}
	l.work(func() {
		skim := func(src []byte) []byte {
			switch {
			case n.extent == lower.Helpers && lower.MayMatter(src):
				unskimmed = true
				return dropData(src)
			case exact:
				return outline.Skim(src)
			}
			return outline.Compact(src)
		}
		if files, _ = l.parse(n, 0, skim); len(n.errs) > 0 || n.unpruned {
			return
		}
		if unskimmed {
			src.Signs = lower.DependencySigns(files)
			if outline.DropBodies(files, lower.IsHelper) {
				src.Fset, src.Files, src.Info = l.universe.fset, files, newInfo(0)
			}
		}
		packageName := func(path string) string {
			if imp := n.imported(path); imp != nil {
				return imp.Name
			}
			return ""
		}
		if needed = nil; !exact {
			outline.DropParameterNames(files, func(fn *ast.FuncDecl) bool { return unskimmed && lower.IsHelper(fn) })
		}
		// Lowering looks at the private fields of a type that may hold a library's value.
		for _, path := range outline.Prune(files, packageName, !exact && (!n.whole || n.extent == lower.Helpers)) {
			if imp := n.imported(path); imp != nil {
				needed = append(needed, imp)
			}
		}
	})
	if len(n.errs) == 0 && l.await(needed) {
		l.work(func() {
			src.Pkg, n.errs = l.check(n, files, src.Info)
			// An import or a variable may have lost its uses with the bodies.
			n.errs = slices.DeleteFunc(n.errs, func(err error) bool {
				typeErr, ok := errors.AsType[types.Error](err)
				return ok && typeErr.Soft && src.Info != nil
			})
			if len(n.errs) == 0 && l.adopt(n, src.Pkg) {
				use(src)
			}
		})
	}
}
