package manifest

import (
	"net/url"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// drafts are what a schema without $schema may be written in: OpenRPC names draft 7, and its frameworks write 2020-12.
var drafts = []schema.Draft{schema.Draft2020, schema.Draft7}

// Verifier holds the rules that a manifest shares with the OpenRPC document it may come from.
// A reader hands it each part as it meets it, and it reports to the Text.
type Verifier struct {
	*Text
	Links *schema.Links

	format     string
	components map[string]map[string]*jsonv.Node // by section and name
	methods    map[string]*jsonv.Node
	schemas    []*jsonv.Node // all that were checked
	results    []result
}

// NewVerifier returns a verifier for a document of the given source format.
func NewVerifier(t *Text, format string) *Verifier {
	v := &Verifier{Text: t, Links: &schema.Links{}, format: format,
		components: map[string]map[string]*jsonv.Node{}, methods: map[string]*jsonv.Node{}}
	for _, section := range t.Root.Get("components").Fields() {
		named := make(map[string]*jsonv.Node, len(section.Value.Members))
		for _, m := range section.Value.Members {
			named[m.Key] = m.Value
		}
		v.components[section.Key] = named
	}
	return v
}

// Method checks a method's name, and that no earlier one has it.
func (v *Verifier) Method(name *jsonv.Node) {
	if !name.Is(jsonv.String) {
		return
	}
	if !ValidMethod(name.Text) {
		v.Report(name, CodeInvalid, "method name %s must be non-empty segments between dots", name)
	} else if first := v.methods[name.Text]; first != nil {
		v.Report(name, CodeInvalid, "method %s is already declared at %s", name, v.locator.Path(first))
	} else {
		v.methods[name.Text] = name
	}
}

// Params checks that one method's parameters have different names. places holds the node of each.
func (v *Verifier) Params(params []Param, places []*jsonv.Node) {
	seen := make(map[string]bool, len(params))
	for i, p := range params {
		if seen[p.Name] && p.Name != "" {
			v.Report(places[i], CodeInvalid, "parameter %q is declared twice", p.Name)
		}
		seen[p.Name] = true
	}
}

// Schema checks a schema against its metaschema, and links its references. It reports whether that found no fault.
func (v *Verifier) Schema(s *jsonv.Node) (sound bool) {
	before := len(v.faults)
	if s != nil {
		v.schemas = append(v.schemas, s)
		v.schemaFaults(schema.Malformed(s, drafts...))
		v.schemaFaults(v.Links.Link(s, v.outer))
	}
	return len(v.faults) == before
}

func (v *Verifier) schemaFaults(faults []schema.Fault) {
	for _, f := range faults {
		code := CodeInvalid
		switch f.Kind {
		case schema.RefDangling:
			code = CodeDangling
		case schema.RefExternal:
			code = CodeExternal
		}
		v.Report(f.Node, code, "%s", f.Message)
	}
}

// outer resolves a pointer to a component. Any other is a tool's pointer into its own schema.
func (v *Verifier) outer(tokens []string) (*jsonv.Node, string) {
	switch component := len(tokens) > 2 && tokens[0] == "components" && tokens[1] == "schemas"; {
	case component && v.components["schemas"][tokens[2]] != nil:
		return schema.Follow(v.components["schemas"][tokens[2]], tokens[3:])
	case component:
		return nil, "resolves to nothing" + v.hint("schemas", tokens[2])
	case v.format == FormatOpenRPC:
		return nil, "points outside #/components/schemas/, which is not supported"
	}
	return nil, ""
}

func (v *Verifier) hint(section, name string) string {
	if len(v.faults) > 100 { // nobody reads that far, and each hint looks at every name
		return ""
	}
	return schema.Hint(name, v.Root.At("components", section))
}

// Component resolves the $ref of something that is no schema, which must name an entry of that
// section of the components. After a fault it returns no target.
func (v *Verifier) Component(ref *jsonv.Node, section string) (name string, target *jsonv.Node) {
	pointer, local := strings.CutPrefix(ref.Str(), "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	switch tokens := jsonv.Tokens(pointer); {
	case !ref.Is(jsonv.String):
		v.Report(ref, CodeInvalid, "must be of type string, not %s", ref.Kind)
	case !local:
		v.Report(ref, CodeExternal, "$ref %s leaves the document, and is never fetched", ref)
	case len(tokens) != 3 || !strings.HasPrefix(pointer, "/components/"+section+"/"):
		v.Report(ref, CodeDangling, "$ref %s points outside #/components/%s/, which is not supported here", ref, section)
	case v.components[section][tokens[2]] == nil:
		v.Report(ref, CodeDangling, "$ref %s resolves to nothing%s", ref, v.hint(section, tokens[2]))
	default:
		return tokens[2], v.components[section][tokens[2]]
	}
	return "", nil
}

// Error reads an error or a reference to one.
func (v *Verifier) Error(n *jsonv.Node) Error {
	if ref := n.Get("$ref"); ref != nil {
		name, _ := v.Component(ref, "errors")
		return Error{Ref: name}
	}
	e := Error{Code: n.Get("code"), Message: n.Get("message").Str(), Data: n.Get("data")}
	if exit := integer(n.Get("exit")); exit != nil && v.format == FormatGo {
		e.Exit = *exit
	}
	v.Schema(e.DataSchema())
	return e
}

// Components reads the document's named schemas and errors into m. It comes last, as it ends the reference graph.
func (v *Verifier) Components(m *Manifest) {
	m.Schemas, m.Errors = v.components["schemas"], map[string]Error{}
	for _, c := range v.Root.At("components", "schemas").Fields() {
		v.Schema(c.Value)
	}
	for _, c := range v.Root.At("components", "errors").Fields() {
		m.Errors[c.Key] = v.Error(c.Value)
	}
	v.schemaFaults(v.Links.Loops())
	v.secrets()
}

// Result reports a result that promises nothing, and keeps it to look for secrets in.
func (v *Verifier) Result(method string, s *jsonv.Node) {
	v.results = append(v.results, result{method, s})
	if v.format != FormatGo && Generic(s) { // Go source answers for itself, where the finding can be ignored with a reason
		v.ReportHarmless(s, CodeGeneric, "the result of %q is an object with no shape; declare its properties, or refer to a named schema", method)
	}
}

// Generic reports whether a result's schema is proven to be an inline object with no shape.
func Generic(s *jsonv.Node) bool {
	types := slices.DeleteFunc(schema.Types(s), func(t string) bool { return t == "null" })
	if !slices.Equal(types, []string{"object"}) || s.Open || !s.Get("type").Known() {
		return false
	}
	return !slices.ContainsFunc(s.Members, func(m jsonv.Member) bool {
		empty := m.Value.IsTrue() || m.Value.Known() && m.Value.Kind >= jsonv.Array && len(m.Value.Items)+len(m.Value.Members) == 0
		return m.Key != "type" && schema.Asserts(m.Key) && !empty
	})
}
