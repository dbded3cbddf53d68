package analyzers

import (
	"cmp"
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/passes/surface"
)

// Holds reports whether Lower would make the same unit of the same source with these imports.
func Holds(unit *Unit, imports []*Code) bool { return ir.NewScope(imports).Agrees(unit.Assumes) }

// Checker is the last stage.
type Checker struct {
	// Drafts asks for the manifest of each main package, and not only of those that have one checked in.
	Drafts bool
}

// Check evaluates and judges a package. It calls below, for what the direct imports have settled, as
// late as it can. With a store, it evaluates nothing if every declaration that an earlier evaluation
// read is unchanged, or has only moved within its file.
func (c Checker) Check(store *cache.Store, unit *Unit, imports []*Code, below func() []*Settled, s *settings.Settings) (*Settled, *Result) {
	program := ir.Link(unit, imports)
	touches := func(d *ir.Decl) bool { return d.Has(ir.Touches) }
	// With nothing to evaluate, checking is quicker than reading a file.
	if store == nil || !unit.Main && !slices.ContainsFunc(unit.Decls, touches) {
		return conclude(surface.Evaluate(program, s), below(), s, c.Drafts)
	}
	inputs := newRecallKey(program, s)
	inputs.Draft = c.Drafts && unit.Main
	key := cache.KeyOf(store, inputs)
	if old := cache.Get[evaluation](store, key); old != nil {
		if v := old.replay(store, program, below); v != nil {
			return v.Settled, v.Result
		}
	}

	program.Record()
	for _, sym := range inputs.Roots {
		program.Decl(sym)
	}
	m, settled := surface.Evaluate(program, s), below()
	var v verdict
	v.Settled, v.Result = conclude(m, settled, s, c.Drafts)
	e := &evaluation{
		Below: cache.KeyOf(store, settled), Verdict: cache.Encode(store, &v),
		Proves: v.Settled != nil && !provenBelow(v.Settled, settled),
	}
	asked := program.Recorded()
	e.Read = make([]reading, len(asked))
	for i, a := range asked {
		e.Read[i] = readingOf(a.Sym, a.Decl)
	}
	if inputs.Manifests != manifestsOf(unit, s) {
		store.Freeze()
	}
	cache.Put(store, key, e)
	return v.Settled, v.Result
}

// recallKey is all that Check reads, but for declarations and what is settled below.
type recallKey struct {
	Unit      Unit     // without its declarations
	Roots     []string // the declarations that evaluation starts from
	Via       []ir.Loc
	Versions  map[string]string
	Foreign   bool
	Settings  *settings.Settings
	Manifests [sha256.Size]byte
	Draft     bool
}

func newRecallKey(program *ir.Program, s *settings.Settings) recallKey {
	k := recallKey{Unit: *program.Unit, Versions: program.Versions, Foreign: program.Foreign, Settings: s, Manifests: manifestsOf(program.Unit, s)}
	k.Unit.Decls, k.Unit.Assumes = nil, nil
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

func manifestsOf(unit *Unit, s *settings.Settings) (sum [sha256.Size]byte) {
	if unit.Main && s.Root != "" {
		return settings.Salt(s.Root)
	}
	return sum
}

func provenBelow(settled *Settled, below []*Settled) bool {
	var inherited []uint64
	for _, other := range below {
		inherited = append(inherited, other.Proven...)
	}
	slices.Sort(inherited)
	return len(slices.Compact(inherited)) == len(settled.Proven)
}

// An evaluation is what Check gave, and what it read.
type evaluation struct {
	Read    []reading
	Below   cache.Key
	Verdict []byte // an encoded verdict
	// Proves is set when the verdict has proofs of its own, whose IDs hash their positions.
	Proves bool
}

type verdict struct {
	Settled *Settled
	Result  *Result
}

// A reading is a declaration as it was. It has only a Sym if there was none.
type reading struct {
	Sym, Dir, File string
	ir.Stamp
}

func readingOf(sym string, d *ir.Decl) reading {
	if d == nil {
		return reading{Sym: sym}
	}
	return reading{sym, d.Pkg.Dir, d.File, d.Stamp()}
}

// replay returns the verdict that evaluating would lead to, or nil if only evaluating can tell.
func (e *evaluation) replay(store *cache.Store, program *ir.Program, below func() []*Settled) *verdict {
	type file struct{ dir, name string }
	spans, moved := map[file][]span{}, map[file]bool{}
	for _, old := range e.Read {
		now := readingOf(old.Sym, program.Decl(old.Sym))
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
	settled := below()
	if cache.KeyOf(store, settled) != e.Below {
		return nil
	}
	if len(moved) == 0 {
		return cache.Decode[verdict](store, e.Verdict, nil)
	}

	m := mover{spans: map[string][]span{}, ok: true}
	for f := range moved {
		m.add(filepath.Join(f.dir, f.name), spans[f])
	}
	// Code may have moved onto a line that a directive silences.
	for _, other := range settled {
		for _, ignore := range other.Ignores {
			m.visit(&ignore.Line)
		}
	}
	for _, d := range program.Directives {
		m.visit(new(d.At.Key()))
	}
	if m.ok {
		if v := cache.Decode[verdict](store, e.Verdict, m.visit); m.ok {
			return v
		}
	}
	return nil
}

// A span is the lines of a declaration, and how far they have moved.
type span struct{ first, last, by int }

// A mover updates the positions in a verdict, and gives up at any doubt.
type mover struct {
	spans    map[string][]span // by file, in order
	mentions []string          // how text would name a line of those files
	ok       bool
}

func (m *mover) add(file string, spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	joined := spans[:1]
	for _, s := range spans[1:] {
		last := &joined[len(joined)-1]
		switch {
		case s.by == last.by:
			last.last = max(last.last, s.last)
		case s.first <= last.last || s.first+s.by <= last.last+last.by:
			m.ok = false // they have parted, met or changed places
		default:
			joined = append(joined, s)
		}
	}
	m.spans[file], m.mentions = joined, append(m.mentions, filepath.Base(file)+":")
}

func (m *mover) visit(pointer any) {
	switch v := pointer.(type) {
	case *finding.Position:
		if spans := m.spans[v.File]; spans != nil && v.Line >= spans[0].first {
			i := slices.IndexFunc(spans, func(s span) bool { return s.first <= v.Line && v.Line <= s.last })
			if m.ok = m.ok && i >= 0; m.ok {
				v.Line += spans[i].by
			}
		}
	case *ir.Pos:
		m.ok = false
	case *string:
		m.ok = m.ok && !slices.ContainsFunc(m.mentions, func(mention string) bool { return strings.Contains(*v, mention) })
	}
}
