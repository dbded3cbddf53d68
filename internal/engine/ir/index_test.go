package ir

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"
)

// A scope that has built its index finds the same copy of a declaration as one that searches every export.
func TestIndexAgreesWithSearch(t *testing.T) {
	paths := []string{"a", "m/b", "m/c", "m/c/d", "m/yaml.v3", "m/unseen"}
	var syms []string
	for _, path := range paths {
		syms = append(syms, path+".F", path+".T.Method", ShapeOf(path+".T"), MethodsOf(path+".T"))
	}
	slices.Sort(syms)
	for seed := range int64(300) {
		random := rand.New(rand.NewSource(seed))
		exports := make([]*Export, 3+random.Intn(5))
		for i := range exports {
			exports[i] = &Export{Path: paths[random.Intn(len(paths)-1)]}
			for _, sym := range syms {
				if random.Intn(3) == 0 {
					exports[i].Decls = append(exports[i].Decls, &Decl{Sym: sym, File: strings.Repeat("f.go", random.Intn(2))})
				}
			}
		}
		indexed := NewScope(exports)
		for i := 0; indexed.index.carried == nil; i++ {
			indexed.Decl(fmt.Sprint("m/b.Missing", i))
		}
		for _, sym := range syms {
			plain := NewScope(exports)
			plain.index = index{searches: 1, decls: 1 << 30}
			if got, want := indexed.Decl(sym), plain.Decl(sym); got != want {
				t.Fatalf("seed %d, %s: got %+v, want %+v", seed, sym, got, want)
			}
		}
	}
}

func TestRecordsEachSymbolOnce(t *testing.T) {
	early, late := &Decl{Sym: "a.Early"}, &Decl{Sym: "a.Late"}
	scope := NewScope([]*Export{{Path: "a", Decls: []*Decl{early, late}}})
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
