package optag_test

import (
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/opspec/optag"
	"github.com/opvet/opvet/internal/opspec/shape"
)

func TestRead(t *testing.T) {
	var (
		text    = optag.Type{Name: "string"}
		integer = optag.Type{Name: "integer"}
		number  = optag.Type{Name: "number"}
		texts   = optag.Type{Name: "array", Nullable: true, Items: &text}
	)
	for _, c := range []struct {
		tag  string
		t    optag.Type
		want string // the keywords, or the end of the fault
	}{
		{`json:"a,omitempty" jsonschema:"Say \"default:\"" yaml:"b"`, text, ``},
		{`enum:"a, b" default:" a"`, text, `enum=["a","b"] default=" a"`},
		{`enum:"a"`, optag.Type{Name: "string", Nullable: true}, `enum=["a",null]`},
		{`enum:"a,b" default:"a,b" minItems:"1" uniqueItems:"true"`, texts, `items.enum=["a","b"] default=["a","b"] minItems=1 type="array" uniqueItems=true`},
		{`default:"[\"a,b\"]"`, texts, `default=["a,b"]`},
		{`default:""`, texts, `default=[]`},
		{`minimum:"-1" maximum:"1e3" default:"9007199254740993"`, integer, `minimum=-1 maximum=1000 default=9007199254740993`},
		{`exclusiveMinimum:"0.10" default:"2"`, number, `exclusiveMinimum=0.1 default=2`},
		{`pattern:"^\\d+$" format:"uuid" maxLength:"3"`, text, `pattern="^\\d+$" format="uuid" maxLength=3`},
		{`default:"{\"a\":1}"`, optag.Type{Name: "object"}, `default={"a":1}`},
		{`default:"true"`, optag.Type{Name: "boolean"}, `default=true`},

		{`pattern:"^\d+$"`, text, `with each backslash doubled`},
		{`minimum:1`, integer, `with each backslash doubled`},
		{`pattern:"("`, text, "missing closing ): `(`"},
		{`minlength:"1"`, text, `it is spelled minLength`},
		{`minimum:"1"`, text, `it applies only to type integer or number`},
		{`minItems:"1"`, text, `it applies only to type array`},
		{`minimum:"one"`, integer, `"one" is not a number`},
		{`minimum:"NaN"`, number, `"NaN" is not a number`},
		{`maximum:"9007199254740993"`, integer, `the schema would round it to 9007199254740992`},
		{`minLength:"-1"`, text, `"-1" is not a count`},
		{`default:"5s"`, integer, `"5s" is not of type integer`},
		{`default:"1.5"`, integer, `"1.5" is not of type integer`},
		{`default:"x"`, optag.Type{}, `"x" is not JSON`},
		{`enum:""`, text, `it allows no value`},
		{`enum:"a,a"`, text, `it lists "a" twice`},
		{`enum:"1,x"`, integer, `"x" is not of type integer`},
		{`default:"a" default:"b"`, text, `it is given twice`},
		{`uniqueItems:"yes"`, texts, `its only value is "true"`},
	} {
		keywords, fault := optag.Read(c.tag, c.t)
		if fault != nil {
			if c.want == "" || !strings.HasSuffix(fault.Message, c.want) || !strings.Contains(c.tag, fault.Tag+":") {
				t.Errorf("%s: got fault %+v, want %s", c.tag, *fault, c.want)
			}
			continue
		}
		var got []string
		for _, k := range keywords {
			if k.Items {
				k.Name = "items." + k.Name
			}
			got = append(got, k.Name+"="+shape.Text(k.Value))
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.tag, got, c.want)
		}
	}
}
