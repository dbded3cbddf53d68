// Package driver runs opvet over a graph of packages, from source and on all cores, and merges their
// results into one report. The opvet command, gopls and golangci-lint all get their findings from it.
//
// A package is loaded in one of two ways. One that is requested, or whose code a requested one may
// run, is type-checked whole, lowered and checked. Any other is only outlined, and only if the types
// of a loaded package lead to it.
//
// With a cache, a package is type-checked only if its files, the API of its imports or what lowering
// learnt from their code have changed, and its imports' types then come from export data.
package driver

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
)

// Options adjust a run. The zero value is a plain lint run.
type Options struct {
	// Drafts asks for the manifest of each main package, and not only of those that have one checked in.
	Drafts bool
	// Sections asks for the generated sections of documents, even if no rule checks them.
	Sections bool
	// FindingsOnly leaves the report's surface empty, which saves the time to list it.
	FindingsOnly bool
	// SummaryOnly leaves it empty too, once it has been counted for the summary.
	SummaryOnly bool
	// Lenient is for an old revision, whose settings may name what is gone. It ignores baselines too.
	Lenient bool
	// Rebaseline takes a baseline that cannot be read for an empty one, as it is about to be replaced.
	Rebaseline bool
	// Progress, if set, is told of each package that is done. Calls may overlap.
	Progress func(done, total int)
	// Lowering, if set, is told of each package that the cache lacked. Calls may overlap.
	Lowering func(path string)
	// Confined, if set, is told when the edits since the last run have changed no package's API or references.
	Confined func()

	editor bool // nobody will read the type errors, since the editor has its own
}

// Run analyses the packages of w.
//
// If only some of them could be analysed, it returns both their report and an error. A caller may
// show that report, but must not pass it off as complete.
func Run(ctx context.Context, w *Workspace, o Options) (*Report, error) {
	var reading sync.WaitGroup
	reading.Go(w.readAhead)
	a, incomplete := runCode(ctx, w, o)
	if reading.Wait(); a == nil {
		return nil, incomplete
	}
	r, report := &run{Options: o, workspace: w, modules: map[string]*settings.Settings{}}, a.Report
	for _, s := range a.Settings {
		if r.modules[s.Root] = s; report.WholeModule {
			w.judgeDocuments(report, a, s)
		}
	}
	slices.SortStableFunc(report.Findings, finding.Compare)
	if err := r.applyBaselines(report, a.Everything); err != nil {
		return nil, err
	}
	return report, incomplete
}

// runCode is Run up to where the Go code has no more to say.
func runCode(ctx context.Context, w *Workspace, o Options) (*codeReport, error) {
	last, edited := w.lastFullRun(o)
	if last != nil && len(edited) == 0 { // as after an edit to a document
		if report := cache.Decode[codeReport](w.store, last.Report, nil); report != nil {
			return report, nil
		}
	}
	graph, cached, err := w.graph(ctx)
	if err != nil {
		return nil, err
	}
	r := &run{loader: newLoader(w, graph), Options: o, workspace: w, cancelled: ctx.Err}
	r.rewordErrors = !o.editor
	r.total = plan(r.nodes, r.forks)
	if err := r.readSettings(ctx); err != nil {
		return nil, err
	}
	r.packages = make([]packageState, len(r.nodes))
	toCheck := r.nodes
	if last != nil && len(graph.Others) == 0 { // a module that is left out is searched as text for the uses of a declaration
		if edits, ok := r.confinedEdits(last, edited); ok {
			if o.Confined != nil {
				o.Confined()
			}
			if report := r.carryOver(last, edits); report != nil && !r.mustRepeat.Load() {
				r.finish()
				return report, nil
			}
			toCheck = r.keepOutcomes(last, edits)
		}
	}
	r.startLinking(toCheck)
	r.inProgram = sync.OnceValue(r.findPrograms)
	// A program takes longest and comes last in the graph, so it does not queue behind its imports.
	var checks sync.WaitGroup
	checks.Go(func() { r.checkAll(true) })
	checks.Go(func() { r.checkAll(false) })
	r.finish()
	checks.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	incomplete := w.failures(graph, r.nodes)
	// The files of a cached graph are missing if the module cache has been emptied; go list fetches them.
	if r.mustRepeat.Load() || cached && errors.Is(incomplete, fs.ErrNotExist) {
		return runCode(ctx, w.withoutCache(), o)
	}
	r.record(graph)
	a := r.merge(graph.WholeModule && incomplete == nil, graph.Others)
	if incomplete != nil && len(a.Report.Packages) == 0 {
		return nil, incomplete
	} else if incomplete == nil {
		r.saveFullRun(a)
	}
	return a, incomplete
}

// run is the state of one call of Run. Slices are indexed like the nodes.
type run struct {
	*loader
	Options
	workspace    *Workspace
	cancelled    func() error
	settings     []*settings.Settings
	modules      map[string]*settings.Settings // those of the main modules, by folder
	packages     []packageState
	inProgram    func() func(*ir.Decl) bool // see findPrograms
	builtOn      *fullRun                   // the run that some packages have kept their outcomes from, or nil
	keptOutcomes []keptOutcome              // those of that run
	done         atomic.Int64
	total        int
}

// A packageState is what the run has made of a wanted package so far.
type packageState struct {
	imports []*ir.Export // the code of its direct imports
	program *ir.Program
	code    *ir.Export // what its importers may run of it, or nil
	prose   *ir.Prose
	evaluated
	kept bool // its outcome and its prose are those of the last full run

	// The rest is for later runs.
	key, api, answers cache.Key
	delegates         bool
	facts             []*analyzers.Fact // of its direct imports
	old               *packageState     // its state in the last run, if its code is the same
}
