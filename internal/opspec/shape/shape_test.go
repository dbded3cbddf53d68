package shape_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/shape"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	value, faults := validate.Decode([]byte(text))
	if faults != nil {
		t.Fatal(text, faults)
	}
	return value
}

func randomSchema(r *rand.Rand, depth int) string {
	groups := [][]string{
		{`"type":"string"`, `"type":"integer"`, `"type":"number"`, `"type":["null","array"]`, `"type":"object"`, `"type":"boolean"`},
		{`"enum":["a",1,null]`, `"enum":[[1.0],{"a":1},true]`},
		{`"minimum":1`}, {`"maximum":1.5`}, {`"exclusiveMinimum":0`}, {`"exclusiveMaximum":2`},
		{`"minLength":2`}, {`"maxLength":1`}, {`"pattern":"^a"`}, {`"minItems":1`}, {`"maxItems":1`},
	}
	if depth > 0 {
		groups = append(groups,
			[]string{`"items":` + randomSchema(r, depth-1)},
			[]string{`"properties":{"a":` + randomSchema(r, depth-1) + `}`, `"properties":{"a":true},"required":["a"]`},
			[]string{`"additionalProperties":false`, `"additionalProperties":` + randomSchema(r, depth-1)})
	}
	var keywords []string
	for _, group := range groups {
		if r.IntN(4) == 0 {
			keywords = append(keywords, group[r.IntN(len(group))])
		}
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

// On the keywords that a shape holds, it and the validator are of one mind.
func TestMisfitAgreesWithValidator(t *testing.T) {
	values := strings.Fields(`null true 0 1 1.0 1.5 2 "" "a" "é" "ba" [] [1] ["a",2] {} {"a":1} {"a":"b","b":[0]}`)
	r := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		schema := randomSchema(r, 2)
		validator, err := validate.Compile([]byte(schema), "")
		if err != nil {
			t.Fatal(err)
		}
		s := shape.Of(decode(t, schema))
		for _, text := range values {
			value := decode(t, text)
			if why, faults := s.Misfit(value), validator.Check(value); (why == "") != (faults == nil) {
				t.Fatalf("%s on %s: the shape says %q, the validator %q", schema, text, why, faults.Error())
			}
		}
	}
}

func TestOtherKeywordsOnlyLoosen(t *testing.T) {
	s := shape.Of(decode(t, `{"prefixItems":[true],"items":false,"patternProperties":{"a":true},"additionalProperties":false}`))
	for _, value := range []any{[]any{json.Number("1")}, map[string]any{"a": true}} {
		if why := s.Misfit(value); why != "" {
			t.Error(why)
		}
	}
}

func TestOrder(t *testing.T) {
	got := shape.Order(map[string]int{"a": 0, "b": 0, "y": 0, "z": 0}, []string{"z", "gone", "y"})
	if want := []string{"z", "y", "a", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
