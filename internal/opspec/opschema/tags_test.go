package opschema

import (
	"strings"
	"testing"
)

func TestTags(t *testing.T) {
	var (
		text     = &Schema{Types: String}
		integer  = &Schema{Types: Integer}
		number   = &Schema{Types: Number}
		duration = &Schema{Types: String, Form: Duration}
		texts    = &Schema{Types: Null | Array, Items: text}
		labels   = &Schema{Types: Object, Additional: text}
	)
	for _, c := range []struct {
		tag    string
		ofType *Schema
		want   string // the schema, or the end of the error
	}{
		{`json:"a,omitempty" jsonschema:"Say \"default:\"" yaml:"b"`, text, `{"type":"string"}`},
		{`enum:"a, b" default:" a"`, text, `{"type":"string","enum":["a","b"],"default":" a"}`},
		{`enum:"a"`, &Schema{Types: Null | String}, `{"type":["null","string"],"enum":["a",null]}`},
		{`enum:"a,b" default:"a,b" minItems:"1" uniqueItems:"true"`, texts,
			`{"type":"array","default":["a","b"],"minItems":1,"uniqueItems":true,"items":{"type":"string","enum":["a","b"]}}`},
		{`default:"[\"a,b\"]"`, texts, `{"type":["null","array"],"default":["a,b"],"items":{"type":"string"}}`},
		{`default:""`, texts, `{"type":["null","array"],"default":[],"items":{"type":"string"}}`},
		{`minimum:"-1" maximum:"1e3" default:"9007199254740993"`, integer, `{"type":"integer","default":9007199254740993,"minimum":-1,"maximum":1000}`},
		{`maximum:"9"`, between("0", "255"), `{"type":"integer","minimum":0,"maximum":9}`},
		{`exclusiveMinimum:"0.10" default:"2"`, number, `{"type":"number","default":2,"exclusiveMinimum":0.1}`},
		{`pattern:"^\\d+$" format:"uuid" maxLength:"3"`, text, `{"type":"string","format":"uuid","pattern":"^\\d+$","maxLength":3}`},
		{`default:"{\"a\":\"b\"}" minLength:"1"`, labels, `{"type":"object","default":{"a":"b"},"additionalProperties":{"type":"string","minLength":1}}`},
		{`default:"true"`, &Schema{Types: Boolean}, `{"type":"boolean","default":true}`},
		{`default:"90s" minimum:"1s"`, duration, `{"type":"string","default":"90s"}`},
		{`default:"5000000000"`, duration, `{"type":"string","default":"5s"}`},

		{`pattern:"^\d+$"`, text, `with each backslash doubled`},
		{`minimum:1`, integer, `with each backslash doubled`},
		{`pattern:"("`, text, "missing closing ): `(`"},
		{`minlength:"1"`, text, `it is spelled minLength`},
		{`minimum:"1"`, text, `it applies only to type integer or number`},
		{`minItems:"1"`, text, `it applies only to type array`},
		{`pattern:"s$"`, duration, `it applies only to type string`},
		{`maximum:"1d"`, duration, `"1d" is not a duration such as 90s`},
		{`minimum:"one"`, integer, `"one" is not a number`},
		{`minimum:"NaN"`, number, `"NaN" is not a number`},
		{`maximum:"9007199254740993"`, integer, `the schema would round it to 9007199254740992`},
		{`minLength:"-1"`, text, `"-1" is not a count`},
		{`default:"5s"`, integer, `"5s" is not of type integer`},
		{`default:"1.5"`, integer, `"1.5" is not of type integer`},
		{`default:"x"`, anything, `"x" is not JSON`},
		{`default:"12x4" format:"password"`, integer, `it is malformed or of the wrong type, and as a secret it is not shown`},
		{`enum:""`, text, `it allows no value`},
		{`enum:"a,a"`, text, `it lists "a" twice`},
		{`enum:"1,x"`, integer, `"x" is not of type integer`},
		{`default:"a" default:"b"`, text, `it is given twice`},
		{`uniqueItems:"yes"`, texts, `its only value is "true"`},
	} {
		before := string(Marshal(c.ofType.Unpublished()))
		tags, err := readTags(c.ofType, c.tag)
		s := tags.schema
		if err != nil && !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.tag, err, c.want)
		}
		if err == nil && string(Marshal(s.Unpublished())) != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.tag, Marshal(s.Unpublished()), c.want)
		}
		if after := string(Marshal(c.ofType.Unpublished())); after != before {
			t.Errorf("%s changed the schema of the type, which other fields share, to %s", c.tag, after)
		}
	}
}
