package compat

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/json/validate"
)

var pairs = flag.Int("pairs", 500, "how many edits TestEdits makes")

type version struct {
	text      []byte
	root      *jsonv.Node
	links     schema.Links
	validator *validate.Schema
}

func freeze(t *testing.T, s object) *version {
	t.Helper()
	v := &version{}
	var err error
	if v.text, err = json.Marshal(s); err == nil {
		v.root, _ = jsonv.Parse(v.text)
		v.validator, err = validate.Compile(v.text, "")
	}
	if err != nil {
		t.Fatalf("%s: %v", v.text, err)
	}
	v.links.Link(v.root, nil)
	return v
}

func gravest(changes []Change) Verdict {
	verdict := Compatible
	for _, c := range changes {
		verdict = max(verdict, c.Verdict)
	}
	return verdict
}

// TestEdits edits generated schemas, and runs the real validator on both versions.
// Whenever a payload that was valid no longer is, the change must not be called compatible.
func TestEdits(t *testing.T) {
	var broken, unsure, harmless, refused int
	for seed := range uint64(*pairs) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		s := g.record(3)
		old := freeze(t, s)
		var valid []any
		for range 200 {
			if v := g.value(s, s, 0); old.validator.Check(v) == nil {
				valid = append(valid, v)
			}
		}
		meantHarmless := seed%2 == 0
		g.apply(map[bool][]edit{true: harmlessEdits, false: riskyEdits}[meantHarmless], s)
		cur := freeze(t, s)
		changes := NewComparer(&old.links, &cur.links).Compare(old.root, cur.root, Input)
		verdict, lost := gravest(changes), false
		for _, v := range valid {
			if lost = cur.validator.Check(v) != nil; lost {
				if broken++; verdict == Compatible {
					t.Errorf("seed %d passes, but loses %v:\n%s\n%s", seed, v, old.text, cur.text)
				}
				break
			}
		}
		if verdict == CannotTell {
			unsure++
			i := slices.IndexFunc(changes, func(c Change) bool { return c.Verdict == CannotTell })
			t.Logf("seed %d cannot be told (loses a payload: %v): %s: %s\n%s", seed, lost, changes[i].Where, changes[i].Message, cur.text)
		}
		if meantHarmless && !lost {
			if harmless++; verdict != Compatible {
				refused++
				t.Logf("seed %d is harmless, but gives %s", seed, verdict)
			}
		}
	}
	t.Logf("%d pairs: %d lose a payload, %d cannot be told, and %d of %d harmless edits fail", *pairs, broken, unsure, refused, harmless)
	if broken*5 < *pairs || unsure*50 > *pairs || refused*50 > harmless {
		t.Error("want a fifth to lose a payload, and at most 2% for each of the others")
	}
}
