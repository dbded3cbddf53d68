package reference

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCueAgreesWithContains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text := func(length int) (s string) {
		for range length {
			s += string("e vZ"[random.IntN(4)])
		}
		return s
	}
	for range 5000 {
		word, page := text(1+random.IntN(3)), text(random.IntN(12))
		if got := newCue(word).in([]byte(page)); got != strings.Contains(page, word) {
			t.Fatalf("%q in %q: %t", word, page, got)
		}
	}
}
