package core

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/opspec/shape"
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
	for s, want := range map[*jsonschema.Schema]string{
		c.Schema.Properties["name"]:  `{"description":"A name","format":"email","maxLength":9,"minLength":1,"pattern":"^a","type":"string"}`,
		c.Schema.Properties["ratio"]: `{"default":0.5,"exclusiveMaximum":1,"exclusiveMinimum":0,"type":["null","number"]}`,
		c.Schema.Properties["sizes"]: `{"items":{"enum":[1,2],"maximum":3,"minimum":1,"type":"integer"},"maxItems":2,"minItems":2,"type":"array","uniqueItems":true}`,
		cells:                        `{"default":[true],"items":{"type":"boolean"},"maxItems":2,"minItems":1,"type":"array"}`,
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

func TestQuickShapeIsTheInferredOne(t *testing.T) {
	type Embedded struct {
		F0    string `enum:"a"`
		Inner int    `json:"inner,omitempty" minimum:"1"`
	}
	types := []reflect.Type{
		reflect.TypeFor[string](), reflect.TypeFor[*string](), reflect.TypeFor[uint8](), reflect.TypeFor[[]int](),
		reflect.TypeFor[[]*float64](), reflect.TypeFor[map[string]bool](), reflect.TypeFor[any](), reflect.TypeFor[*time.Time](),
		reflect.TypeFor[everyTag](), reflect.TypeFor[[]everyTag](), reflect.TypeFor[chan int](),
	}
	tags := [][]string{
		{`json:"-"`, `json:"-,"`, `json:"a"`, `json:",omitempty"`, `json:"b,string,omitzero"`, `json:"omitempty"`, ``, ``},
		{`jsonschema:"Some a=b"`, `jsonschema:"Words"`, `jsonschema:"a=b"`, `jsonschema:""`, ``, ``, ``, ``, ``, ``},
		{`enum:"1,2"`, `minimum:"1"`, `default:"1"`, `minItems:"1"`, ``, ``, ``, ``},
	}
	r := rand.New(rand.NewPCG(7, 8))
	quick := 0
	for range 1000 {
		var fields []reflect.StructField
		for i := range r.IntN(4) {
			f := reflect.StructField{Name: fmt.Sprint("F", i), Type: types[r.IntN(len(types))]}
			for _, group := range tags {
				f.Tag += reflect.StructTag(group[r.IntN(len(group))] + " ")
			}
			fields = append(fields, f)
		}
		if r.IntN(3) == 0 {
			fields = slices.Insert(fields, r.IntN(len(fields)+1), reflect.StructField{Name: "Embedded", Type: reflect.TypeFor[Embedded](), Anonymous: true})
		}
		typ := reflect.StructOf(fields)
		if got := quickShape(typ); got != nil {
			quick++
			want, err := infer("input", "o", typ, nil)
			if err != nil || !reflect.DeepEqual(got, want.Shape) {
				t.Fatalf("%s: %v\n got %s\nwant %s", typ, err, shape.Text(got), shape.Text(want))
			}
		}
	}
	if quick < 200 {
		t.Errorf("only %d of 1000 types had a quick shape", quick)
	}
}
