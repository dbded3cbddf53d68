package eval

import (
	"runtime"
	"testing"
)

type numbered struct {
	Tag
	n int
}

// Two values of a library must not pass for one because the second has the address of the first.
func TestDigestsOutliveCollection(t *testing.T) {
	m, seen := new(Machine), map[uint64]bool{}
	for n := range 200 {
		key := m.digest(nil, []Value{&Struct{Tag: &numbered{n: n}}})
		if seen[key] {
			t.Fatalf("value %d has the digest of an earlier one", n)
		}
		if seen[key] = true; n%10 == 0 {
			runtime.GC()
		}
	}
}
