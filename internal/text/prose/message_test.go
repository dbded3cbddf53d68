package prose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Flags tries its pattern only near some words. It must find what the pattern does in the whole text.
func TestFlagsMissesNothing(t *testing.T) {
	pieces := strings.Split("use |Pass |reuse |run again with |please |add |reset |the |`|'|--all|--dry-run|--x|-|_|. |, |(|\n| |a long run of other words ", "|")
	random, found := rand.New(rand.NewPCG(1, 0)), 0
	for range 20000 {
		var text string
		for range 1 + random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		got, want := Flags(text), find(mentions().flag, text)
		if found += len(want); !slices.Equal(got, want) {
			t.Fatalf("%q gives %v, want %v", text, got, want)
		}
	}
	if found == 0 {
		t.Error("no text has a flag")
	}
}
