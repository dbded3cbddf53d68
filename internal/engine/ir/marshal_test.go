package ir_test

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/opvet/opvet/internal/engine/ir"
)

func encoded(t *testing.T, text string) ([]byte, *ir.Node) {
	t.Helper()
	code := &ir.Node{Op: ir.Return, Kids: []*ir.Node{nil, {Op: ir.String, S: text, Pos: ir.Pos{Line: 300, Col: 2}}}}
	d := &ir.Decl{Sym: "p.F", Flags: ir.Exported, Pkg: &ir.Package{Path: "p"}, Pos: ir.Pos{Line: 7, Col: 1}}
	d.SetCode(code)
	d.Seal()
	data, err := ir.Link(&ir.Unit{Pkg: d.Pkg, Decls: []*ir.Decl{d}}, nil).Export().MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data, code
}

func TestEqualFactsAreDecodedOnce(t *testing.T) {
	decode := func(text string) *ir.Export {
		data, want := encoded(t, text)
		export := new(ir.Export)
		if err := export.UnmarshalBinary(data); err != nil {
			t.Fatal(err)
		}
		clear(data) // as gob may
		if got := export.Decls()[0].Code(); !reflect.DeepEqual(got, want) {
			t.Errorf("the code of %q came back as %+v", text, got)
		}
		return export
	}
	first := decode("one")
	runtime.GC()
	if again, other := decode("one"), decode("two"); again.Decls()[0] != first.Decls()[0] || other.Decls()[0] == first.Decls()[0] {
		t.Error("equal facts, and only those, must share their declarations")
	}
	runtime.KeepAlive(first)
}

func TestTruncatedFactsAreRefused(t *testing.T) {
	data, _ := encoded(t, "text")
	for size := range len(data) {
		if new(ir.Export).UnmarshalBinary(data[:size]) == nil {
			t.Errorf("%d of %d bytes were accepted", size, len(data))
		}
	}
}
