package core

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/shape"
)

type everyTag struct {
	Name  string   `json:"name" jsonschema:"A name" minLength:"1" maxLength:"9" pattern:"^a" format:"email"`
	Ratio *float64 `json:"ratio,omitempty" exclusiveMinimum:"0" exclusiveMaximum:"1" default:"0.5"`
	Sizes [2]int   `json:"sizes" minimum:"1" maximum:"3" enum:"1,2" uniqueItems:"true"`
	Rows  map[string]struct {
		Cells []bool `json:"cells" minItems:"1" maxItems:"2" default:"true"`
	} `json:"rows"`
	Any any
}

func TestEveryTagReachesTheSchema(t *testing.T) {
	c, err := inferInput("o", reflect.TypeFor[everyTag](), nil)
	if err != nil {
		t.Fatal(err)
	}
	cells := c.Schema.Properties["rows"].AdditionalProperties.Properties["cells"]
	cells.Type, cells.Types = "", nil // whether a slice may be null depends on the library's version
	for s, want := range map[*jsonschema.Schema]string{
		c.Schema.Properties["name"]:  `{"description":"A name","format":"email","maxLength":9,"minLength":1,"pattern":"^a","type":"string"}`,
		c.Schema.Properties["ratio"]: `{"default":0.5,"exclusiveMaximum":1,"exclusiveMinimum":0,"type":["null","number"]}`,
		c.Schema.Properties["sizes"]: `{"items":{"enum":[1,2],"maximum":3,"minimum":1,"type":"integer"},"maxItems":2,"minItems":2,"type":"array","uniqueItems":true}`,
		cells:                        `{"default":[true],"items":{"type":"boolean"},"maxItems":2,"minItems":1}`,
	} {
		value, err := ValueOf(s)
		if got := shape.Text(value); err != nil || got != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

// The linter reads a shape from JSON and Mount from the library's struct. Both must bind against the same facts.
func TestShapeIsThatOfTheJSON(t *testing.T) {
	c, err := inferInput("o", reflect.TypeFor[everyTag](), func(s *jsonschema.Schema) {
		s.Properties["added"] = &jsonschema.Schema{Enum: []any{1, 2.5, "x"}, Default: json.RawMessage(`"x"`)}
	})
	if err != nil {
		t.Fatal(err)
	}
	value, err := ValueOf(c.Schema)
	if err != nil {
		t.Fatal(err)
	}
	if want := shape.Of(value, "name", "ratio", "sizes", "rows", "Any"); !reflect.DeepEqual(c.Shape, want) {
		t.Errorf("got  %s\nwant %s", shape.Text(c.Shape), shape.Text(want))
	}
}
