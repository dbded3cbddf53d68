// Package surface evaluates a lowered package, and returns the model of its commands, flags and tools.
package surface

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/cobra"
	"github.com/opvet/opvet/internal/engine/adapter/ff"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/adapter/goflags"
	"github.com/opvet/opvet/internal/engine/adapter/gosdk"
	"github.com/opvet/opvet/internal/engine/adapter/hashicorp"
	"github.com/opvet/opvet/internal/engine/adapter/kingpin"
	"github.com/opvet/opvet/internal/engine/adapter/kong"
	"github.com/opvet/opvet/internal/engine/adapter/mcpgo"
	"github.com/opvet/opvet/internal/engine/adapter/mcpgolang"
	"github.com/opvet/opvet/internal/engine/adapter/op"
	"github.com/opvet/opvet/internal/engine/adapter/reflector"
	"github.com/opvet/opvet/internal/engine/adapter/stdlib"
	"github.com/opvet/opvet/internal/engine/adapter/table"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/adapter/urfave"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
)

// Analyzer gives the model of a package, or nil for one that is not wanted.
var Analyzer = &analysis.Analyzer{
	Name:       "opvetsurface",
	Doc:        "evaluate the code that declares MCP tools, commands and flags",
	Requires:   []*analysis.Analyzer{lower.Analyzer},
	ResultType: reflect.TypeFor[*model.Model](),
	Run: func(pass *analysis.Pass) (any, error) {
		lowered := pass.ResultOf[lower.Analyzer].(*lower.Result)
		if lowered.Program == nil {
			return (*model.Model)(nil), nil
		}
		return Evaluate(lowered.Program, lowered.Settings), nil
	},
}

// install adds the model of every library. A new library is a line here and one in package library.
func install(env *adapter.Env) {
	stdlib.Install(env)
	reflector.Install(env)
	commands := cobra.Install(env, flags.Install(env))
	urfave.Install(env)
	kong.Install(env)
	kingpin.Install(env)
	goflags.Install(env)
	ff.Install(env)
	hashicorp.Install(env)
	table.Install(env)
	tools := tool.NewTracker(env)
	gosdk.Install(tools)
	mcpgo.Install(tools)
	mcpgolang.Install(tools)
	op.Install(tools, commands)
	tools.WatchStdout()
}

// Evaluate runs a package's initialisers, its main, and then each function that touches a library
// and has not run by then, so that a library's mistakes show in its own files.
func Evaluate(program *ir.Program, s *settings.Settings) *model.Model {
	roots := rootsOf(program)
	touches := func(step ir.Init) bool {
		return step.Decl.Has(ir.Touches) && (program.Main || step.Decl.Pkg == program.Pkg)
	}
	if len(roots) == 0 && (!program.Main || len(program.Signs) == 0) && !slices.ContainsFunc(program.Inits, touches) {
		return &model.Model{Program: program}
	}
	env := adapter.NewEnv(program)
	install(env)
	env.Passthrough = map[string]int{}
	for _, p := range s.Passthrough {
		env.Passthrough[p.Func] = p.Argument - 1
	}
	env.InProgram = program.Main
	env.Init()
	if main := program.Decl(program.Pkg.Path + ".main"); program.Main && main != nil {
		env.Main(main)
	}
	env.InProgram = false
	for _, d := range roots {
		if !env.Reached(d) {
			env.Root(d)
		}
	}
	env.InProgram = program.Main // what is left was put off by initialisation
	env.Drain()
	if program.Main {
		env.FindUnmodelled()
	}
	return env.Model
}

// IsRoot reports whether d is a function that can prove something without a caller's values.
func IsRoot(d *ir.Decl) bool {
	return d.Kind == ir.FuncDecl && !d.Has(ir.Inspects) && (d.Has(ir.Own|ir.Public) && d.Has(ir.Surface) && d.Has(ir.Uses) && d.Has(ir.Declares|ir.Ambient) || d.Name() == "main")
}

// rootsOf lists the package's roots, callers before those that they refer to.
func rootsOf(program *ir.Program) []*ir.Decl {
	var order []*ir.Decl
	seen := map[*ir.Decl]bool{}
	var visit func(*ir.Decl)
	visit = func(d *ir.Decl) {
		if d == nil || d.Pkg != program.Pkg || seen[d] || !d.Has(ir.Touches) && (!program.Main || !d.Has(ir.Ambient)) {
			return
		}
		seen[d] = true
		for _, sym := range d.Refs {
			visit(program.Decl(sym))
		}
		if IsRoot(d) {
			order = append(order, d)
		}
	}
	for _, d := range slices.Backward(program.Decls) {
		visit(d)
	}
	slices.Reverse(order)
	return order
}
