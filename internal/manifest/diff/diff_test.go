package diff

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/manifest"
)

func read(t testing.TB, operations, schemas, commands string) *manifest.Document {
	t.Helper()
	text := `{"manifest_version":1,"source":{"format":"go","goos":"linux","goarch":"amd64","tags":[]},"operations":[` + operations +
		`],"components":{"errors":{},"schemas":{` + schemas + `}},"cli":{"commands":[` + commands + `]}}`
	doc, faults := manifest.Read([]byte(text))
	if doc == nil {
		t.Fatalf("%s: %v", text, faults)
	}
	return doc
}

const method = `"method":"m","namespace":[],"action":"m"`

// withSchema has one operation that takes or returns S. Other components may follow S's schema.
func withSchema(t testing.TB, s string, dir direction) *manifest.Document {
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
		for _, dir := range []direction{input, output} {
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
		{`{"required":["a","b"],"minLength":0}`, `{"required":["b","a"],"additionalProperties":{},"x-y":1}`, "same", "same"},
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
		{`{}`, `{"not":{"type":"string","minLength":3}}`, "cannot tell", "compatible"},
		{`{"oneOf":[{"required":["a"]},{"required":["b"]}]}`, `{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, "cannot tell", "cannot tell"},
		{`{"type":"string","anyOf":[{"minLength":2},{}]}`, `{"type":"string","anyOf":[{"minLength":3},{}]}`, "cannot tell", "compatible"},
	} {
		for dir, want := range map[direction]string{input: c.input, output: c.output} {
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
		{op(`"errors":[],"params":[],"variants":[` + op(p) + `]`), op(""), "cannot tell"},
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

func TestMarkdownKeepsTextAsText(t *testing.T) {
	got := markdown([]Change{{Breaking, "a|b", "`x`", "<img>\n@team"}})
	if want := "| **breaking** | `a\\|b` | `` `x` `` | `<img>\\n@team` |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	var many []Change
	for i := range 5000 {
		many = append(many, Change{Subject: fmt.Sprint(i), Message: "added"})
	}
	if got := markdown(many); len(got) > 65536 || !strings.HasSuffix(got, "more are not shown.\n") {
		t.Errorf("a comment of %d bytes", len(got))
	}
}
