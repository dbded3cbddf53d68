package openrpc

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

const document = `{"openrpc":"1.3.2","info":{"title":"Shop"},"servers":[{"url":"/rpc"}],"methods":[
{"name":"shop.cart.add","summary":"s","params":[
  {"name":"z","schema":{"title":"Z","type":"number","minimum":1.50,"x-unit":{"title":"kg"}}},
  {"$ref":"#/components/contentDescriptors/Item"}],
 "result":{"name":"r","schema":{}},"errors":[{"$ref":"#/components/errors/Full"},{"code":7,"message":"m","data":{"title":"t"}}]},
{"name":"Ping","params":[]}],
"components":{"contentDescriptors":{"Item":{"name":"item","required":true,"schema":{"$ref":"#/components/schemas/Item"}}},
 "errors":{"Full":{"code":1,"message":"full","data":{"title":"T","type":"string"}}},
 "schemas":{"Item":{"title":"Item","default":{"title":"x","$ref":"y"},"properties":{
   "title":{"title":"Title","type":["string","null"]},"parts":{"items":[{"$ref":"#/components/schemas/Item"}]}}}}}}`

func normalize(t *testing.T, data []byte) []byte {
	t.Helper()
	m, faults := Normalize(data)
	if faults != nil {
		t.Fatal(faults)
	}
	return m.Bytes()
}

func TestNormalize(t *testing.T) {
	const want = `{"components":{"errors":{"Full":{"code":1,"data":{"type":"string"},"message":"full"}},` +
		`"schemas":{"Item":{"default":{"$ref":"y","title":"x"},"properties":{"parts":{"items":[{"$ref":"#/components/schemas/Item"}]},"title":{"type":["string","null"]}}}}},` +
		`"manifest_version":1,"operations":[{"action":"Ping","errors":[],"method":"Ping","namespace":[],"params":[]},` +
		`{"action":"add","errors":[{"$ref":"#/components/errors/Full"},{"code":7,"data":{"title":"t"},"message":"m"}],"method":"shop.cart.add","namespace":["shop","cart"],` +
		`"params":[{"name":"z","required":false,"schema":{"minimum":1.50,"type":"number","x-unit":{"title":"kg"}}},` +
		`{"name":"item","required":true,"schema":{"$ref":"#/components/schemas/Item"}}],"result":{"schema":{}}}],` +
		`"source":{"format":"openrpc","openrpc_version":"1.3.2"}}`
	root, err := jsonv.Parse(normalize(t, []byte(document)))
	if err != nil || string(root.Compact()) != want {
		t.Errorf("got  %s (%v)\nwant %s", root.Compact(), err, want)
	}
}

// scramble writes a tree with its keys in any order.
func scramble(r *rand.Rand, n *jsonv.Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, scramble(r, item))
	}
	for _, i := range r.Perm(len(n.Members)) {
		parts = append(parts, jsonv.NewString(n.Members[i].Key).String()+":"+scramble(r, n.Members[i].Value))
	}
	switch n.Kind {
	case jsonv.Array:
		return "[" + strings.Join(parts, ",") + "]"
	case jsonv.Object:
		return "{" + strings.Join(parts, ",") + "}"
	}
	return string(n.Compact())
}

func TestOrderDoesNotMatter(t *testing.T) {
	want := normalize(t, []byte(document))
	root, _ := jsonv.Parse([]byte(document))
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		methods := root.Get("methods").Items
		r.Shuffle(len(methods), func(i, j int) { methods[i], methods[j] = methods[j], methods[i] })
		if got := normalize(t, []byte(scramble(r, root))); !bytes.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEveryFaultIsReported(t *testing.T) {
	m, faults := Normalize([]byte(`{"openrpc":"2.0","methods":[
{"params":[]},
{"name":"a.","params":{}},
{"name":"b","params":[{"name":"p","schema":{"$ref":"#/definitions/x"}},{"name":"p"}]},
{"name":"b","params":[],"params":[]},
{"name":"c","params":[{"$ref":"other.json#/p"}],"result":{"schema":{"type":"object"}}},
{"name":"d","params":[{"$ref":"#/components/contentDescriptors/loop"}],"errors":[{"code":1.5,"message":""}]},
7],"components":{"contentDescriptors":{"loop":{"$ref":"#/components/contentDescriptors/loop"}}}}`))
	want := []string{
		"1:12: OP403 $.openrpc", `2:1: OP403 $.methods[0]: "name" is required`, "OP403 $.methods[1].name", "OP403 $.methods[1].params",
		"OP401 $.methods[2].params[0].schema.$ref", `"schema" is required`, "declared twice",
		"already declared at $.methods[2].name", `5:25: OP403 duplicate key "params"`,
		"OP402 $.methods[4].params[0].$ref", "OP404 $.methods[4].result.schema", "must be an integer", "$.methods[6]", "only to more references",
	}
	if m != nil || len(faults) != len(want) {
		t.Fatalf("got %d faults, want %d: %v", len(faults), len(want), faults)
	}
	for i, f := range faults {
		if !strings.Contains(f.String(), want[i]) {
			t.Errorf("got %s, want %s", f, want[i])
		}
	}
}

// FuzzNormalize demands that whatever is accepted gives a manifest that verifies.
func FuzzNormalize(f *testing.F) {
	f.Add([]byte(document))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, faults := Normalize(data)
		if faults != nil {
			return
		}
		written := m.Bytes()
		if _, faults := manifest.Read(written); faults != nil {
			t.Fatalf("%v in\n%s", faults, written)
		}
	})
}
