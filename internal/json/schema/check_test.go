package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// parse reads a schema in which "?" is an unknown value, a key "..." opens its object,
// and a key that ends in "?" is present on some paths only.
func parse(t testing.TB, text string) *jsonv.Node {
	t.Helper()
	root, err := jsonv.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var mark func(*jsonv.Node)
	mark = func(n *jsonv.Node) {
		if n.Str() == "?" {
			*n = jsonv.Node{}
		}
		n.Open = n.Get("...") != nil
		n.Delete("...")
		for i := range n.Members {
			m := &n.Members[i]
			m.Key, m.Maybe = strings.CutSuffix(m.Key, "?")
			mark(m.Value)
		}
		for _, item := range n.Items {
			mark(item)
		}
	}
	mark(root)
	return root
}

func property(s string) string { return `{"type":"object","properties":{"p":` + s + `}}` }

func TestOneFaultForOneMistake(t *testing.T) {
	for _, c := range []struct {
		schema        string
		kind          Kind
		path, message string
	}{
		{property(`{"type":"int","default":1}`), Invalid, "/properties/p/type", `property "p": type "int" is no JSON Schema type; use "integer"`},
		{property(`{"type":["bool","null"]}`), Invalid, "/properties/p/type/0", `use "boolean"`},
		{property(`"string"`), Invalid, "/properties/p", `use {"type":"string"}`},
		{property(`{"required":true}`), Invalid, "/properties/p/required", "list of names"},
		{property(`{"minLength":-1}`), Invalid, "/properties/p/minLength", "minLength must be at least 0, not -1"},
		{property(`{"type":"array","items":[{}]}`), Invalid, "/properties/p/items", "prefixItems"},
		{property(`{"type":"integer","default":"10","description":"?"}`), Invalid, "/properties/p/default", `default "10" must be of type integer, not string; use 10`},
		{property(`{"type":"number","enum":["1","2"],"default":1}`), Invalid, "/properties/p/enum/0", "; use 1"},
		{property(`{"enum":["a","b"],"default":"c","items":"?"}`), Invalid, "/properties/p/default", `must be one of "a", "b"`},
		{property(`{"type":"array","items":{"type":"string"},"default":[1]}`), Invalid, "/properties/p/default", "/0 must be of type string"},
		{property(`{"minimum":5,"maximum":1,"default":3}`), Invalid, "/properties/p/minimum", "minimum 5 and maximum 1 leave no valid value"},
		{property(`{"pattern":"^[a-z+$","default":"a"}`), Invalid, "/properties/p/pattern", "missing closing ]"},
		{property(`{"pattern":"^(?!tmp)"}`), BadPattern, "/properties/p/pattern", "(?!"},
		{property(`{"pattern":"[^]"}`), BadPattern, "/properties/p/pattern", "refuses"},
		{property(`{"type":"array","items":{"properties":{"q":{"type":["null","array"]}}}}`), Portability, "/properties/p/items/properties/q/type", `property "p[].q"`},
		{property(`{"anyOf":[{"type":"array"},{"type":"null"}]}`), Portability, "/properties/p/anyOf/0/type", "items"},
		{`{"properties":{"per_page":"?"},"required":["?","perPage"]}`, Invalid, "/required/1", `did you mean "per_page"?`},
		{`{"properties":{"a":{},"b":{}},"oneOf":[{"required":["a"]},{"properties":{"a":false},"required":["b"]}]}`, Portability, "/oneOf", "at the root"},
		{`{"$defs":{"address":{}},"properties":{"p":{"$ref":"#/$defs/Address","default":1}}}`, RefDangling, "/properties/p/$ref", `did you mean "address"?`},
		{`{"$defs":{"n":{"type":"integer"}},"properties":{"p":{"$ref":"#/$defs/n","default":"x"}}}`, Invalid, "/properties/p/default", "integer"},
		{`{"$defs":{"a":{"$ref":"#/$defs/b"},"b":{"$ref":"#/$defs/a","default":1}}}`, RefDangling, "/$defs/b/$ref", "back to itself"},
		{property(`{"$ref":"#/type"}`), RefDangling, "/properties/p/$ref", "no schema"},
		{property(`{"$ref":"#name"}`), RefDangling, "/properties/p/$ref", "no $anchor"},
		{property(`{"$ref":"other.json#/a","description":"?"}`), RefExternal, "/properties/p/$ref", "never fetched"},
	} {
		faults := Check(parse(t, c.schema))
		if len(faults) != 1 || faults[0].Kind != c.kind || faults[0].Path != c.path || !strings.Contains(faults[0].Message, c.message) {
			t.Errorf("%s:\n got %v\nwant %d at %s with %s", c.schema, faults, c.kind, c.path, c.message)
		}
	}
}

func TestNothingUnprovenIsReported(t *testing.T) {
	for _, s := range []string{
		`"?"`, `true`, `{}`,
		`{"required":["a"]}`,
		`{"properties":{"...":0},"required":["a"]}`,
		`{"properties":{"a?":{}},"required":["a"]}`,
		`{"properties":{},"required":["a"],"...":0}`,
		`{"properties":{},"required":["a"],"additionalProperties":true}`,
		`{"properties":{},"required":["a"],"patternProperties":{"^a":{}}}`,
		`{"properties":{"a":{"type":"array","items":{}},"b":{}},"if":{"properties":{"a":{"type":"array"}},"required":["b"]}}`,
		`{"$defs":{"x":{"properties":{},"required":["a"]}},"properties":{"a":{}},"$ref":"#/$defs/x"}`,
		`{"$defs":{"...":0},"properties":{"p":{"$ref":"#/$defs/a"}}}`,
		`{"$defs":{"a":"?"},"properties":{"p":{"$ref":"#name"},"q":{"$ref":"#/$defs/a/items","default":1}}}`,
		`{"$defs":{"a/b c":{"$anchor":"name"}},"properties":{"p":{"$ref":"#name"},"q":{"$ref":"#/$defs/a~1b%20c"},"r":{"$ref":"#"}}}`,
		`{"$id":"https://example.com/a","$defs":{"b":{"$id":"b","$defs":{"c":{}},"not":{"$ref":"#/$defs/c"}}},"contains":{"$ref":"b#/$defs/c"}}`,
		`{"properties":{"p":{"properties":{"$ref":{"default":{"$ref":"x"},"examples":[{"$ref":"#/x"}]}}}},"x-vendor":{"type":"int"},"other":1}`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","items":[{}],"dependencies":{"a":["b"]}}`,
		`{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true,"default":2}`,
		`{"$schema":"https://example.com/dialect","items":{"type":"int"}}`,
		property(`{"type":"array","...":0}`),
		property(`{"type":"array","items?":{}}`),
		property(`{"type":"?","default":1,"required":"?","minimum":"?"}`),
		property(`{"enum":["a","?"],"default":"b"}`),
		property(`{"type?":"string","default?":1}`),
		property(`{"minimum?":5,"maximum?":1}`),
		property(`{"type":"integer","default":1.0,"minimum":1,"maximum":1}`),
		property(`{"type":"string","nullable":true,"default":null}`),
		property(`{"oneOf":[{"type":"?"},{"type":"string"}],"default":"a"}`),
		property(`{"type":"string","format":"date","minLength":1,"default":"today"}`),
	} {
		if faults := Check(parse(t, s)); faults != nil {
			t.Errorf("%s: %v", s, faults)
		}
	}
}

// The shortcut must never accept what a metaschema refuses.
func TestShortcutAgreesWithTheMetaschemas(t *testing.T) {
	keywords := strings.Fields(`default const discriminator nullable example description title format pattern $comment type required
		enum minimum maximum minLength maxLength minItems maxItems minProperties maxProperties uniqueItems deprecated readOnly
		writeOnly examples properties patternProperties $defs definitions allOf anyOf oneOf prefixItems x-a`)
	values := parse(t, `[null,true,0,1.5,-1,"string","x",[],["null"],["null","null"],["x"],[1],[{}],{},{"a":{}}]`)
	for _, keyword := range keywords {
		for _, v := range values.Items {
			s := jsonv.NewObject(jsonv.Member{Key: keyword, Value: v})
			for d, compile := range metaschemas {
				meta, err := compile()
				if err != nil {
					t.Fatal(err)
				}
				if faults := meta.Check(s.Value()); faults != nil && Malformed(s, d) == nil {
					t.Errorf("%s passes, but in %s: %v", s, d, faults)
				}
			}
		}
	}
}

func TestResolve(t *testing.T) {
	root := parse(t, `{"$defs":{"a":{"$anchor":"x"}}}`)
	if a := root.At("$defs", "a"); Resolve(root, "#/$defs/a") != a || Resolve(root, "#x") != a || Resolve(root, "#/$defs/b") != nil {
		t.Error("a reference has the wrong target")
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`{"$defs":{"a":{"$id":"x","enum":[1],"pattern":"a"}},"properties":{"p":{"$ref":"#/$defs/a","default":"?"}},"required":["q"]}`)
	f.Add(`{"anyOf":[{"$ref":"#"},{"items":[true],"type":"array","minimum":1}],"default":[1],"...":0}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := jsonv.Parse([]byte(text)); err != nil {
			return
		}
		root := parse(t, text)
		for _, fault := range Check(root) {
			if fault.Node == nil || fault.Message == "" {
				t.Errorf("incomplete fault %v", fault)
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	var properties []string
	for i := range 4 {
		properties = append(properties, fmt.Sprintf(`"s%d":{"type":"string","description":"d","enum":["a","b"]},"n%[1]d":{"type":"number","minimum":1,"default":30}`, i))
	}
	s := parse(b, `{"type":"object","required":["s0"],"properties":{`+strings.Join(properties, ",")+`}}`)
	for b.Loop() {
		Check(s)
	}
}
