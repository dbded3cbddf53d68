package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

func read(t testing.TB, operations, schemas, commands string) *manifest.Document {
	t.Helper()
	text := `{"manifest_version":2,"source":{"format":"go","goos":"linux","goarch":"amd64","tags":[]},"operations":[` + operations +
		`],"components":{"errors":{},"schemas":{` + schemas + `}},"cli":{"commands":[` + commands + `]}}`
	doc, faults := manifest.Read([]byte(text))
	if doc == nil {
		t.Fatalf("%s: %v", text, faults)
	}
	return doc
}

const input, output = compat.Input, compat.Output

func text(changes []Change) string {
	var b strings.Builder
	for _, c := range changes {
		fmt.Fprintf(&b, "%s: %s: %s\n", c.Verdict, strings.TrimSpace(c.Subject+" "+c.Where), c.Message)
	}
	return b.String()
}

const method = `"method":"m","namespace":[],"action":"m"`

// withSchema has one operation that takes or returns S. Other components may follow S's schema.
func withSchema(t testing.TB, s string, dir compat.Direction) *manifest.Document {
	const ref = `"schema":{"$ref":"#/components/schemas/S"}`
	use := `"params":[],"result":{` + ref + `}`
	if dir == input {
		use = `"params":[{"name":"p","required":false,` + ref + `}]`
	}
	return read(t, `{`+method+`,"errors":[],`+use+`}`, `"S":`+strings.ReplaceAll(s, "@", "#/components/schemas/"), "")
}

// outcome is the gravest verdict, or "same".
func outcome(changes []Change) string {
	if len(changes) == 0 {
		return "same"
	}
	return changes[0].Verdict.String()
}

const (
	cat = `{"type":"object","required":["k"],"properties":{"k":{"const":"cat"},"n":{"type":"string"}}}`
	dog = `{"type":"object","required":["k"],"properties":{"k":{"const":"dog"}}}`
)

// In each pair the second schema allows less. That one fact must give all four verdicts.
func TestNarrowingIsSymmetric(t *testing.T) {
	for _, pair := range [][2]string{
		{`{}`, `{"type":"string"}`},
		{`{"type":"string"}`, `false`},
		{`{"type":"number"}`, `{"type":"integer"}`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `{"type":"string"}`},
		{`{"type":"string"}`, `{"enum":["a"]}`},
		{`{"enum":["a","b"]}`, `{"const":"a"}`},
		{`{"type":"boolean"}`, `{"const":true}`},
		{`{"minimum":1}`, `{"exclusiveMinimum":1}`},
		{`{"maximum":10}`, `{"maximum":9.5}`},
		{`{"multipleOf":2}`, `{"multipleOf":4}`},
		{`{"type":"string"}`, `{"type":"string","pattern":"^a"}`},
		{`{"maxLength":5}`, `{"maxLength":4}`},
		{`{"type":"array"}`, `{"type":"array","uniqueItems":true}`},
		{`{"items":{"type":"number"}}`, `{"items":{"type":"number"},"prefixItems":[{"type":"integer"}]}`},
		{`{"properties":{"a":{}}}`, `{"properties":{"a":{}},"required":["a"]}`},
		{`{"type":"object"}`, `{"type":"object","additionalProperties":false}`},
		{`{"additionalProperties":true}`, `{"additionalProperties":{"type":"string"}}`},
		{`{"oneOf":[` + cat + `,` + dog + `]}`, cat},
		{`{"type":"object","oneOf":[{"required":["a"]},{"additionalProperties":false}]}`, `{"type":"object","required":["a"]}`},
		{`{"oneOf":[` + cat + `,` + dog + `]}`, `{"oneOf":[` + dog + `,` + strings.Replace(cat, `"string"`, `"string","minLength":1`, 1) + `]}`},
		{`{"items":{"$ref":"@T"}},"T":{"properties":{"s":{"$ref":"@S"},"n":{"type":"number"}}}`, `{"items":{"$ref":"@T"}},"T":{"properties":{"s":{"$ref":"@S"},"n":{"type":"integer"}}}`},
	} {
		for _, dir := range []compat.Direction{input, output} {
			wide, narrow := withSchema(t, pair[0], dir), withSchema(t, pair[1], dir)
			narrowing, widening := Compare(wide, narrow), Compare(narrow, wide)
			if outcome(narrowing) != breaksIf(dir == input).String() || outcome(widening) != breaksIf(dir == output).String() {
				t.Errorf("%s to %s, as input %v: %v, and back: %v", pair[0], pair[1], dir, narrowing, widening)
			}
		}
	}
}

func TestSchemas(t *testing.T) {
	for _, c := range []struct{ old, cur, input, output string }{
		{`{"type":["string","null"]}`, `{"oneOf":[{"type":"null"},{"$ref":"@T"}]},"T":{"type":"string"}`, "same", "same"},
		{`{"enum":["a","b"]}`, `{"type":"string","anyOf":[{"const":"b"},{"const":"a"}]}`, "same", "same"},
		{`{"type":"integer","minimum":1,"default":1}`, `{"allOf":[{"type":"integer","default":1.0,"exclusiveMinimum":0}]}`, "same", "same"},
		{`{"required":["a","b"],"minLength":0}`, `{"required":["b","a"],"additionalProperties":{},"y":1}`, "same", "same"},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `{"prefixItems":[{"type":"string"}],"items":false}`, "same", "same"},
		{`{"items":{"$ref":"@S"}}`, `{"items":{"items":{"$ref":"@T"}}},"T":{"items":{"$ref":"@T"}}`, "same", "same"},
		{`{"oneOf":[` + cat + `,` + dog + `]}`, `{"anyOf":[` + dog + `,` + cat + `]}`, "same", "same"},
		{`{"anyOf":[{"$ref":"@A"},{"$ref":"@B"}]},"A":{"required":["a","c"]},"B":{"required":["b","c"]}`, `{"anyOf":[{"required":["c","b"]},{"required":["c","a"]}]}`, "same", "same"},
		{`{"allOf":[{"items":{"$ref":"@S"}},{"items":{"$ref":"@S"}}]}`, `{"items":{"$ref":"@S"}}`, "same", "same"},
		{`{"description":"a"}`, `{"description":"b"}`, "compatible", "compatible"},
		{`{"type":"string"}`, `{"type":"integer"}`, "breaking", "breaking"},
		{`{"default":1}`, `{"default":2}`, "breaking", "breaking"},
		{`{"properties":{"a":{}}}`, `{"properties":{}}`, "breaking", "breaking"},
		{`{"additionalProperties":false}`, `{"additionalProperties":false,"properties":{"a":{}}}`, "compatible", "compatible"},
		{`{}`, `{"properties":{"a":{}},"required":["a"]}`, "breaking", "compatible"},
		{`{"pattern":"^a"}`, `{"pattern":"^[a]"}`, "cannot tell", "cannot tell"},
		{`{}`, `{"not":{"type":"string","minLength":3}}`, "breaking", "compatible"},
		{`{"oneOf":[{"required":["a"]},{"required":["b"]}]}`, `{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, "compatible", "breaking"},
		{`{"type":"string","anyOf":[{"minLength":2},{}]}`, `{"type":"string","anyOf":[{"minLength":3},{}]}`, "compatible", "compatible"},
	} {
		for dir, want := range map[compat.Direction]string{input: c.input, output: c.output} {
			if changes := Compare(withSchema(t, c.old, dir), withSchema(t, c.cur, dir)); outcome(changes) != want {
				t.Errorf("%s to %s, as input %v: got %v, want %s", c.old, c.cur, dir, changes, want)
			}
		}
	}
}

func TestOperations(t *testing.T) {
	op := func(fields string) string {
		for _, key := range []string{`"params"`, `"errors"`} {
			if !strings.Contains(fields, key) {
				fields += "," + key + ":[]"
			}
		}
		return "{" + method + "," + strings.TrimPrefix(fields, ",") + "}"
	}
	const p = `"params":[{"name":"p","required":false,"schema":{"enum":["a","b"]}}]`
	const variant = `"variants":[{"set":{"/params/q":{"name":"q","required":false,"schema":true}}}]`
	for _, c := range []struct{ old, cur, want string }{
		{op(""), "", `breaking: operation "m": removed`},
		{"", op(""), `compatible: operation "m": added`},
		{op(p), op(strings.Replace(p, "false", "true", 1)), `breaking: operation "m" request.p: is now required`},
		{op(p), op(""), `breaking: operation "m" request.p: removed`},
		{op(p), op(`"unresolved":["/params"]`), `cannot tell: operation "m" request.p: removed`},
		{op(p), op(strings.Replace(p, `,"b"`, "", 1) + `,"unresolved":["/params/0/schema/enum"]`), `cannot tell: operation "m" request.p`},
		{op(p + `,"unresolved":["/params"]`), op(strings.Replace(p, `,"b"`, "", 1) + `,"unresolved":["/params"]`), `breaking: operation "m" request.p: no longer allows "b"`},
		{op(`"annotations":{"readOnlyHint":true}`), op(""), `breaking: operation "m": is no longer read-only`},
		{op(`"annotations":{"readOnlyHint":true}`), op(`"unresolved":["/annotations"]`), "cannot tell"},
		{op(`"result":{"schema":{}}`), op(""), `breaking: operation "m" result: removed`},
		{op(`"errors":[{"code":"x","exit":3}]`), op(`"errors":[{"code":"x","exit":4}]`), `breaking: operation "m" error "x": exit status changed from 3 to 4`},
		{op(variant), op(""), `breaking: operation "m" request.q: removed (for the callers of a variant that is gone)`},
		{op(""), op(variant), `compatible: operation "m" request.q: added (in a new variant)`},
		{op(p), op(p + `,"variants":[{"remove":["/params/p"]}]`), `cannot tell: operation "m" request.p: removed (in a new variant)`},
		{op(p + "," + variant), op(strings.Replace(p, `"p"`, `"r"`, 1) + "," + variant), `breaking: operation "m" request.p: removed`},
		{op(`"annotations":{"readOnlyHint":true},` + variant), op(variant), `breaking: operation "m": is no longer read-only`},
	} {
		changes := Compare(read(t, c.old, "", ""), read(t, c.cur, "", ""))
		if got := text(changes); !strings.Contains(got, c.want) || !strings.HasPrefix(c.want, outcome(changes)) {
			t.Errorf("%s to %s: got %s, want %s", c.old, c.cur, got, c.want)
		}
	}
}

func TestCommands(t *testing.T) {
	run := func(fields string) string { return `{"path":["run"]` + fields + `}` }
	flag := func(fields string) string { return run(`,"options":[{"option":"f"` + fields + `}]`) }
	args := func(fields string) string { return run(`,"runs":true,"args":{` + fields + `}`) }
	grouped := func(rule string, names ...string) string {
		options := `,"options":[{"option":"` + strings.Join(names, `"},{"option":"`) + `"}]`
		if rule == "" {
			return run(options)
		}
		return run(options + `,"groups":[{"rule":"` + rule + `","options":["` + strings.Join(names, `","`) + `"]}]`)
	}
	const config = `"options":[{"option":"f","persistent":true}]`
	for _, c := range []struct{ old, cur, want, back string }{
		{run(""), "", `breaking: command "run": removed`, "compatible"},
		{run(""), `{"path":[],"unresolved":["/commands"]}`, "cannot tell", "breaking"},
		{run(`,"aliases":["r"]`), run(""), `breaking: command "run": alias "r" removed`, "compatible"},
		{run("") + `,{"path":["run","x"]}`, `{"path":["go"],"aliases":["run"]},{"path":["go","x"]}`, `compatible: command "run": renamed to "go"`, "breaking"},
		{flag(""), run(""), `breaking: command "run" --f: removed`, "compatible"},
		{flag(""), run(`,"unresolved":["/options"]`), "cannot tell", "compatible"},
		{run(""), flag(`,"required":true`), "breaking", "breaking"},
		{flag(""), flag(`,"required":true`), "breaking", "compatible"},
		{flag(""), run(`,"options":[{"option":"g","aliases":["f"]}]`), "compatible", "breaking"},
		{flag(`,"short":"f"`), flag(""), `breaking: command "run" --f: shorthand -f removed`, "compatible"},
		{flag(`,"type":"int"`), flag(`,"type":"string"`), "breaking", "breaking"},
		{flag(`,"default":1`), flag(`,"default":2`), "breaking", "breaking"},
		{flag(`,"default":1`), run(`,"options":[{"option":"f"}],"unresolved":["/options/0/default"]`), "cannot tell", "cannot tell"},
		{flag(`,"choices":["a","b"]`), flag(`,"choices":["a"]`), "breaking", "compatible"},
		{flag(""), flag(`,"choices":["a"]`), "breaking", "compatible"},
		{flag(`,"repeated":true`), flag(""), "breaking", "compatible"},
		{flag(`,"positional":0`), flag(`,"positional":1`), `breaking: command "run" <f>: moved from position 1 to 2`, "breaking"},
		{flag(`,"positional":0`), run(`,"options":[{"option":"g","positional":0}]`), "compatible", "compatible"},
		{`{"path":[]},` + flag(""), `{"path":[],` + config + `},` + run(""), "compatible", "breaking"},
		{`{"path":[],` + config + `},` + run(""), `{"path":[],"options":[{"option":"f"}]},` + run(""), "breaking", "compatible"},
		{run(`,"runs":true`), run(""), `breaking: command "run": no longer runs by itself`, "compatible"},
		{args(`"max":2`), args(`"min":1,"max":1`), `breaking: command "run": took at most 2 arguments, and now takes exactly 1 argument`, "compatible"},
		{args(`"max":2`), args(`"max":2,"except":[1]`), "breaking", "compatible"},
		{args(`"choices":["a","b"]`), args(`"choices":["a"]`), `breaking: command "run" arguments: no longer allows "b"`, "compatible"},
		{args(`"choices":["a"]`), args(`"choices":["a"]`) + `,{"path":["run","a"]}`, `breaking: command "run": the argument "a" is now a subcommand`, "breaking"},
		{args(""), run(`,"runs":true,"unresolved":["/args"]`), `cannot tell: command "run": "args" is no longer statically known`, "same"},
		{run(`,"runs":true,"raw_args":true`), args(""), "breaking", "breaking"},
		{run(""), run(`,"deprecated":"use go"`), `compatible: command "run": is now deprecated: use go`, "compatible"},
		{run(""), run(`,"hidden":true`), `compatible: command "run": is now hidden`, "compatible"},
		{run(`,"aliases":["r"]`), run(`,"aliases":["r"]`) + `,{"path":["r"]}`, "breaking", "compatible"},
		{flag(`,"implied":"auto"`), flag(""), `breaking: command "run" --f: now needs a value`, "breaking"},
		{flag(`,"env":["F"]`), flag(""), `breaking: command "run" --f: is no longer set by $F`, "compatible"},
		{flag(`,"builtin":true`), run(""), "breaking", "compatible"},
		{grouped("", "a", "b"), grouped("exclusive", "a", "b"), `breaking: command "run": now takes at most one of --a, --b`, "compatible"},
		{grouped("", "a"), grouped("exclusive", "a", "b"), "compatible", "breaking"},
		{grouped("", "a"), grouped("together", "a", "b"), "breaking", "breaking"},
		{grouped("one_required", "a"), grouped("one_required", "a", "b"), "compatible", "breaking"},
		{`{"path":[],"options":[{"option":"f","required":true}]},` + run(""), `{"path":[],"options":[{"option":"f","required":true,"persistent":true}]},` + run(""), "breaking", "breaking"},
		{run(`,"projection":{}`), run(`,"projection":{"confirm":true}`), `breaking: command "run": confirmation changed`, "breaking"},
		{run(`,"projection":{}`), run(`,"projection":{"exit_code":true}`), `breaking: command "run": exit policy changed`, "breaking"},
	} {
		old, cur := read(t, "", "", c.old), read(t, "", "", c.cur)
		if got, back := text(Compare(old, cur)), Compare(cur, old); !strings.HasPrefix(got, c.want) || outcome(back) != c.back {
			t.Errorf("%s to %s: got %s and back %v, want %s and %s", c.old, c.cur, got, back, c.want, c.back)
		}
		if changes := cmp.Or(text(Compare(old, old)), text(Compare(cur, cur))); changes != "" {
			t.Errorf("a manifest differs from itself: %s", changes)
		}
	}
}

// Each of these refuses a value that was valid, and once passed the gate.
func TestHardNarrowings(t *testing.T) {
	const ab = `"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}}`
	for _, pair := range [][2]string{
		{`{` + ab + `}`, `{` + ab + `,"dependentRequired":{"a":["b"]}}`},
		{`{` + ab + `}`, `{` + ab + `,"not":{"required":["a","b"]}}`},
		{`{` + ab + `}`, `{` + ab + `,"unevaluatedProperties":false}`},
		{`{` + ab + `}`, `{` + ab + `,"if":{"required":["a"]},"then":{"properties":{"b":{"minLength":3}}}}`},
		{`{` + ab + `,"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{` + ab + `,"anyOf":[{"required":["a"]}]}`},
		{`{"prefixItems":[{},{}],"unevaluatedItems":false}`, `{"prefixItems":[{}],"unevaluatedItems":false}`},
		{`{"additionalProperties":true,"unevaluatedProperties":false}`, `{"unevaluatedProperties":false}`},
		{`{"patternProperties":{"^a":{"type":"number"}}}`, `{"patternProperties":{"^a":{"type":"number"}},"properties":{"ab":{"type":"integer"}}}`},
		{`{"type":"string","pattern":"^[a-z]+$"}`, `{"type":"string","pattern":"^[a-f]+$"}`},
		{`{"$ref":"#/components/schemas/L","$defs":{"i":{"$dynamicAnchor":"i"}}},` + list, `{"$ref":"#/components/schemas/L","$defs":{"i":{"$dynamicAnchor":"i","type":"string"}}},` + list},
	} {
		if changes := Compare(withSchema(t, pair[0], input), withSchema(t, pair[1], input)); outcome(changes) != "breaking" {
			t.Errorf("%s to %s: %s", pair[0], pair[1], text(changes))
		}
	}
}

const list = `"L":{"items":{"$dynamicRef":"#i"},"$defs":{"i":{"$dynamicAnchor":"i"}}}`

func TestAHardPartHidesNoEasyOne(t *testing.T) {
	var tagged, unions []string
	for i := range 5 {
		tagged = append(tagged, fmt.Sprintf(`{"type":"object","required":["op"],"properties":{"op":{"const":%d},"l":{"$ref":"@T"},"r":{"$ref":"@T"}}}`, i))
	}
	for i := range 20 {
		unions = append(unions, fmt.Sprintf(`{"anyOf":[{"required":["a%d"]},{"required":["b%[1]d"]}]}`, i))
	}
	for schema, want := range map[string][]string{
		`{"properties":{"n":{"type":"TYPE"},"e":{"$ref":"@T"}}},"T":{"oneOf":[{"type":"TYPE"},` + strings.Join(tagged, ",") + `]}`: {"request.p.e", "request.p.n"},
		`{"properties":{"n":{"type":"TYPE"}},"allOf":[` + strings.Join(unions, ",") + `]}`:                                         {"request.p.n"},
		`{"type":"object","properties":{"n":{"type":"TYPE"}},"oneOf":[{"required":["a"]},{"required":["b"]}]}`:                     {"request.p.n"},
	} {
		var got []string
		for _, c := range Compare(withSchema(t, strings.ReplaceAll(schema, "TYPE", "string"), input), withSchema(t, strings.ReplaceAll(schema, "TYPE", "integer"), input)) {
			if got = append(got, c.Where); c.Verdict != Breaking {
				t.Errorf("%s: %v", schema, c)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got changes at %v, want %v", schema, got, want)
		}
	}
}

func TestAChangeHasItsShortestPath(t *testing.T) {
	entities := func(id string) *manifest.Document {
		const links = `"e0":{"$ref":"@E0"},"e1":{"$ref":"@E1"},"e2":{"$ref":"@E2"},"e3":{"$ref":"@E3"}`
		return withSchema(t, fmt.Sprintf(`{"properties":{%s}},"E0":{"properties":{%[1]s}},"E1":{"properties":{%[1]s}},"E2":{"properties":{%[1]s}},"E3":{"properties":{%[1]s,"id":{"type":%q}}}`, links, id), output)
	}
	if got, want := text(Compare(entities("string"), entities("integer"))), "breaking: operation \"m\" result.e3.id: type changed from string to integer\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Comparing each value with each would take minutes.
func TestHugeEnums(t *testing.T) {
	for _, form := range [][2]string{{`{"type":"string","maxLength":9,"enum":[%s]}`, `"v%d"`}, {`{"oneOf":[%s]}`, `{"const":%d}`}} {
		values := make([]string, 20_000)
		for i := range values {
			values[i] = fmt.Sprintf(form[1], i)
		}
		old := withSchema(t, fmt.Sprintf(form[0], strings.Join(values, ",")), input)
		slices.Reverse(values)
		cur := withSchema(t, fmt.Sprintf(form[0], strings.Join(values[1:], ",")), input)
		if changes := Compare(old, cur); len(changes) != 1 || changes[0].Verdict != Breaking || !strings.Contains(changes[0].Message, "19999") {
			t.Errorf("%s: %s", form[0], text(changes))
		}
	}
}

func document(t *testing.T, m manifest.Manifest) *manifest.Document {
	t.Helper()
	if m.Source.Format == "" {
		m.Source = manifest.Source{Format: manifest.FormatGo, GOOS: "linux", GOARCH: "amd64"}
	}
	doc, faults := manifest.Read(m.Bytes())
	if faults != nil {
		t.Fatal(faults)
	}
	return doc
}

func TestPromptsAndResources(t *testing.T) {
	old := document(t, manifest.Manifest{
		Prompts:   []manifest.Prompt{{Name: "gone"}, {Name: "plan", Arguments: []manifest.Argument{{Name: "a"}, {Name: "b"}}}},
		Resources: []manifest.Resource{{URI: "job://1", MIMEType: "text/plain"}},
	})
	cur := document(t, manifest.Manifest{
		Prompts:    []manifest.Prompt{{Name: "plan", Arguments: []manifest.Argument{{Name: "a", Required: true}, {Name: "c"}}}},
		Resources:  []manifest.Resource{{URI: "job://1", MIMEType: "text/html"}, {URI: "job://{id}", Template: true}},
		Unanalysed: []string{"a budget ran out"},
	})
	const want = `breaking: prompt "gone": removed
breaking: prompt "plan" arguments.a: is now required
breaking: prompt "plan" arguments.b: removed
breaking: resource "job://1": MIME type changed from "text/plain" to "text/html"
cannot tell: the program: more of it is not analysed: a budget ran out
compatible: prompt "plan" arguments.c: added
compatible: resource "job://{id}": added
`
	if got := text(Compare(old, cur)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestParamStructure(t *testing.T) {
	method := func(structure string, names ...string) *manifest.Document {
		o := manifest.Operation{Method: "m", ParamStructure: structure}
		for _, name := range names {
			o.Params = append(o.Params, manifest.Param{Name: name, Schema: jsonv.NewBool(true)})
		}
		return document(t, manifest.Manifest{Source: manifest.Source{Format: manifest.FormatOpenRPC, OpenRPCVersion: "1.3.2"}, Operations: []manifest.Operation{o}})
	}
	for _, c := range []struct {
		old, cur *manifest.Document
		want     string
	}{
		{method(manifest.ByPosition, "a"), method(manifest.ByName, "a"), "breaking"},
		{method(manifest.ByPosition, "a", "b"), method(manifest.ByPosition, "b", "a"), "breaking"},
		{method(manifest.ByName, "a", "b"), method(manifest.ByName, "b", "a"), "same"},
		{method("", "a", "b"), method("", "b", "a"), "cannot tell"},
	} {
		if changes := Compare(c.old, c.cur); outcome(changes) != c.want {
			t.Errorf("got %s, want %s", text(changes), c.want)
		}
	}
}

func TestWhatVersion1CouldNotRecordIsNoChange(t *testing.T) {
	old := read(t, "", "", `{"path":[],"options":[{"option":"a"},{"option":"gone"}]}`)
	old.Version = 1
	cur := document(t, manifest.Manifest{
		Commands: []manifest.Command{{
			Usage: "app", Runs: true, Args: manifest.Args{Min: 1}, Groups: []manifest.Group{{Rule: manifest.OneRequired, Options: []string{"a"}}}, Unresolved: []string{"/args"},
			Options: []manifest.Option{{Option: "a", Description: "d", Choices: jsonv.NewStrings("x"), Implied: jsonv.NewString("x"), Env: []string{"A"}}, {Option: "version", Builtin: true}},
		}},
		Prompts: []manifest.Prompt{{Name: "plan"}}, Unanalysed: []string{"a budget ran out"},
	})
	if got, want := text(Compare(old, cur)), "breaking: the root command --gone: removed\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFileMayLackTitlesAndMeta(t *testing.T) {
	const plain = `{` + method + `,"params":[],"errors":[]`
	old, cur := read(t, plain+`}`, "", ""), read(t, plain+`,"title":"M","meta":{"ui":{"visibility":["app"]}}}`, "", "")
	if changes := Compare(old, cur); changes != nil {
		t.Errorf("against a file that has neither: %s", text(changes))
	}
	old.Fresh = true
	const want = `breaking: operation "m" _meta: is no longer visible to the model
compatible: operation "m": title changed
compatible: operation "m" _meta.ui.visibility: changed from none to ["app"]
`
	if got := text(Compare(old, cur)); got != want {
		t.Errorf("against source: got %s, want %s", got, want)
	}
	if got := outcome(Compare(cur, read(t, plain+`,"unresolved":["/meta"]}`, "", ""))); got != "cannot tell" {
		t.Errorf("a _meta that is no longer known gives %s", got)
	}
}

func TestAnEntryCoversOneChange(t *testing.T) {
	narrow := func(to string) []Change {
		return Compare(withSchema(t, `{"enum":[0,1,2,3,4,5,6,7,8,9,10]}`, input), withSchema(t, `{"enum":[`+to+`]}`, input))
	}
	// This file was written by the first opvet that had one, and must stay good.
	const file = `{"accepted_version":1,"changes":[{"program":"","subject":"operation \"m\"","where":"request.p",
		"change":"no longer allows 0, 1, 2, 3, 4, 5, 6, 7, and 2 more","digest":"6c301cda718f","reason":"unused"}]}`
	accepted, err := ParseAccepted([]byte(jsonv.BOM + file))
	if err != nil {
		t.Fatal(err)
	}
	fails := func(list Accepted, changes []Change) bool {
		list.Mark(changes)
		return slices.ContainsFunc(changes, Change.Fails)
	}
	if fails(accepted, narrow("10")) {
		t.Errorf("the change is not accepted: %+v", narrow("10")[0].Acceptance(""))
	}
	if !fails(accepted, narrow("9")) {
		t.Error("another change that reads the same is accepted")
	}
	if !fails(accepted.Since(accepted), narrow("10")) || fails(slices.Concat(accepted, accepted).Since(accepted), narrow("10")) {
		t.Error("the same change, made again later, must take an entry of its own")
	}
}
