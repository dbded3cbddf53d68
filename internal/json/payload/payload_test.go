package payload_test

import (
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/payload"
)

func TestDecode(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		` {"a": 9007199254740993} `:              "",
		nested(payload.MaxDepth):                 "",
		``:                                       "the value is empty, not JSON",
		`{} {}`:                                  "the value is not JSON: invalid character after top-level value",
		`{"a":1e1001}`:                           "/a is a number of more than 1000 digits",
		`{"a":` + nested(payload.MaxDepth) + `}`: "/a is nested deeper than 64 levels",
		nested(20_000):                           "the value is nested deeper than 64 levels",
	} {
		if _, faults := payload.Decode([]byte(text)); faults.Error() != want {
			t.Errorf("%.40s: got %q, want %q", text, faults.Error(), want)
		}
	}
}

func TestFaultsAreSortedByPath(t *testing.T) {
	at := func(path ...string) payload.Fault { return payload.Fault{Path: path, Message: "is bad"} }
	got := payload.Faults{at("b/c"), at("a", "10"), at("a", "2"), at("b/c")}.Sorted().Error()
	if want := "/a/2 is bad; /a/10 is bad; /b~1c is bad"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
