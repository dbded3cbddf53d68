package opschema_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	value, faults := payload.Decode([]byte(text))
	if faults != nil {
		t.Fatal(text, faults)
	}
	return value
}

func read(t *testing.T, schema string) *opschema.Patch {
	t.Helper()
	return opschema.ReadPatch(decode(t, schema), nil)
}

func randomSchema(r *rand.Rand, depth int) string {
	groups := [][]string{
		{`"type":"string"`, `"type":"integer"`, `"type":"number"`, `"type":["null","array"]`, `"type":"object"`, `"type":"boolean"`},
		{`"enum":["a",1,null]`, `"enum":[[1.0],{"a":1},true]`, `"const":1`},
		{`"minimum":1`, `"exclusiveMinimum":0`}, {`"maximum":1.5`, `"exclusiveMaximum":2`}, {`"multipleOf":0.3`},
		{`"minLength":2`, `"maxLength":1`}, {`"pattern":"^a"`}, {`"minItems":1`, `"maxItems":1`}, {`"uniqueItems":true`},
		{`"required":["a"]`, `"required":["a","b"]`}, {`"dependentRequired":{"a":["b"]}`},
	}
	if depth > 0 {
		inner := func() string { return randomSchema(r, depth-1) }
		groups = append(groups,
			[]string{`"items":` + inner(), `"items":{"$ref":"#"}`},
			[]string{`"properties":{"a":` + inner() + `}`, `"properties":{"a":true,"b":false}`},
			[]string{`"additionalProperties":false`, `"additionalProperties":` + inner()},
			[]string{`"not":` + inner(), fmt.Sprintf(`"if":%s,"then":%s,"else":%s`, inner(), inner(), inner())},
			[]string{fmt.Sprintf(`"%sOf":[%s,%s]`, []string{"all", "any", "one"}[r.IntN(3)], inner(), inner())})
	}
	var keywords []string
	for _, group := range groups {
		if r.IntN(5) == 0 {
			keywords = append(keywords, group[r.IntN(len(group))])
		}
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

// An operation and opvet manifest validate accept the same payloads, and so does the schema that is published.
func TestCheckAgreesWithTheValidator(t *testing.T) {
	values := strings.Fields(`null true 0 1 1.0 1.5 2 0.9 "" "a" "é" "ba" [] [1] [1,1.0] ["a",2] [[],[1]] {} {"a":1} {"a":"b","b":[0]}`)
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		schema := randomSchema(r, 2)
		s := read(t, schema)
		if s.Unchecked {
			t.Fatalf("%s is not checked in full", schema)
		}
		for _, form := range []string{schema, string(opschema.Marshal(s.Published()))} {
			validator, err := validate.Compile([]byte(form), "")
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range values {
				value := decode(t, text)
				if own, theirs := s.Check(value), validator.Check(value); (own == nil) != (theirs == nil) {
					t.Fatalf("%s on %s: Check says %q, and the validator %q", form, text, own.Error(), theirs.Error())
				}
			}
		}
	}
}

func TestOtherKeywordsOnlyLoosen(t *testing.T) {
	s := read(t, `{"prefixItems":[true],"items":false,"patternProperties":{"a":true},"additionalProperties":false}`)
	for _, value := range []string{`[1]`, `{"a":true}`} {
		if faults := s.Check(decode(t, value)); faults != nil || !s.Unchecked {
			t.Error(faults, s.Unchecked)
		}
	}
}

// Each level doubles the work of a checker that does not remember, so that one would never finish.
func TestRecursiveUnion(t *testing.T) {
	node := func(op string) string {
		return `{"type":"object","properties":{"args":{"items":{"$ref":"#/$defs/e"}},"op":{"const":"` + op + `"}}}`
	}
	s := read(t, `{"$ref":"#/$defs/e","$defs":{"e":{"oneOf":[`+node("and")+`,`+node("or")+`,`+node("not")+`,{"type":"string"}]}}}`)
	nest := func(leaf string) any {
		return decode(t, strings.Repeat(`{"op":"or","args":[`, 31)+leaf+strings.Repeat(`]}`, 31))
	}
	if faults := s.Check(nest(`"a"`)); faults != nil {
		t.Error(faults)
	}
	if message := s.Check(nest(`1`)).Error(); !strings.HasPrefix(message, "the value matches no alternative") || len(message) > 400 {
		t.Error(message)
	}
}

func TestPatchedSecrets(t *testing.T) {
	s := read(t, `{"properties": {
		"pin": {"type": "string", "writeOnly": true, "enum": ["hunter1"]},
		"login": {"$ref": "#/$defs/login", "enum": [1]}},
		"$defs": {"login": {"properties": {"word": {"format": "password", "pattern": "^a", "default": "a-hunter3"}}}}}`)
	value := decode(t, `{"pin":"hunter2","login":{"word":"hunter2"}}`)
	if faults := s.Check(value); len(faults) != 3 || strings.Contains(faults.Error(), "hunter") {
		t.Error(faults)
	}
	if got := s.Secrets(nil, value); len(got) != 2 {
		t.Errorf("found the secrets %q", got)
	}
	if published := string(opschema.Marshal(s.Published())); strings.Contains(published, "hunter3") {
		t.Error(published)
	}
}
