package ir

import (
	"math/rand"
	"slices"
	"testing"
)

// An export holds exactly what its roots reach, whether its imports' exports are at hand or come decoded from facts.
func TestExportsHoldWhatTheyReach(t *testing.T) {
	paths := []string{"a", "m/b", "m/c", "m/c/d", "m/yaml.v3", "m/e"}
	for seed := range int64(200) {
		random := rand.New(rand.NewSource(seed))
		var direct, decoded []*Export
		for _, path := range paths {
			var imports, facts []*Export
			var visible []*Decl
			for i := range direct {
				if direct[i] != nil && random.Intn(2) == 0 {
					imports, facts, visible = append(imports, direct[i]), append(facts, decoded[i]), append(visible, direct[i].Decls()...)
				}
			}
			unit := &Unit{Pkg: &Package{Path: path}}
			for _, sym := range []string{path + ".F", path + ".G", path + ".T.Method", MethodsOf(path + ".T")} {
				d := &Decl{Sym: sym, Pkg: unit.Pkg, File: "f.go", Flags: Flags(random.Intn(2)) * Exported}
				d.SetCode(&Node{Op: Block})
				d.Seal()
				unit.Decls, visible = append(unit.Decls, d), append(visible, d)
			}
			for _, d := range unit.Decls {
				for range random.Intn(3) {
					d.Refs = append(d.Refs, visible[random.Intn(len(visible))].Sym)
				}
			}
			var want []string
			for _, d := range unit.Decls {
				if d.Has(Exported) {
					want = append(want, symbols(Link(unit, imports).Reach(d))...)
				}
			}
			slices.Sort(want)
			want = slices.Compact(want)
			export, fact := Link(unit, imports).Export(), new(Export)
			if export != nil {
				data, _ := Link(unit, facts).Export().MarshalBinary()
				if err := fact.UnmarshalBinary(data); err != nil || !slices.Equal(symbols(export.Decls()), want) || !slices.Equal(symbols(fact.Decls()), want) {
					t.Fatalf("seed %d, %s: got %q, and from facts %q, %v; want %q", seed, path, symbols(export.Decls()), symbols(fact.Decls()), err, want)
				}
				for _, d := range visible {
					if found := NewScope([]*Export{export}).Decl(d.Sym) != nil; found != slices.Contains(want, d.Sym) {
						t.Fatalf("seed %d, %s: %s is found: %v", seed, path, d.Sym, found)
					}
				}
			} else if len(want) > 0 {
				t.Fatalf("seed %d, %s: no export, want %q", seed, path, want)
			}
			direct, decoded = append(direct, export), append(decoded, fact)
		}
	}
}

func symbols(decls []*Decl) (syms []string) {
	for _, d := range decls {
		syms = append(syms, d.Sym)
	}
	return syms
}

func TestPrefersTheShapeThatHasPositions(t *testing.T) {
	described, declared := &Decl{Sym: ShapeOf("b.T"), Kind: ShapeDecl}, &Decl{Sym: ShapeOf("b.T"), Kind: ShapeDecl, File: "b.go"}
	for _, path := range []string{"a", "c"} {
		scope := NewScope([]*Export{{Path: path, graph: wholeGraph([]*Decl{described})}, {Path: "b", graph: wholeGraph([]*Decl{declared})}})
		if scope.Decl(declared.Sym) != declared {
			t.Errorf("got the shape that package %s has described", path)
		}
	}
}

func TestRecordsEachSymbolOnce(t *testing.T) {
	early, late := &Decl{Sym: "a.Early"}, &Decl{Sym: "a.Late"}
	scope := NewScope([]*Export{{Path: "a", graph: wholeGraph([]*Decl{early, late})}})
	scope.Decl("a.Early")
	scope.Decl("a.Before")
	scope.Record()
	for _, sym := range []string{"a.Late", "a.Early", "a.Missing", "a.Late", "a.Missing"} {
		scope.Decl(sym)
	}
	if got, want := scope.Recorded(), []Asked{{"a.Late", late}, {"a.Early", early}, {"a.Missing", nil}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
