package manifest

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
)

func parse(t testing.TB, text string) *jsonv.Node {
	t.Helper()
	n, err := jsonv.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return n
}

// sample is a manifest from Go source with one of everything.
func sample(t testing.TB) *Manifest {
	list := Operation{Method: "jobs.list", Description: "List <jobs>", Annotations: parse(t, `{"title":"Jobs","readOnlyHint":true}`),
		Result: SchemaRef("Job"), Errors: []Error{{Code: jsonv.NewString("busy"), Message: "try later", Exit: 3}}}
	list.SetInput(parse(t, `{"type":"object","title":"In","additionalProperties":false,"required":["lane"],
		"$defs":{"lane":{"type":"string"}},"properties":{"limit":{"type":"integer","default":20},"lane":{"$ref":"#/$defs/lane"}}}`))

	partial := parse(t, `{"type":"object","required":["a"],"properties":{"a":{"enum":["x"]},"b":{},"c":{}}}`)
	partial.At("properties", "a", "enum").Open = true
	partial.Get("properties").Set("b", &jsonv.Node{})
	partial.Get("properties").Member("c").Maybe = true
	partial.Get("properties").Open = true
	find := Operation{Method: "find", Unresolved: []string{"/description"}}
	find.SetInput(partial)

	return &Manifest{
		Source:     Source{Format: FormatGo, GOOS: "linux", GOARCH: "amd64"},
		Operations: []Operation{list, find, {Method: "ping", Description: "b"}, {Method: "ping", Description: "a"}, {Method: "ping", Description: "b"}},
		Schemas:    map[string]*jsonv.Node{"Job": parse(t, `{"type":"object","properties":{"next":{"$ref":"#/components/schemas/Job"}}}`)},
		Commands: []Command{
			{Path: []string{"jobs", "list"}, Aliases: []string{"ls", "l"}, Operation: "jobs.list", Projection: &Projection{Module: "list.cli.go", Confirm: true},
				Options: []Option{{Option: "limit", Key: "limit", Default: jsonv.NewNumber("20")}, {Option: "lane", Positional: new(0), Required: true}}},
			{Path: []string{"jobs"}},
			{Options: []Option{{Option: "verbose", Short: "v", Unresolved: []string{"/type"}}, {Option: "config", Default: &jsonv.Node{}}}},
		},
		Unresolved: []string{MoreOperations},
	}
}

func TestGoForm(t *testing.T) {
	root := parse(t, string(sample(t).Bytes()))
	for pointer, want := range map[string]string{
		"/source":                   `{"format":"go","goarch":"amd64","goos":"linux","tags":[]}`,
		"/unresolved":               `["/operations"]`,
		"/operations/0/unresolved":  `["/description","/params","/params/0/schema/enum","/params/1/schema","/params/2"]`,
		"/operations/0/params/1":    `{"name":"b","required":false}`,
		"/operations/1/input":       `{"$defs":{"lane":{"type":"string"}},"additionalProperties":false,"type":"object"}`,
		"/operations/1/annotations": `{"readOnlyHint":true,"title":"Jobs"}`,
		"/operations/1/params/1":    `{"name":"lane","required":true,"schema":{"$ref":"#/$defs/lane"}}`,
		"/operations/1/errors":      `[{"code":"busy","exit":3,"message":"try later"}]`,
		"/operations/2/description": `"a"`,
		"/operations/2/variants":    `[{"action":"ping","description":"b","errors":[],"method":"ping","namespace":[],"params":[]}]`,
		"/cli/commands/0":           `{"options":[{"option":"config"},{"option":"verbose","short":"v"}],"path":[],"unresolved":["/options/0/default","/options/1/type"]}`,
		"/cli/commands/2/options/0": `{"option":"lane","positional":0,"required":true}`,
	} {
		if got := string(root.At(jsonv.Tokens(pointer)...).Compact()); got != want {
			t.Errorf("%s:\n got %s\nwant %s", pointer, got, want)
		}
	}
}

func TestReadThenWriteChangesNothing(t *testing.T) {
	want := sample(t).Bytes()
	doc, faults := Read(want)
	if faults != nil {
		t.Fatal(faults)
	}
	if got := doc.Bytes(); !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOrderDoesNotMatter(t *testing.T) {
	want := sample(t).Bytes()
	r := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		m := sample(t)
		shuffle(r, m.Operations)
		shuffle(r, m.Commands)
		for _, c := range m.Commands {
			shuffle(r, c.Options)
			shuffle(r, c.Aliases)
		}
		if got := m.Bytes(); !bytes.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func shuffle[T any](r *rand.Rand, s []T) {
	r.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// edited returns the sample with the value at a pointer replaced, or with "" removed.
func edited(t *testing.T, pointer, value string) []byte {
	root, tokens := parse(t, string(sample(t).Bytes())), jsonv.Tokens(pointer)
	if parent, key := root.At(tokens[:len(tokens)-1]...), tokens[len(tokens)-1]; value == "" {
		parent.Delete(key)
	} else {
		parent.Set(key, parse(t, value))
	}
	return root.Indented()
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ pointer, value, want string }{
		{"/manifest_version", "2", "OP403 $.manifest_version: version 2 is newer"},
		{"/source/goos", "", `OP403 $.source: "goos" is required`},
		{"/operations/1/params", "{}", "OP403 $.operations[1].params: must be of type array"},
		{"/operations/1/params/0/schema", "", `OP403 $.operations[1].params[0]: "schema" is required`},
		{"/operations/1/params/0/name", `"lane"`, `parameter "lane" is declared twice`},
		{"/operations/1/params/0/schema/type", `"int"`, `OP403 $.operations[1].params[0].schema.type: type "int"`},
		{"/operations/1/action", `"show"`, `must be "list"`},
		{"/operations/1/namespace", `[]`, `must be ["jobs"]`},
		{"/operations/0/method", `"a..b"`, "non-empty segments"},
		{"/operations/1/input/$defs", "", "OP401 $.operations[1].params[1].schema.$ref"},
		{"/operations/1/result/schema/$ref", `"#/components/schemas/job"`, `OP401 $.operations[1].result.schema.$ref: $ref "#/components/schemas/job" resolves to nothing; did you mean "Job"?`},
		{"/operations/1/errors", `[{"$ref":"#/components/errors/1"}]`, "OP401 $.operations[1].errors[0].$ref"},
		{"/components/schemas/a b", `{"$ref":"other.json"}`, `OP402 $.components.schemas["a b"].$ref`},
		{"/components/schemas/Job", `{"$ref":"#/components/schemas/Job"}`, "back to itself"},
		{"/cli/commands/1/path", `[]`, "the root command is listed twice"},
		{"/cli/commands/2/operation", `"gone"`, "not among the operations"},
	} {
		if _, faults := Read(edited(t, c.pointer, c.value)); len(faults) != 1 || !strings.Contains(faults[0].String(), c.want) {
			t.Errorf("%s = %s:\n got %v\nwant %s", c.pointer, c.value, faults, c.want)
		}
	}
}

func TestDrift(t *testing.T) {
	fresh := sample(t).Bytes()
	if got := Drift(append([]byte(jsonv.BOM), bytes.ReplaceAll(fresh, []byte("\n"), []byte("\r\n"))...), fresh); got != nil {
		t.Errorf("a Windows checkout drifts: %v", got)
	}
	for _, c := range []struct {
		old              []byte
		want             string
		methods, command []string
	}{
		{edited(t, "/operations/1/params/0/schema/default", "5"), `operation "jobs.list" differs: params.limit.schema.default was 5, is now 20`, []string{"jobs.list"}, nil},
		{edited(t, "/cli/commands/0/options/1/short", ""), `the root command differs: options.verbose.short is new ("v")`, nil, []string{}},
		{edited(t, "/components/schemas/Job/required", `["next"]`), `schema "Job" (used by jobs.list) differs: required is gone`, []string{"jobs.list"}, nil},
		{edited(t, "/source/goos", `"plan9"`), `the manifest differs: source.goos was "plan9", is now "linux"`, nil, nil},
		{parse(t, string(fresh)).Compact(), "layout is not the canonical one", nil, nil},
		{fresh[:100], "truncated", nil, nil},
	} {
		got := Drift(c.old, fresh)
		if len(got) != 1 || !strings.Contains(got[0].Message, c.want) || !slices.Equal(got[0].Methods, c.methods) || (got[0].Command == nil) != (c.command == nil) {
			t.Errorf("got %#v, want %s", got, c.want)
		}
	}
}

func TestGeneric(t *testing.T) {
	for text, want := range map[string]bool{
		`{"type":"object","description":"d"}`:                                    true,
		`{"type":["object","null"],"properties":{},"additionalProperties":true}`: true,
		`{}`: false,
		`{"type":"object","additionalProperties":false}`:             false,
		`{"type":"object","additionalProperties":{"type":"string"}}`: false,
		`{"type":"object","$ref":"#/components/schemas/Any"}`:        false,
	} {
		if Generic(parse(t, text)) != want {
			t.Errorf("Generic(%s) is not %v", text, want)
		}
	}
}

func TestCheckPayload(t *testing.T) {
	doc, _ := Read(sample(t).Bytes())
	for _, c := range []struct {
		method        string
		side          Side
		payload, want string
	}{
		{"jobs.list", Request, `{"lane":"a"}`, ""},
		{"jobs.list", Request, `{"lane":1}`, "/lane must be of type string, not number"},
		{"jobs.list", Result, `{"next":{"next":1}}`, "/next/next must be of type object, not number"},
		{"jobs.lst", Result, `{}`, `no operation "jobs.lst"; did you mean "jobs.list"?`},
		{"ping", Result, `{}`, `cannot check the result of "ping": it declares none`},
		{"find", Request, `{}`, `cannot check the request of "find": the manifest lists parts of its schema as unresolved`},
	} {
		faults, err := doc.CheckPayload(c.method, c.side, []byte(c.payload))
		got := faults.Error()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.method, c.payload, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	fresh := sample(f).Bytes()
	f.Add(parse(f, string(fresh)).Compact())
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, faults := Read(data)
		if doc == nil && faults == nil {
			t.Fatal("refused without a fault")
		}
		Drift(data, fresh)
		if doc != nil && len(doc.Operations) > 0 {
			_, _ = doc.CheckPayload(doc.Operations[0].Method, Request, []byte("{}"))
		}
	})
}

func TestAFormThatOnlyKnowsLessIsNoVariant(t *testing.T) {
	known := Operation{Method: "a", Description: "Find"}
	vague := Operation{Method: "a", Unresolved: []string{"/description"}}
	other := Operation{Method: "a", Unresolved: []string{"/description"}, Result: jsonv.NewObject()}
	for _, forms := range [][]Operation{{known, vague, other}, {other, vague, vague, known}} {
		root, _ := jsonv.Parse((&Manifest{Operations: forms}).Bytes())
		entry := root.At("operations", "0")
		if entry.Get("description").Str() != "Find" || entry.Get("unresolved").String() != `["/description"]` ||
			len(entry.Get("variants").Elems()) != 1 || entry.At("variants", "0", "result") == nil {
			t.Errorf("got %s", entry.Compact())
		}
	}
}
