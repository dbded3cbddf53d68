package op_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/op"
)

type color string

func (color) Enum() []color { return []color{"red", "green"} }

// priority is an enum of numbers that are written as words.
type priority int

var priorities = []string{"low", "high"}

func (priority) Enum() []priority { return []priority{0, 1} }

func (p priority) MarshalText() ([]byte, error) { return []byte(priorities[p]), nil }

func (p *priority) UnmarshalText(text []byte) error {
	*p = priority(strings.Count(string(text), "high"))
	return nil
}

// protobufEnum has the method that protoc generates, which lists nothing.
type protobufEnum int32

func (e protobufEnum) Enum() *protobufEnum { return &e }

// schemasOfField returns the schemas of a field of type T, in an input and in a result.
func schemasOfField[T any](t *testing.T) [2]string {
	t.Helper()
	schemas, err := echo[struct{ F T }]().Schemas()
	if err != nil {
		t.Fatal(err)
	}
	var fields [2]string
	for i, schema := range []json.RawMessage{schemas.Input, schemas.Result} {
		var parsed struct{ Properties map[string]json.RawMessage }
		if err := json.Unmarshal(schema, &parsed); err != nil {
			t.Fatal(err)
		}
		fields[i] = string(parsed.Properties["F"])
	}
	return fields
}

func TestSchemasOfTypes(t *testing.T) {
	both := func(schema string) [2]string { return [2]string{schema, schema} }
	for _, c := range []struct{ got, want [2]string }{
		{schemasOfField[time.Duration](t), both(`{"type":"string","pattern":"^-?(0|([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$"}`)},
		{schemasOfField[*time.Time](t), both(`{"type":["null","string"],"format":"date-time"}`)},
		{schemasOfField[netip.Addr](t), both(`{"type":"string"}`)},
		{schemasOfField[color](t), both(`{"type":"string","enum":["red","green"]}`)},
		{schemasOfField[*color](t), both(`{"type":["null","string"],"enum":["red","green",null]}`)},
		{schemasOfField[priority](t), both(`{"type":"string","enum":["low","high"]}`)},
		{schemasOfField[protobufEnum](t), both(`{"type":"integer","minimum":-2147483648,"maximum":2147483647}`)},
		{schemasOfField[json.Number](t), both(`{"type":"number"}`)},
		{schemasOfField[big.Int](t), both(`{"type":"integer"}`)},
		{schemasOfField[any](t), both(`{}`)},
		{schemasOfField[json.RawMessage](t), both(`{}`)},
		{schemasOfField[map[string]any](t), both(`{"type":"object","additionalProperties":true}`)},
		{schemasOfField[struct{}](t), both(`{"type":"object","properties":{},"additionalProperties":false}`)},
		{schemasOfField[[]any](t), [2]string{`{"type":["null","array"],"items":{}}`, `{"type":"array","items":{}}`}},
		{schemasOfField[[]byte](t), [2]string{
			`{"type":["null","array"],"items":{"type":"integer","minimum":0,"maximum":255}}`, `{"type":"string","contentEncoding":"base64"}`,
		}},
	} {
		if c.got != c.want {
			t.Errorf("\n got %s\nwant %s", c.got, c.want)
		}
	}
}

// A handler that moves from the SDK's AddTool to op keeps its input schema.
func TestPlainTypesHaveTheSDKsSchema(t *testing.T) {
	type Paging struct {
		Page uint16 `json:"page,omitempty"`
	}
	type input struct {
		Paging
		Name   *string `json:"name" jsonschema:"A name"`
		Sizes  [2]int8
		Rows   []struct{ Cells []*float32 } `json:"rows,omitzero"`
		Labels map[color]bool               `json:"-,"` //nolint:staticcheck // encoding/json names it "-"
		Secret chan int                     `json:"-"`
	}
	schemas, err := echo[input]().Schemas()
	theirs, theirErr := jsonschema.For[input](nil)
	if err != nil || theirErr != nil {
		t.Fatal(err, theirErr)
	}
	text, _ := json.Marshal(theirs)
	var got, want any
	if json.Unmarshal(schemas.Input, &got) != nil || json.Unmarshal(text, &want) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %s\nwant %s", schemas.Input, text)
	}
}

func callJSON[In, Out any](o *op.Op[struct{}, In, Out], arguments string) string {
	reply, err := o.CallJSON(context.Background(), struct{}{}, op.Request{Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error()
	}
	return string(reply.JSON)
}

func expectCalls[In, Out any](t *testing.T, o *op.Op[struct{}, In, Out], cases map[string]string) {
	t.Helper()
	for arguments, want := range cases {
		if got := callJSON(o, arguments); got != want {
			t.Errorf("%s:\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestFieldsAreThoseOfEncodingJSON(t *testing.T) {
	type Inner struct {
		Name string `json:"name"`
		Size int    `json:"size,omitempty"`
	}
	type Nested struct{ N int }
	type input struct {
		*Inner
		Nested `json:"nested,omitzero"`
		Name   int   `json:"name"`
		ID     int64 `json:"id,string,omitempty"`
	}
	expectCalls(t, echo[input](), map[string]string{
		`{"name":1,"size":2,"nested":{"N":3},"id":"4"}`: `{"size":2,"nested":{"N":3},"name":1,"id":"4"}`,
		`{"name":"a"}`:     `invalid_input: /name must be of type integer, not string`,
		`{"name":1,"N":3}`: `invalid_input: /N is not a known property`,
	})
}

func TestEverydayTypesInJSON(t *testing.T) {
	type input struct {
		TTL    time.Duration           `json:"ttl,omitempty" minimum:"1s" maximum:"24h"`
		Since  time.Time               `json:"since,omitzero"`
		Day    time.Time               `json:"day,omitzero" format:"date"`
		Hosts  map[string][]netip.Addr `json:"hosts,omitempty"`
		Amount json.Number             `json:"amount,omitempty"`
		Raw    json.RawMessage         `json:"raw,omitempty"`
		Color  color                   `json:"color,omitempty"`
	}
	expectCalls(t, echo[input](), map[string]string{
		`{"color":"red","ttl":"90s"}`:                `{"ttl":"1m30s","color":"red"}`,
		`{"since":"2027-01-01","day":"2027-02-03"}`:  `{"since":"2027-01-01T00:00:00Z","day":"2027-02-03"}`,
		`{"since":"2027-01-01T10:00:00.5+02:00"}`:    `{"since":"2027-01-01T10:00:00.5+02:00"}`,
		`{"amount":0.12345678901234567890123456789}`: `{"amount":0.12345678901234567890123456789}`,
		`{"raw":{"a":[1,null,"<"]}}`:                 `{"raw":{"a":[1,null,"<"]}}`,

		`{"ttl":3600}`:                `invalid_input: /ttl must be a duration such as 90s or 1h30m, not 3600`,
		`{"ttl":"25h"}`:               `invalid_input: /ttl must be at most 24h0m0s, not 25h`,
		`{"day":"2027-02-30"}`:        `invalid_input: /day must be a date such as 2027-01-31, or a time such as 2027-01-31T09:30:00Z, not "2027-02-30"`,
		`{"color":"blue"}`:            `invalid_input: /color must be one of "red", "green", not "blue"`,
		`{"hosts":{"a":["::1","x"]}}`: `invalid_input: /hosts/a/1 is invalid: ParseAddr("x"): unable to parse IP`,
		`[]`:                          `invalid_input: the value must be of type object, not array`,
		`{`:                           `invalid_input: the value is not JSON`,
	})
}

func TestPatch(t *testing.T) {
	type input struct {
		TTL    time.Duration     `json:"ttl,omitempty" minimum:"1s"`
		Labels map[string]string `json:"labels,omitempty"`
		Extra  any               `json:"extra,omitempty"`
	}
	patched := func(patch func(*jsonschema.Schema)) *op.Op[struct{}, input, input] {
		return op.New(op.Spec{Name: "o", InputSchema: patch}, func(_ context.Context, _ struct{}, in input) (input, error) { return in, nil })
	}
	o := patched(func(s *jsonschema.Schema) { s.Properties["labels"].MaxProperties = new(1) })
	expectCalls(t, o, map[string]string{
		`{"ttl":"1m","labels":{"a":""}}`: `{"ttl":"1m0s","labels":{"a":""}}`,
		`{"ttl":"1ms"}`:                  `invalid_input: /ttl must be at least 1s, not 1ms`,
	})
	if got := callJSON(o, `{"labels":{"a":"","b":""}}`); !strings.Contains(got, "maxProperties") {
		t.Errorf("got %s", got)
	}
	if schemas, _ := o.Schemas(); !strings.Contains(string(schemas.Input), `"maxProperties":1},"extra":{}}`) {
		t.Errorf("got %s", schemas.Input)
	}
	for want, patch := range map[string]func(*jsonschema.Schema){
		"OP204": func(s *jsonschema.Schema) { s.Type = "string" },
		"OP207": func(s *jsonschema.Schema) { s.Properties["extra"].Pattern = "(" },
	} {
		if _, err := patched(patch).Schemas(); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
