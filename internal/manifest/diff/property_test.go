package diff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/manifest"
)

// randomSchema draws from few enough choices that two draws are often related. Its objects always
// declare the same properties and no default, because those rules go beyond which values are valid.
func randomSchema(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth > 0 {
		sub := func() string { return randomSchema(r, depth-1) }
		switch r.IntN(6) {
		case 0:
			return fmt.Sprintf(`{"type":"array","items":%s%s}`, pick(sub(), `{"$ref":"@S"}`), pick("", `,"minItems":1`, `,"uniqueItems":true`))
		case 1:
			return fmt.Sprintf(`{"type":"object","properties":{"a":%s}%s%s}`, sub(), pick("", `,"required":["a"]`), pick("", `,"additionalProperties":false`))
		case 2, 3:
			return fmt.Sprintf(`{%q:[%s,%s]}`, pick("anyOf", "anyOf", "oneOf", "allOf"), sub(), sub())
		}
	}
	return pick(`{"type":"null"}`, `{"type":"boolean"}`, `{"type":["string","null"]}`, `{"enum":["a",1]}`, `{"const":"ab"}`, `{"enum":[1,2,true]}`,
		`{"type":"string"`+pick("", `,"minLength":2`, `,"maxLength":1`, `,"pattern":"^a"`, `,"not":{"const":"a"}`)+`}`,
		`{"type":"`+pick("integer", "number")+`"`+pick("", `,"minimum":1`, `,"exclusiveMinimum":1`, `,"maximum":1.5`, `,"multipleOf":2`)+`}`)
}

// mutant replays a seed with a few of its draws changed, which gives a schema near the first.
type mutant struct{ base, noise rand.Source }

func (m mutant) Uint64() uint64 {
	if v := m.base.Uint64(); m.noise.Uint64()%8 != 0 {
		return v
	}
	return m.noise.Uint64()
}

func TestRandomSchemas(t *testing.T) {
	var values []string
	for v := range strings.FieldsSeq(`null true false 0 1 1.5 2 3 "" "a" "ab" "b" [] {}`) {
		values = append(values, v, "["+v+"]", "["+v+","+v+"]", "[["+v+"]]", `{"a":`+v+`}`, `{"a":[`+v+`]}`, `[{"a":`+v+`}]`, `{"a":{"a":`+v+`}}`, `{"a":`+v+`,"z":1}`)
	}
	compile := func(doc *manifest.Document) *validate.Schema {
		s, err := validate.CompileValue(doc.Links.Bundle(doc.Schemas["S"], "").Value(), "")
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	seen := map[string]int{}
	for seed := range uint64(600) {
		a := randomSchema(rand.New(rand.NewPCG(seed, 0)), 2)
		b := randomSchema(rand.New(mutant{rand.NewPCG(seed, 0), rand.NewPCG(seed, 1)}), 2)
		old, cur := withSchema(t, a, input), withSchema(t, b, input)
		if changes := Compare(old, withSchema(t, a, input)); changes != nil {
			t.Errorf("%s differs from itself: %v", a, changes)
		}
		forward, mirror := Compare(old, cur), Compare(withSchema(t, b, output), withSchema(t, a, output))
		if seen[outcome(forward)]++; outcome(forward) != outcome(mirror) {
			t.Errorf("%s to %s as input: %v\nbut back as output: %v", a, b, forward, mirror)
		}
		if len(forward) > 0 && forward[0].Verdict != Compatible {
			continue
		}
		was, is := compile(old), compile(cur)
		for _, v := range values {
			if was.CheckJSON([]byte(v)) == nil && is.CheckJSON([]byte(v)) != nil {
				t.Errorf("%s to %s is called %s, but loses %s", a, b, outcome(forward), v)
				break
			}
		}
	}
	if len(seen) < 3 {
		t.Errorf("not every outcome came up: %v", seen)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(`{"oneOf":[`+cat+`,`+dog+`]}`, `{"allOf":[{"items":[{"$ref":"#/components/schemas/S"}],"multipleOf":2}],"enum":[1,[]]}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		var docs []*manifest.Document
		for _, s := range []string{a, b} {
			doc, _ := manifest.Read([]byte(`{"manifest_version":1,"source":{"format":"openrpc","openrpc_version":"1"},"operations":[{` + method +
				`,"params":[],"errors":[],"result":{"schema":{"$ref":"#/components/schemas/S"}}}],"components":{"errors":{},"schemas":{"S":` + s + `}}}`))
			if doc == nil {
				return
			}
			docs = append(docs, doc)
		}
		if Compare(docs[0], docs[1]); Compare(docs[0], docs[0]) != nil {
			t.Errorf("%s differs from itself", a)
		}
	})
}
