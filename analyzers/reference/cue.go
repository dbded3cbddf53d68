package reference

import (
	"bytes"
	"strings"
)

// A cue is a word that every document is searched for. bytes.Contains stops at each place that has the word's
// first letter, which in prose may be every tenth, so a cue is looked up by its rarest one.
type cue struct {
	word []byte
	rare int // the index of that letter
}

var directiveCue = newCue("opvet")

func newCue(word string) cue {
	const byFrequency = " etaoinsrlcdhupm-fgbywvkxjqz"
	c, rarest := cue{word: []byte(word)}, -1
	for i := range len(word) {
		rank := strings.IndexByte(byFrequency, word[i])
		if rank < 0 {
			rank = len(byFrequency)
		}
		if rank > rarest {
			c.rare, rarest = i, rank
		}
	}
	return c
}

func (c cue) in(text []byte) bool {
	for start := 0; start+len(c.word) <= len(text); start++ {
		skipped := bytes.IndexByte(text[start+c.rare:], c.word[c.rare])
		if skipped < 0 {
			return false
		}
		if start += skipped; bytes.HasPrefix(text[start:], c.word) {
			return true
		}
	}
	return false
}
