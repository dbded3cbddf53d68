package jsontag

import (
	"reflect"
	"testing"
)

func TestRead(t *testing.T) {
	for tag, want := range map[reflect.StructTag]Tag{
		``:                         {Key: "Field"},
		`json:"a"`:                 {Key: "a", Named: true},
		`json:"-"`:                 {Key: "-", Named: true, Skipped: true},
		`json:"-,"`:                {Key: "-", Named: true},
		`json:"omitempty"`:         {Key: "omitempty", Named: true},
		`json:",omitempty"`:        {Key: "Field", Optional: true},
		`json:"a,string,omitzero"`: {Key: "a", Named: true, Optional: true, Quoted: true},
	} {
		if got := Read("Field", tag, reflect.Int); got != want {
			t.Errorf("%s: got %+v, want %+v", tag, got, want)
		}
	}
	if Read("Field", `json:",string"`, reflect.Slice).Quoted {
		t.Error("the string option applies to a slice")
	}
}
