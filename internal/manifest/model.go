// Package manifest is the checked-in description of a program's operations and commands:
// its model, its one writer, and the reader that verifies it.
package manifest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Version is the newest manifest_version. This package reads every earlier one too.
const Version = 2

// The values of [Source.Format].
const (
	FormatGo      = "go"
	FormatOpenRPC = "openrpc"
	FormatTools   = "tools" // a saved answer to MCP's tools/list
)

// Manifest is a program's public surface. The order of its operations, commands and options does
// not matter, and neither does a repeat: the writer sorts them, and gathers those that share a name.
//
// Its JSON values may be partly unknown; the writer lists those parts as unresolved. What is unknown
// of the other fields goes in an Unresolved list, as JSON pointers into the written entry.
type Manifest struct {
	Source     Source
	Operations []Operation
	Commands   []Command
	Prompts    []Prompt
	Resources  []Resource
	Schemas    map[string]*jsonv.Node // components.schemas
	Errors     map[string]Error       // components.errors
	Unresolved []string               // such as [MoreOperations]
	// Unanalysed gives the reasons why some of the program's code was not analysed, as sentences without positions.
	Unanalysed []string
}

// Conditional is the pointer that says that an entry exists on some paths only.
const Conditional = ""

// Pointers for the Unresolved lists, which say that there may be more than is listed.
const (
	MoreOperations  = "/operations"   // of a Manifest
	MoreCommands    = "/cli/commands" // of a Manifest
	MorePrompts     = "/prompts"      // of a Manifest
	MoreResources   = "/resources"    // of a Manifest
	MoreArguments   = "/arguments"    // of a Prompt
	MoreGroups      = "/groups"       // of a Command
	MoreParams      = "/params"       // of an Operation
	MoreOptions     = "/options"      // of a Command
	MoreSubcommands = "/commands"     // of a Command
)

// Source says what a manifest was made from.
type Source struct {
	Format         string
	OpenRPCVersion string
	GOOS, GOARCH   string
	Tags           []string
}

// Operation is one declaration of a method. Several may share a Method, and are then its variants.
type Operation struct {
	Method      string
	Description string
	Title       *jsonv.Node // a string, or nil
	Annotations *jsonv.Node // as in MCP, such as readOnlyHint
	Meta        *jsonv.Node // MCP's _meta
	Input       *jsonv.Node // the input schema's root keywords, but for what Params says
	Params      []Param
	// ParamStructure is [ByName] or [ByPosition] if an OpenRPC method takes its parameters in only one way.
	ParamStructure string
	Result         *jsonv.Node // a schema, or nil when none is declared
	Errors         []Error
	Unresolved     []string

	// Request is the whole input schema. [Read] fills it in, and the writer ignores it.
	Request *jsonv.Node
}

// The values of [Operation.ParamStructure].
const (
	ByName     = "by-name"
	ByPosition = "by-position"
)

// Param is one named input.
type Param struct {
	Name     string
	Required bool
	Schema   *jsonv.Node
}

// Error is a failure that an operation declares, or with Ref the name of one in [Manifest.Errors].
type Error struct {
	Ref     string
	Code    *jsonv.Node // an integer or a string
	Message string
	Data    *jsonv.Node
	Exit    int // the exit status on the command line, if declared
}

// Prompt is one declaration of an MCP prompt. Several may share a Name, and are then its variants.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Arguments   []Argument
	Unresolved  []string
}

// Argument is one argument of a prompt.
type Argument struct {
	Name        string
	Description string
	Required    bool
	Unresolved  []string // pointers into the argument, such as /required
}

// Resource is one declaration of an MCP resource or resource template. Several may share a URI,
// and are then its variants.
type Resource struct {
	URI         string
	Template    bool // URI is a URI template
	Name        string
	Title       string
	Description string
	MIMEType    string
	Unresolved  []string
}

// ValidMethod reports whether a name is made of non-empty segments between dots.
func ValidMethod(name string) bool { return !slices.Contains(strings.Split(name, "."), "") }

// SetInput splits a tool's input schema into Params, in the order of its properties, and Input.
func (o *Operation) SetInput(input *jsonv.Node) {
	o.Params, o.Input = nil, input
	if !input.Is(jsonv.Object) {
		if input.Is(jsonv.Unknown) {
			o.Unresolved = append(o.Unresolved, MoreParams)
		}
		return
	}
	o.Input = input.Without("properties", "required")
	properties, required := input.Member("properties"), input.Member("required")
	if properties == nil {
		properties = &jsonv.Member{Value: &jsonv.Node{Kind: jsonv.Object, Open: input.Open}}
	}
	if required == nil {
		required = &jsonv.Member{Value: &jsonv.Node{Kind: jsonv.Array, Open: input.Open}}
	}
	if properties.Value.Is(jsonv.Unknown) || properties.Value.Open {
		o.Unresolved = append(o.Unresolved, MoreParams)
	}
	names := required.Value.Strings()
	for i, m := range properties.Value.Fields() {
		p := Param{Name: m.Key, Required: slices.Contains(names, m.Key), Schema: m.Value}
		o.Params = append(o.Params, p)
		if m.Maybe || properties.Maybe {
			o.Unresolved = append(o.Unresolved, paramPointer(i))
		}
		if p.Required && required.Maybe || !p.Required && !required.Value.Known() {
			o.Unresolved = append(o.Unresolved, paramPointer(i)+"/required")
		}
	}
	if rest := slices.DeleteFunc(names, func(name string) bool { return properties.Value.Member(name) != nil }); len(rest) > 0 {
		o.Input.Members = append(o.Input.Members, jsonv.Member{Key: "required", Value: jsonv.NewStrings(rest...), Maybe: required.Maybe})
	}
}

func paramPointer(i int) string { return "/params/" + strconv.Itoa(i) }

// request is the inverse of SetInput. An OpenRPC method takes only the parameters that it lists.
func (o *Operation) request(format string) *jsonv.Node {
	s := jsonv.NewObject()
	if o.Input.Is(jsonv.Object) {
		s = o.Input.Without()
	}
	s.Open = s.Open || o.Input.Is(jsonv.Unknown)
	if s.Get("type") == nil {
		s.Set("type", jsonv.NewString("object"))
	}
	if format == FormatOpenRPC && s.Get("additionalProperties") == nil {
		s.Set("additionalProperties", jsonv.NewBool(false))
	}
	properties, required := jsonv.NewObject(), jsonv.NewStrings(s.Get("required").Strings()...)
	properties.Open = slices.Contains(o.Unresolved, MoreParams)
	for i, p := range o.Params {
		unsure := func(field string) bool {
			return len(o.Unresolved) > 0 && slices.Contains(o.Unresolved, paramPointer(i)+field)
		}
		properties.Members = append(properties.Members, jsonv.Member{Key: p.Name, Value: p.Schema, Maybe: unsure("")})
		if unsure("/required") {
			required.Open = true
		} else if p.Required {
			required.Items = append(required.Items, jsonv.NewString(p.Name))
		}
	}
	s.Set("properties", properties)
	if len(required.Items) > 0 || required.Open {
		s.Set("required", required)
	}
	return s
}

// Methods returns the declarations of each method.
func (m *Manifest) Methods() map[string][]*Operation {
	return group(m.Operations, func(o *Operation) string { return o.Method })
}

// PromptsByName returns the declarations of each prompt.
func (m *Manifest) PromptsByName() map[string][]*Prompt {
	return group(m.Prompts, func(p *Prompt) string { return p.Name })
}

// ResourcesByURI returns the declarations of each resource and resource template.
func (m *Manifest) ResourcesByURI() map[string][]*Resource {
	return group(m.Resources, func(r *Resource) string { return r.URI })
}

func group[T any](declarations []T, name func(*T) string) map[string][]*T {
	groups := make(map[string][]*T, len(declarations))
	for i := range declarations {
		d := &declarations[i]
		groups[name(d)] = append(groups[name(d)], d)
	}
	return groups
}

// Empty reports whether the manifest lists nothing that a caller could use.
func (m *Manifest) Empty() bool {
	return len(m.Operations)+len(m.Commands)+len(m.Prompts)+len(m.Resources) == 0
}

// Summary counts what the manifest holds, so that a clean run can be told from a blind one.
func (m *Manifest) Summary() string {
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return strconv.Itoa(n) + " " + noun
	}
	summary := count(len(m.Methods()), "operation") + ", " + count(len(m.Schemas), "schema")
	if m.Source.Format == FormatGo {
		paths := map[string]bool{} // the variants of a command are one entry
		for _, command := range m.Commands {
			paths[strings.Join(command.Path, " ")] = true
		}
		summary += ", " + count(len(paths), "command")
	}
	if n := len(m.PromptsByName()); n > 0 {
		summary += ", " + count(n, "prompt")
	}
	if n := len(m.ResourcesByURI()); n > 0 {
		summary += ", " + count(n, "resource")
	}
	return summary
}
