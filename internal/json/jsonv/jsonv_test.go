package jsonv

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Node {
	t.Helper()
	n, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestCanonicalForm(t *testing.T) {
	n := mustParse(t, BOM+"{\"b\":\t[1.50, 1e3, {}, []],\r\n\"a\": \"<\\u00e9\\n>\", \"c\": null}")
	if got, want := string(n.Compact()), `{"a":"<é\n>","b":[1.50,1e3,{},[]],"c":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := string(n.Without("a", "c").Indented()), "{\n  \"b\": [\n    1.50,\n    1e3,\n    {},\n    []\n  ]\n}\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	l := Locator{Root: n}
	if item := n.At("b", "1"); item.Offset != 16 || l.Path(item) != "$.b[1]" || l.Pointer(item) != "/b/1" {
		t.Errorf("1e3 is at %d, %s, %s", item.Offset, l.Path(item), l.Pointer(item))
	}
}

func TestBadText(t *testing.T) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `"k%d":0,`, i)
	}
	for text, want := range map[string]string{
		" \n":                           "line 1: the text is empty",
		"{\n\"a\": [1,":                 "line 2: the JSON ends too early",
		"{\n\"a\": 1,\n}":               "not JSON",
		"[1, ]":                         "a comma before",
		"{\n<<<<<<< HEAD":               "line 2: not JSON: an unresolved merge conflict",
		"{}\n{}":                        "line 2: not JSON: more text",
		"\xff\xfe{\x00":                 "UTF-16",
		"\"\xff\"":                      "invalid UTF-8",
		"[1e99999999999999999999]":      "limit of 1000 digits",
		strings.Repeat("[", MaxDepth+1): "limit of 256 levels",
		strings.Repeat(" ", MaxSize+1):  "limit of 64 MiB",
		"{\"a\":1,\n\"a\":2,\n\"a\":3}": "line 2: duplicate key \"a\"\nline 3: duplicate key \"a\"",
		"{" + wide.String() + `"k3":1,"k16":1,"k39":1}`: "\"k3\"\nline 1: duplicate key \"k16\"\nline 1: duplicate key \"k39\"",
	} {
		_, err := Parse([]byte(text))
		if _, typed := errors.AsType[*Error](err); !typed || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestUnknownParts(t *testing.T) {
	known := mustParse(t, `{"a/b":1,"list":[0,{"x":1}],"open":{},"some":true}`)
	n := known.Clone()
	n.Set("a/b", &Node{})
	n.Get("list").Items[0] = &Node{}
	n.At("list", "1").Set("x", &Node{})
	n.Get("open").Open = true
	n.Member("some").Maybe = true
	if got, want := n.Unresolved(), []string{"/a~1b", "/list", "/list/0/x", "/open", "/some"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := n.String(), `{"list":[{}],"open":{},"some":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if n.Known() || !known.Known() {
		t.Error("only the original is known")
	}
}

func TestEqual(t *testing.T) {
	a := mustParse(t, `{"a":1.0,"b":[10]}`)
	if !Equal(a, mustParse(t, `{"b":[1e1],"a":1}`)) || Equal(a, mustParse(t, `{"a":1,"b":["10"]}`)) || Equal(a, nil) {
		t.Error("Equal is not equality of JSON values")
	}
}

// FuzzParse holds the reader and the writer to encoding/json.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a":[1,-2.5e3,"x\u00e9\n",null,true],"b":{"":{}}}`))
	f.Add([]byte(strings.Repeat("[", 70) + "1" + strings.Repeat("]", 70)))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := Parse(data)
		if err != nil {
			return
		}
		var want any
		dec := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte(BOM))))
		dec.UseNumber()
		if err := dec.Decode(&want); err != nil || !reflect.DeepEqual(n.Value(), want) {
			t.Fatalf("read %s, want %v (%v)", n, want, err)
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, append(n.Compact(), '\n'), "", "  "); err != nil || !bytes.Equal(indented.Bytes(), n.Indented()) {
			t.Fatalf("wrote %s, want %s (%v)", n.Indented(), &indented, err)
		}
		if again, err := Parse(n.Indented()); err != nil || !Equal(n, again) {
			t.Fatalf("%s came back as %s (%v)", n, again, err)
		}
	})
}
