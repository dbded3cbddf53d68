package driver

import (
	"crypto/sha256"
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/manifest"
	"github.com/opvet/opvet/passes/surface"
)

// An outcome is what checking a package gives.
type outcome struct {
	Fact    *analyzers.Fact
	Result  *analyzers.Result
	Surface *inventory.Surface `cache:"tree"`
	Uses    []string           // the declarations of other packages that it refers to
	Hidden  []string           // the identifiers in its files for other builds
}

// evaluated is an outcome, with what the cache has of it, if anything.
type evaluated struct {
	outcome
	encoded []byte
	read    []*ir.Decl // the declarations, of any package, that the evaluation asked for
}

// judge makes the outcome of an evaluation. The cache skips both steps, so all that they read must be in
// evaluationKey or the imported facts, or come from Program.Decl.
func (r *run) judge(m *model.Model, imported []*analyzers.Fact, s *settings.Settings) outcome {
	out := outcome{Uses: m.Program.Uses, Hidden: m.Program.Hidden}
	out.Fact, out.Result = analyzers.Judge(m, manifest.Run(m, s, r.Drafts), imported, s)
	if !r.FindingsOnly {
		out.Surface = inventory.Of(m)
	}
	return out
}

// evaluate returns the outcome of a package. It calls facts, which waits for the checks of the direct
// imports, as late as it can. With a cache, it evaluates nothing if every declaration that an earlier
// evaluation read is unchanged, or has only moved within its file.
func (r *run) evaluate(program *ir.Program, facts func() []*analyzers.Fact, s *settings.Settings) evaluated {
	touches := func(d *ir.Decl) bool { return d.Has(ir.Touches) }
	// With nothing to evaluate, judging is quicker than reading a file.
	if r.store == nil || !program.Main && !slices.ContainsFunc(program.Decls, touches) {
		return evaluated{outcome: r.judge(surface.Evaluate(program, s), facts(), s)}
	}
	inputs := newEvaluationKey(program, s, r.Drafts)
	inputs.FindingsOnly = r.FindingsOnly
	key := cache.KeyOf(r.store, inputs)
	if old := cache.Get[evaluation](r.store, key); old != nil {
		if out := old.reuse(r.store, program, facts); out != nil {
			return *out
		}
		old.decodeAhead(program)
	}

	program.Record()
	for _, sym := range inputs.Roots {
		program.Decl(sym)
	}
	m, imported := surface.Evaluate(program, s), facts()
	out := r.judge(m, imported, s)
	e := &evaluation{Imported: cache.KeyOf(r.store, imported), Outcome: cache.Encode(r.store, &out), Proves: out.Fact.Adds(imported)}
	asked := program.Recorded()
	e.Read = make([]dependency, len(asked))
	read := make([]*ir.Decl, len(asked))
	for i, a := range asked {
		e.Read[i], read[i] = dependencyOn(a.Sym, a.Decl), a.Decl
	}
	if inputs.Manifests != manifestsOf(program.Unit, s) {
		r.store.Freeze()
	}
	cache.Put(r.store, key, e)
	return evaluated{out, e.Outcome, read}
}

// evaluationKey is all that an outcome depends on, except for declarations and the imported facts.
type evaluationKey struct {
	Unit      ir.Unit  // without its declarations
	Roots     []string // the declarations that evaluation starts from
	Via       []ir.Loc
	Versions  map[string]string
	Foreign   bool
	Delegates bool
	Signs     []ir.Sign
	Settings  *settings.Settings
	Manifests [sha256.Size]byte
	Draft     bool

	FindingsOnly bool
}

func newEvaluationKey(program *ir.Program, s *settings.Settings, drafts bool) evaluationKey {
	k := evaluationKey{
		Unit: *program.Unit, Versions: program.Versions, Foreign: program.Foreign, Delegates: program.Delegates, Signs: program.Signs,
		Settings: s, Manifests: manifestsOf(program.Unit, s), Draft: drafts && program.Main,
	}
	k.Unit.Decls, k.Unit.Assumes, k.Unit.Prose = nil, nil, nil
	for _, step := range program.Inits {
		k.Roots, k.Via = append(k.Roots, step.Decl.Sym), append(k.Via, step.Via)
	}
	for _, d := range program.Decls {
		if d.Has(ir.Touches) {
			k.Roots = append(k.Roots, d.Sym)
		}
	}
	return k
}

// manifestsOf hashes the manifests that a package may be checked against.
func manifestsOf(unit *ir.Unit, s *settings.Settings) (sum [sha256.Size]byte) {
	if unit.Main && s.Root != "" {
		return settings.Salt(s.Root)
	}
	return sum
}

// An evaluation is a cached outcome, with what it was made from.
type evaluation struct {
	Read     []dependency
	Imported cache.Key // the hash of the imported facts
	Outcome  []byte    // encoded, so that it is decoded only if it still holds
	// Proves is set if the package proves faults of its own. Their IDs hash their positions, and cannot be shifted.
	Proves bool
}

// A dependency is a declaration as an evaluation saw it. It has only a Sym if there was no such declaration.
type dependency struct {
	Sym, Dir, File string
	ir.Stamp
}

func dependencyOn(sym string, d *ir.Decl) dependency {
	if d == nil {
		return dependency{Sym: sym}
	}
	return dependency{sym, d.Pkg.Dir, d.File, d.Stamp()}
}

// decodeAhead decodes the code that the evaluation read, on another core. The next one will read most of it, in the same order.
func (e *evaluation) decodeAhead(program *ir.Program) {
	decls := make([]*ir.Decl, 0, len(e.Read))
	for _, old := range e.Read {
		if d := program.Decl(old.Sym); d != nil {
			decls = append(decls, d)
		}
	}
	go func() {
		for _, d := range decls {
			d.Code()
		}
	}()
}

// reuse returns the outcome that evaluating the program would lead to, or nil if only evaluating can tell.
func (e *evaluation) reuse(store *cache.Store, program *ir.Program, facts func() []*analyzers.Fact) *evaluated {
	var read []*ir.Decl
	type file struct{ dir, name string }
	spans, moved := map[file][]span{}, map[file]bool{}
	for _, old := range e.Read {
		read = append(read, program.Decl(old.Sym))
		now := dependencyOn(old.Sym, read[len(read)-1])
		if now.Sum != old.Sum || now.Dir != old.Dir {
			return nil
		}
		if f := (file{old.Dir, old.File}); old.File != "" {
			spans[f] = append(spans[f], span{int(old.First), int(old.Last), int(now.First - old.First)})
			if now.First != old.First {
				moved[f] = true
			}
		}
	}
	if len(moved) > 0 && e.Proves {
		return nil
	}
	imported := facts()
	if cache.KeyOf(store, imported) != e.Imported {
		return nil
	}
	if len(moved) == 0 {
		if out := cache.Decode[outcome](store, e.Outcome, nil); out != nil {
			return &evaluated{*out, e.Outcome, read}
		}
		return nil
	}

	sh := shifter{spans: map[string][]span{}, ok: true}
	for f := range moved {
		sh.add(filepath.Join(f.dir, f.name), spans[f])
	}
	// Code may have moved onto a line that a directive silences.
	for _, other := range imported {
		for _, ignore := range other.Ignores {
			sh.visit(&ignore.Line)
		}
	}
	for _, d := range program.Directives {
		sh.visit(new(d.At.Key()))
	}
	if sh.ok {
		if out := cache.Decode[outcome](store, e.Outcome, sh.visit); sh.ok && out != nil {
			return &evaluated{*out, cache.Encode(store, out), read}
		}
	}
	return nil
}
