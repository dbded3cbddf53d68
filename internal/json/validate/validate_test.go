package validate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/validate"
)

func check(t *testing.T, document, pointer, payload string) string {
	t.Helper()
	s, err := validate.Compile([]byte(document), pointer)
	if err != nil {
		t.Fatal(err)
	}
	return s.CheckJSON([]byte(payload)).Error()
}

func TestFaults(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for _, c := range []struct{ schema, payload, want string }{
		{`{"type":"integer"}`, `1.0`, ``},
		{`{"type":["null","integer"]}`, `"1"`, `the value must be of type null or integer, not string`},
		{`{"required":["b","a/~"]}`, `{}`, `/a~1~0 is required; /b is required`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `/b is required with "a"`},
		{`{"additionalProperties":false}`, `{"x":1}`, `/x is not a known property`},
		{`{"items":{"enum":["a",1]}}`, `["a","b"]`, `/1 must be one of "a", 1, not "b"`},
		{`{"maximum":9007199254740992}`, `9007199254740993`, `the value must be at most 9007199254740992, not 9007199254740993`},
		{`{"exclusiveMinimum":0.25}`, `-1.5`, `the value must be more than 0.25, not -1.5`},
		{`{"minLength":1}`, `""`, `the value must not be empty`},
		{`{"maxItems":1}`, `[1,2]`, `the value must have at most 1 item, not 2`},
		{`{"pattern":"^a"}`, `"b"`, `the value must match ^a, which "b" does not`},
		{`{"anyOf":[{"type":"null"},{"required":["a"]}]}`, `{}`, `the value matches no alternative (must be of type null, not object; or /a is required)`},
		{`{"minProperties":1}`, `{}`, `the value is invalid: minProperties: got 0, want 1`},
		{`{"items":false}`, `[0,0,0,0,0,0,0,0,0,0,0,0]`, `/0 is not allowed; /1 is not allowed; /2 is not allowed; /3 is not allowed; /4 is not allowed; /5 is not allowed; /6 is not allowed; /7 is not allowed; /8 is not allowed; /9 is not allowed; and 2 more`},
		{`{}`, nest(64), ``},
		{`{}`, `{"a":` + nest(64) + `}`, `/a is nested deeper than 64 levels`},
		{`{}`, nest(20000), `the value is nested deeper than 64 levels`},
		{`{"items":{"minimum":0}}`, `[1e99999999]`, `/0 is a number of more than 1000 digits`},
		{`{}`, ``, `the value is empty, not JSON`},
		{`{}`, `{} {}`, `the value is not JSON: invalid character after top-level value`},
	} {
		if got := check(t, c.schema, "", c.payload); got != c.want {
			t.Errorf("%s on %.40s:\n got %s\nwant %s", c.schema, c.payload, got, c.want)
		}
	}
}

func TestSchemaInsideDocument(t *testing.T) {
	const manifest = `{
		"operations": [{"a b/%": {"$ref": "#/components/schemas/Job"}}],
		"components": {"schemas": {"Job": {"required": ["id"], "properties": {"next": {"$ref": "#/components/schemas/Job"}}}}}}`
	got := check(t, manifest, validate.Pointer("operations", "0", "a b/%"), `{"id":1,"next":{}}`)
	if want := "/next/id is required"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompileRefuses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for schema, want := range map[string]string{
		fmt.Sprintf(`{"$ref":%q}`, "file://"+filepath.ToSlash(file)): "never loaded",
		`{"$ref":"other.json"}`: `"other.json", outside its document`,
		`{"$ref":"#/nowhere"}`:  `"#/nowhere" not found`,
		`{"minimum":"1"}`:       "/minimum must be of type number, not string",
		`{`:                     "not JSON",
	} {
		if _, err := validate.Compile([]byte(schema), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}

// expression is a recursive union whose branches all look into the same member.
func expression(keyword, tag string) string {
	var branches []string
	for _, op := range []string{"and", "or", "not", "xor"} {
		branches = append(branches, fmt.Sprintf(`{"type":"object","required":["args"],"properties":{"op":{%s},"args":{"items":{"$ref":"#"}}}}`, fmt.Sprintf(tag, op)))
	}
	return fmt.Sprintf(`{%q:[{"type":"integer"},%s]}`, keyword, strings.Join(branches, ","))
}

// Without the memo these take 4^30 steps, and are refused.
func TestRecursiveUnion(t *testing.T) {
	nested := func(leaf string) string {
		return strings.Repeat(`{"op":"or","args":[1,`, 30) + leaf + strings.Repeat("]}", 30)
	}
	for _, schema := range []string{expression("oneOf", `"const":%q`), expression("anyOf", `"pattern":"^%s$"`)} {
		if got := check(t, schema, "", nested("2")); got != "" {
			t.Errorf("a valid payload gives %s", got)
		}
		if got := check(t, schema, "", nested("true")); !strings.Contains(got, "matches no alternative") || len(got) > 4000 {
			t.Errorf("an invalid payload gives %d bytes: %.500s", len(got), got)
		}
	}
}

func TestTagChoosesTheBranchToExplain(t *testing.T) {
	got := check(t, expression("oneOf", `"const":%q`), "", `{"op":"or","args":[{"op":"not"}]}`)
	if want := "/args/0/args is required"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTooManyRoutesAreRefused(t *testing.T) {
	defs := []string{`"60":{}`}
	for i := range 60 {
		defs = append(defs, fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1))
	}
	if got := check(t, `{"$ref":"#/$defs/0","$defs":{`+strings.Join(defs, ",")+`}}`, "", "1"); !strings.Contains(got, "limit of 200000 routes") {
		t.Errorf("got %q", got)
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`^(?!x)`, "y", true},
		{`^(?!x)`, "x", false},
		{`^(a)\1$`, "aa", true},
		{`^\u00e9$`, "é", true},
		{`^\s$`, "\u00a0", true},
		{`^.$`, "\r", false},
		{`^[^]$`, "\n", true},
		{`^\d$`, "٣", false},
		{`^a$(?<=a)`, "a\n", false},
		{`^[[:alpha:]]\z`, "a", true},
		{`^(a+)+$`, strings.Repeat("a", 100) + "b", false},
	} {
		p, err := validate.CompilePattern(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := p.Match(c.text); got != c.want || err != nil {
			t.Errorf("%s on %q: got %v, %v", c.pattern, c.text, got, err)
		}
	}
}

func TestSlowPatternIsRefused(t *testing.T) {
	t.Parallel()
	got := check(t, `{"not":{"pattern":"^(?=a)(a+)+$"}}`, "", `"`+strings.Repeat("a", 100)+`b"`)
	if want := "the value cannot be checked: matching the pattern ^(?=a)(a+)+$ took longer than the limit of 1s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactedQuotesNoValue(t *testing.T) {
	for _, schema := range []string{
		`{"pattern":"^x"}`, `{"enum":["x"]}`, `{"const":"x"}`, `{"anyOf":[{"pattern":"^x"},{"const":1}]}`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","format":"email"}`,
	} {
		s, err := validate.Compile([]byte(schema), "")
		if err != nil {
			t.Fatal(err)
		}
		if f := s.CheckJSON([]byte(`"hunter2"`))[0]; !strings.Contains(f.Message, "hunter2") || strings.Contains(f.Redacted, "hunter2") || f.Redacted == "" {
			t.Errorf("%s: %q is redacted as %q", schema, f.Message, f.Redacted)
		}
	}
}
