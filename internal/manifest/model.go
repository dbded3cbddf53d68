// Package manifest is the checked-in description of a program's operations and commands:
// its model, its one writer, and the reader that verifies it.
package manifest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Version is the manifest_version that this package reads and writes.
const Version = 1

// The values of [Source.Format].
const (
	FormatGo      = "go"
	FormatOpenRPC = "openrpc"
)

// Manifest is a program's public surface. The order of its operations, commands and options does
// not matter, and neither does a repeat: the writer sorts them, and gathers those that share a name.
//
// Its JSON values may be partly unknown; the writer lists those parts as unresolved. What is unknown
// of the other fields goes in an Unresolved list, as JSON pointers into the written entry.
// The pointer "" says that the entry itself exists on some paths only.
type Manifest struct {
	Source     Source
	Operations []Operation
	Commands   []Command
	Schemas    map[string]*jsonv.Node // components.schemas
	Errors     map[string]Error       // components.errors
	Unresolved []string               // such as [MoreOperations]
}

// Pointers for the Unresolved lists, which say that there may be more than is listed.
const (
	MoreOperations  = "/operations"   // of a Manifest
	MoreCommands    = "/cli/commands" // of a Manifest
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
	Annotations *jsonv.Node // as in MCP, such as readOnlyHint
	Input       *jsonv.Node // the input schema's root keywords, but for what Params says
	Params      []Param
	Result      *jsonv.Node // a schema, or nil when none is declared
	Errors      []Error
	Unresolved  []string

	// Request is the whole input schema. [Read] fills it in, and the writer ignores it.
	Request *jsonv.Node
}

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

// Command is one declaration of a command. Several may share a Path, and are then its variants.
type Command struct {
	Path        []string // without the program's name
	Aliases     []string
	Description string
	Options     []Option
	Operation   string // the method that it projects, if any
	Projection  *Projection
	Unresolved  []string
}

// Option is a command's own flag or positional argument. Its names have no dashes.
type Option struct {
	Option     string
	Short      string
	Aliases    []string
	Type       string
	Choices    *jsonv.Node // an array
	Default    *jsonv.Node
	Required   bool
	Repeated   bool
	Persistent bool
	Positional *int     // its place, from 0
	Key        string   // the operation's parameter, in a projection
	Unresolved []string // pointers into the option, such as /type
}

// Projection says how a command stands for an operation.
type Projection struct {
	Module   string // the file that declares it, from the module's root, with forward slashes
	MapInput bool
	Relaxed  []string // required keys that the command line may leave out
	Confirm  bool     // it demands --yes
	ExitCode bool     // its result decides the exit status
}

// Name returns how messages call the command.
func (c *Command) Name() string { return commandName(c.Path) }

func commandName(path []string) string {
	if len(path) == 0 {
		return "the root command"
	}
	return "command " + strconv.Quote(strings.Join(path, " "))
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
	methods := make(map[string][]*Operation, len(m.Operations))
	for i := range m.Operations {
		o := &m.Operations[i]
		methods[o.Method] = append(methods[o.Method], o)
	}
	return methods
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
	return summary
}
