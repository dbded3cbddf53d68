package typescript

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/openrpc"
)

func generate(t *testing.T, text string) (string, []manifest.Fault) {
	t.Helper()
	doc, faults := manifest.Read([]byte(text))
	if doc == nil {
		t.Fatal(faults)
	}
	return Module(doc)
}

func shop(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/shop.openrpc.json")
	if err != nil {
		t.Fatal(err)
	}
	m, faults := openrpc.Normalize(data)
	if faults != nil {
		t.Fatal(faults)
	}
	module, faults := generate(t, string(m.Bytes()))
	if faults != nil {
		t.Fatal(faults)
	}
	return module
}

func goManifest(operations, schemas string) string {
	return `{"manifest_version":1,"source":{"format":"go","goos":"linux","goarch":"amd64","tags":[]},"operations":[` + operations +
		`],"components":{"errors":{},"schemas":{` + schemas + `}}}`
}

const goOperation = `{"method":"m","namespace":[],"action":"m","errors":[],"input":{"$defs":{"lane":{"type":"string"}}},
	"params":[{"name":"a","required":true,"schema":{"$ref":"#/$defs/lane"}},{"name":"b","required":false},
		{"name":"c","required":false,"schema":{"type":"string","enum":["x"]}},{"name":"d","required":false,"schema":{"$ref":"#"}}],
	"unresolved":["/params/1/schema","/params/2/schema/enum"]}`

func contains(t *testing.T, module string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(module, want) {
			t.Errorf("no %q in\n%s", want, module)
		}
	}
}

func TestModule(t *testing.T) {
	module := shop(t)
	contains(t, module, "  extra?: unknown;\n", "  note: string | null;\n", `"gift-wrap"?: boolean;`, `Ends *\/ export`, `@pattern "^a*\/b$"`,
		`@not {"maxItems":0}`, "request: CartAddRequest_2;", "export type CartAddRequest = never;")
	if regexp.MustCompile(`\bany\b`).MatchString(module) || shop(t) != module {
		t.Error("the module holds any, or changes between runs")
	}
}

func TestGoSource(t *testing.T) {
	module, _ := generate(t, goManifest(goOperation, ""))
	contains(t, module, "a: MLane;", "/** Not statically known. */\n  b?: unknown;", "not statically known. */\n  c?: string;", "d?: MRequest;", "type MResult = unknown;")
}

func TestInexpressibleShapesAreRefused(t *testing.T) {
	for s, path := range map[string]string{
		`{"patternProperties":{"^a":{"type":"string"}}}`:                                  "patternProperties",
		`{"properties":{"a":{"type":"string"}},"additionalProperties":{"type":"number"}}`: "additionalProperties",
		`{"allOf":[{}],"unevaluatedProperties":false}`:                                    "unevaluatedProperties",
		`{"anyOf":[{"type":"null"},{"$ref":"#/components/schemas/S"}]}`:                   "anyOf[1].$ref",
	} {
		if module, faults := generate(t, goManifest("", `"S":`+s)); module != "" || len(faults) != 1 || faults[0].Path != "$.components.schemas.S."+path {
			t.Errorf("%s: %v", s, faults)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add(goManifest(goOperation, `"S":{"prefixItems":[true,{"const":[1]}],"maxItems":1,"required":["a"],"oneOf":[{"items":{"$ref":"#"}}]}`))
	f.Fuzz(func(t *testing.T, text string) {
		if doc, _ := manifest.Read([]byte(text)); doc != nil {
			if module, faults := Module(doc); (module == "") == (faults == nil) {
				t.Errorf("%d bytes and %d faults", len(module), len(faults))
			}
		}
	})
}
