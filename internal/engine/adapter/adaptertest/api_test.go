package adaptertest

import (
	"fmt"
	"go/types"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/settings"
)

// TestEveryCall calls each exported function and method of each library, in a program of its own. No adapter may panic.
func TestEveryCall(t *testing.T) {
	loaded, err := load()
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range slices.Sorted(maps.Keys(loaded.packages)) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			pkg, exports := loaded.packages[path].Types, loaded.exports(path, "", []string{library.Pflag})
			functions, compiled := functionsOf(pkg), 0
			for _, fn := range functions {
				for _, kind := range []valueKind{zero, unknown, made} {
					imports := map[string]*types.Package{library.Pflag: loaded.packages[library.Pflag].Types}
					if loaded.try(t, &caller{library: pkg, kind: kind, imports: imports}, fn, exports) {
						compiled++
					}
				}
			}
			if compiled < len(functions) {
				t.Errorf("only %d programs compile, for %d functions", compiled, len(functions))
			}
		})
	}
}

// try evaluates and judges a call of fn. It reports whether that compiles, which it does not if fn needs a private type.
func (l *libraries) try(t *testing.T, c *caller, fn *types.Func, exports []*ir.Export) bool {
	t.Helper()
	text := c.program(fn)
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("%v, for\n%s\n%s", cause, text, debug.Stack())
		}
	}()
	m, err := l.evaluateText("/app/main.go", text, c, exports)
	if err == nil {
		analyzers.Judge(m, nil, nil, new(settings.Settings))
		inventory.Of(m)
	}
	return err == nil
}

// functionsOf returns the exported functions of a package, and the exported methods of its exported types.
func functionsOf(pkg *types.Package) (found []*types.Func) {
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			found = append(found, obj)
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok && obj.Exported() && named.TypeParams() == nil {
				found = slices.AppendSeq(found, named.Methods())
			}
		}
	}
	return slices.DeleteFunc(found, func(fn *types.Func) bool { return !fn.Exported() })
}

// valueKind says what a call is given.
type valueKind int

const (
	zero valueKind = iota
	unknown
	made // by the library's constructors, or as the least that is not zero
)

// caller writes a program that makes one call. It is that program's importer too.
type caller struct {
	library *types.Package
	kind    valueKind
	imports map[string]*types.Package
}

func (c *caller) Import(path string) (*types.Package, error) { return c.imports[path], nil }

func (c *caller) qualify(pkg *types.Package) string {
	c.imports[pkg.Path()] = pkg
	return strings.NewReplacer("/", "_", ".", "_", "-", "_").Replace(pkg.Path())
}

func (c *caller) program(fn *types.Func) string {
	call, header := c.call(fn, 2), "package main\n"
	for path, pkg := range c.imports {
		header += fmt.Sprintf("import %s %q\n", c.qualify(pkg), path)
	}
	// A program without flags or tools is not evaluated.
	parse := c.qualify(c.imports[library.Pflag]) + ".Parse()"
	return header + "func first[T any](v T, _ ...error) T { return v }\nfunc main() { " + call + "; " + parse + " }\n"
}

// call writes a call of fn. depth is how many levels of constructors its arguments may have.
func (c *caller) call(fn *types.Func, depth int) string {
	sig, callee := fn.Signature(), ""
	if sig.Recv() != nil {
		callee = c.value(sig.Recv().Type(), depth) + "." + fn.Name()
	} else {
		callee = c.qualify(fn.Pkg()) + "." + fn.Name()
	}
	if sig.TypeParams() != nil {
		var typeArgs []types.Type
		callee += "["
		for param := range sig.TypeParams().TypeParams() {
			var t types.Type = types.Typ[types.String]
			if strings.HasPrefix(param.Constraint().String(), "~[]") {
				t = types.NewSlice(t)
			}
			typeArgs, callee = append(typeArgs, t), callee+t.String()+","
		}
		instance, _ := types.Instantiate(nil, sig, typeArgs, false) // it fails only if it validates
		sig, callee = instance.(*types.Signature), callee+"]"
	}
	var args []string
	for param := range sig.Params().Variables() {
		args = append(args, c.value(param.Type(), depth))
	}
	if sig.Variadic() {
		args[len(args)-1] += "..."
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}

func (c *caller) value(t types.Type, depth int) string {
	if c.kind == made && depth > 0 {
		if constructor := c.constructor(t); constructor != nil {
			return "first(" + c.call(constructor, depth-1) + ")"
		}
	}
	spelled := types.TypeString(t, c.qualify)
	if c.kind == unknown {
		return "(<-make(chan (" + spelled + ")))"
	}
	if c.kind == made {
		switch under := t.Underlying().(type) {
		case *types.Pointer:
			return "(" + spelled + ")(new(" + types.TypeString(under.Elem(), c.qualify) + "))"
		case *types.Slice:
			return "(" + spelled + "{" + c.value(under.Elem(), 0) + "})"
		case *types.Basic:
			if under.Kind() == types.String {
				return spelled + `("x")`
			}
		}
	}
	return "(*new(" + spelled + "))"
}

// constructor returns a function of the library that returns a t, or nil.
func (c *caller) constructor(t types.Type) *types.Func {
	if _, basic := t.(*types.Basic); basic {
		return nil
	}
	for _, name := range c.library.Scope().Names() {
		fn, ok := c.library.Scope().Lookup(name).(*types.Func)
		if ok && strings.HasPrefix(name, "New") && fn.Signature().Results().Len() > 0 && types.Identical(fn.Signature().Results().At(0).Type(), t) {
			return fn
		}
	}
	return nil
}
