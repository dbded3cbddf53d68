package driver

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
)

// A span is the lines of a declaration, and how far they have moved.
type span struct{ first, last, by int }

// A shifter updates the positions in a cached outcome after declarations have moved within their files.
// It clears ok when it meets a position that it cannot update, and the package is then evaluated again.
type shifter struct {
	spans    map[string][]span // by file, in order
	mentions []string          // "file.go:" for each of those files, as a message would name one of its lines
	ok       bool
}

// add records the declarations of one file.
func (sh *shifter) add(file string, spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	joined := spans[:1]
	for _, s := range spans[1:] {
		last := &joined[len(joined)-1]
		switch {
		case s.by == last.by:
			last.last = max(last.last, s.last)
		case s.first <= last.last || s.first+s.by <= last.last+last.by:
			sh.ok = false // two declarations shared a line and no longer do, or the reverse, or have changed places
		default:
			joined = append(joined, s)
		}
	}
	sh.spans[file], sh.mentions = joined, append(sh.mentions, filepath.Base(file)+":")
}

// visit is given a pointer to each struct and string of an outcome.
func (sh *shifter) visit(pointer any) {
	switch v := pointer.(type) {
	case *finding.Position:
		if spans := sh.spans[v.File]; spans != nil && v.Line >= spans[0].first {
			i := slices.IndexFunc(spans, func(s span) bool { return s.first <= v.Line && v.Line <= s.last })
			if sh.ok = sh.ok && i >= 0; sh.ok {
				v.Line += spans[i].by
			}
		}
	case *ir.Pos:
		sh.ok = false
	case *string:
		sh.ok = sh.ok && !slices.ContainsFunc(sh.mentions, func(mention string) bool { return strings.Contains(*v, mention) })
	}
}
