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
			{Path: []string{"jobs"}, Usage: "jobs [ID]", Runs: true, Hidden: true, Deprecated: "use tasks", RawArgs: true, UnknownOptions: true, OptionsFirst: true,
				Args: Args{Min: 1, Max: new(3), Except: []int{2}, Choices: jsonv.NewStrings("a")}, Groups: []Group{{Exclusive, []string{"b", "a"}}},
				Options: []Option{{Option: "a", Description: "d", Implied: jsonv.NewString("x"), Env: []string{"B", "A"}, Hidden: true, Deprecated: "no", Builtin: true}}},
			{Options: []Option{{Option: "verbose", Short: "v", Unresolved: []string{"/type"}}, {Option: "config", Default: &jsonv.Node{}}}},
		},
		Prompts:    []Prompt{{Name: "plan", Title: "Plan", Description: "d", Arguments: []Argument{{Name: "goal", Required: true, Unresolved: []string{"/description"}}}}},
		Resources:  []Resource{{URI: "job://{id}", Template: true, Name: "job", Title: "Job", Description: "d", MIMEType: "text/plain"}},
		Unresolved: []string{MoreOperations},
		Unanalysed: []string{"a budget ran out"},
	}
}

func TestGoForm(t *testing.T) {
	root := parse(t, string(sample(t).Bytes()))
	for pointer, want := range map[string]string{
		"/source":                           `{"format":"go","goarch":"amd64","goos":"linux","tags":[]}`,
		"/unresolved":                       `["/operations"]`,
		"/operations/0/unresolved":          `["/description","/params"]`,
		"/operations/0/params/0/unresolved": `["/schema/enum"]`,
		"/operations/0/params/2/unresolved": `[""]`,
		"/operations/0/params/1":            `{"name":"b","required":false,"unresolved":["/schema"]}`,
		"/operations/1/input":               `{"$defs":{"lane":{"type":"string"}},"additionalProperties":false,"type":"object"}`,
		"/operations/1/annotations":         `{"readOnlyHint":true,"title":"Jobs"}`,
		"/operations/1/params/1":            `{"name":"lane","required":true,"schema":{"$ref":"#/$defs/lane"}}`,
		"/operations/1/errors":              `[{"code":"busy","exit":3,"message":"try later"}]`,
		"/operations/2/description":         `"a"`,
		"/operations/2/variants":            `[{"set":{"/description":"b"}}]`,
		"/cli/commands/0":                   `{"options":[{"option":"config","unresolved":["/default"]},{"option":"verbose","short":"v","unresolved":["/type"]}],"path":[]}`,
		"/cli/commands/2/options/0":         `{"option":"lane","positional":0,"required":true}`,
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
		{"/manifest_version", "3", "OP403 $.manifest_version: version 3 is newer"},
		{"/operations/2/variants", `[{"remove":["/params/x"]}]`, `OP403 $.operations[2].variants[0].remove[0]: "/params/x" points at nothing`},
		{"/operations/2/variants", `[{"set":{"/description":1}}]`, `OP403 $.operations[2].variants[0].description: must be of type string`},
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
		{edited(t, "/prompts/0/title", ""), `prompt "plan" differs: title is new`, nil, nil},
		{[]byte(version1), "the manifest is of version 1, and this opvet writes version 2", nil, nil},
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
		doc, faults := Read((&Manifest{Source: sample(t).Source, Operations: forms}).Bytes())
		if faults != nil {
			t.Fatal(faults)
		}
		got := doc.Operations
		if len(got) != 2 || got[0].Description != "Find" || !slices.Equal(got[0].Unresolved, vague.Unresolved) || got[1].Result == nil {
			t.Errorf("got %+v", got)
		}
	}
}

const version1 = `{"manifest_version":1,"source":{"format":"go","goos":"linux","goarch":"amd64","tags":[]},"components":{"errors":{},"schemas":{}},
"operations":[{"method":"a","namespace":[],"action":"a","errors":[],"params":[{"name":"p","required":true}],"unresolved":["/params/0/schema"],
 "variants":[{"method":"a","namespace":[],"action":"a","errors":[],"params":[]}]}],
"cli":{"commands":[{"path":[],"options":[{"option":"f"}],"unresolved":["/commands","/options/0/type"]}]}}`

func TestVersion1OpensWhole(t *testing.T) {
	doc, faults := Read([]byte(version1))
	if faults != nil {
		t.Fatal(faults)
	}
	root := parse(t, string(doc.Bytes()))
	const operation = `{"action":"a","errors":[],"method":"a","namespace":[],"params":[],"variants":[{"set":{"/params/p":{"name":"p","required":true,"unresolved":["/schema"]}}}]}`
	const command = `{"options":[{"option":"f","unresolved":["/type"]}],"path":[],"unresolved":["/commands"]}`
	if got := string(root.At("operations", "0").Compact()) + string(root.At("cli", "commands", "0").Compact()); doc.Version != 1 || got != operation+command {
		t.Errorf("version %d becomes %s", doc.Version, got)
	}
}

func TestVariantsComeBackFromTheirDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	schemas := []string{`true`, `{"default":null}`, `{"enum":[1,2]}`, `{"enum":[1]}`, `{"properties":{"a/~":{"type":"string"}}}`, `{"properties":{"a/~":{}}}`}
	for range 300 {
		m := &Manifest{Source: sample(t).Source}
		want := map[string]bool{}
		describe := func(o Operation) string {
			slices.SortFunc(o.Params, func(a, b Param) int { return strings.Compare(a.Name, b.Name) })
			return string(o.node().Compact())
		}
		for range 1 + r.IntN(4) {
			o := Operation{Method: "m", Description: []string{"", "d"}[r.IntN(2)]}
			for _, name := range []string{"", "0", "p/q"} {
				if r.IntN(2) == 0 {
					o.Params = append(o.Params, Param{name, r.IntN(2) == 0, parse(t, schemas[r.IntN(len(schemas))])})
				}
			}
			m.Operations, want[describe(o)] = append(m.Operations, o), true
		}
		doc, faults := Read(m.Bytes())
		if faults != nil || len(doc.Operations) != len(want) || slices.ContainsFunc(doc.Operations, func(o Operation) bool { return !want[describe(o)] }) {
			t.Fatalf("%v: %v became\n%s", faults, want, m.Bytes())
		}
	}
}

func TestForeign(t *testing.T) {
	ours := string(sample(t).Bytes())
	for text, foreign := range map[string]bool{
		ours: false, version1: false, ours[:100]: false, "": false,
		strings.Replace(ours, `"source"`, "<<<<<<< HEAD\n"+`"source"`, 1):          false,
		strings.Replace(ours, `"manifest_version": 2`, `"manifest_version": 3`, 1): true,
		"package main\n": true,
		`{"name":"app"}`: true,
		`{"manifest_version":"0.3","name":"bundle"}`: true,
		`{"manifest_version":2,"name":"extension"}`:  true,
		"{\n// a comment\n\"manifest_version\":2}":   true,
		`{"openrpc":"1.3.2"}`:                        true,
	} {
		if got := Foreign([]byte(text)); (got != nil) != foreign {
			t.Errorf("%.40q: got %v", text, got)
		}
	}
}

func TestDraftOfASchema(t *testing.T) {
	const limited = `"$ref":"#/components/schemas/N","maximum":1`
	for _, c := range []struct {
		format, schema, payload string
		valid                   bool
	}{
		{FormatOpenRPC, `{` + limited + `}`, "2", true},
		{FormatOpenRPC, `{"$schema":"https://json-schema.org/draft/2020-12/schema",` + limited + `}`, "2", false},
		{FormatGo, `{` + limited + `}`, "2", false},
		{FormatGo, `{"$schema":"http://json-schema.org/draft-07/schema#",` + limited + `}`, "2", true},
		{FormatGo, extendedList, `["a"]`, true},
		{FormatGo, extendedList, `[1]`, false},
	} {
		m := Manifest{Source: sample(t).Source, Operations: []Operation{{Method: "m", Result: parse(t, c.schema)}}, Schemas: map[string]*jsonv.Node{"N": jsonv.NewObject()}}
		m.Source.Format, m.Source.OpenRPCVersion = c.format, "1.3.2"
		doc, _ := Read(m.Bytes())
		if faults, err := doc.CheckPayload("m", Result, []byte(c.payload)); err != nil || (faults == nil) != c.valid {
			t.Errorf("%s in %s, on %s: got %v, %v", c.schema, c.format, c.payload, faults, err)
		}
	}
}

// extendedList is a list of anything, whose items the outer resource limits to strings.
const extendedList = `{"$id":"https://example.com/strings","$ref":"list","$defs":{"item":{"$dynamicAnchor":"item","type":"string"},
"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"item":{"$dynamicAnchor":"item"}}}}}`
