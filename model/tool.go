package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// Tool is one MCP tool, as it was registered or else as it was last seen.
type Tool struct {
	// Kind is ToolKind, except in Primitive.Handler.
	Kind    Kind
	Library string
	Name    Name
	Place   // of its declaration
	*Claim
	// Reached is set when main, or initialisation, declares it.
	Reached bool

	Description Name
	// Title, Annotations and Meta, which is its _meta, are nil when it has none.
	Title, Annotations, Meta *jsonv.Node
	// Wordings are the forms that it has where the program picks one of several phrases for a text, which is then unknown here.
	Wordings []*Tool
	// SaysReadOnly and SaysDestructive are set when the program itself may give that hint a value, even false.
	SaysReadOnly, SaysDestructive bool
	Input                         *jsonv.Node
	Output                        *jsonv.Node // nil when it declares none
	// HasMeta is set when it may have a _meta, through which a client can hand its arguments to an app of the server's.
	HasMeta bool
	// Inferred is set when the library has made Input from a Go type.
	Inferred bool
	// Result is the Go type that Output was inferred from, or nil.
	Result *ir.Type
	// Operation is set on the tool of an operation of package op, whether it is served or not.
	Operation *Operation

	Registered bool
	// Complete tools are registered or have a handler, so no caller is going to add to their schemas.
	Complete bool
	// Resolves is set when registering compiles the schemas in Go, and panics if that fails.
	Resolves bool
	// Defaults is set when the library fills in the schema's defaults before the handler runs.
	Defaults bool
	// ChecksHeaders is set when registering panics on an x-mcp-header that the specification forbids.
	ChecksHeaders bool
	// AnyCase is set when the library decodes arguments into fields without regard to case.
	AnyCase bool
	// Empty is set when the input has no properties, and the library has left their list out of the schema.
	Empty bool

	// Arguments has the handler's reads: of the whole input first, then of objects inside it.
	Arguments []*Arguments
	// Succeeds is set when its handler was evaluated, may succeed, and is not empty.
	Succeeds bool
	// Results are listed only where Output is written apart from the handler's types.
	Results []ToolResult
}

// Server is an MCP server.
type Server struct {
	Place   // of the call that makes it
	Changes []Change
	// Direct is set when it surely has no middleware or hook, so that its handlers get each request as it was sent.
	Direct bool
}

// Change adds something to a server, or removes it.
type Change struct {
	Kind Kind
	// Name is the name or the URI. A removal whose name is not known may remove anything of its kind.
	Name    Name
	Removes bool
	// Tool is the tool that is added, if it is one.
	Tool *Tool
	logic.Moment
	Place
	// Serving is the tool whose handler makes the change, or nil.
	Serving *Tool
}

// Arguments is one object of a tool's input, and how the handler reads it.
type Arguments struct {
	Path   string // "" for the input itself, or "filter." for an object in it
	Schema *jsonv.Node
	Reads  []*ArgRead
	// Escaped is set when unknown code may read more.
	Escaped bool
	// Shown is set when code that changes nothing may look at all of them, as an encoder or a logger does.
	Shown bool
	// Asserted is where the handler, before all else, takes them for a map without a check. It is nil if it does not.
	Asserted *Place
	// Altered is set when the handler stores under names that are not known.
	Altered bool
}

// Need is how much a handler relies on an argument.
type Need uint8

// The degrees of need, from the weakest.
const (
	Probed    Need = iota // the handler looks whether it is there
	Decoded               // a struct has a field for it
	Defaulted             // a getter gives a default without it
	Asserted              // the handler panics without it, on some paths
	Demanded              // no call succeeds without it
)

// ArgRead is one read of an argument by its name.
type ArgRead struct {
	Name Name
	Need Need
	// Proven is clear when the read sits on a path that may be impossible.
	Proven bool
	// Shared is set when the name is written in a helper that other tools may use too.
	Shared bool
	// Fallback is set when the argument is not declared, and is read only in place of one that is.
	Fallback bool
	// Type is the argument's schema, or nil when it is not declared.
	Type *jsonv.Node
	Uses []ArgUse
	// Ignored is set when the argument is decoded into a field that nothing reads.
	Ignored bool
	// Default is what the getter gives without the argument, if it takes such a value.
	Default *Fallback
	// Escaped is set when the value reaches code that may take any type.
	Escaped bool
}

// ArgUse is one attempt to take an argument as some type.
type ArgUse struct {
	Via     string   // such as "GetString" or "as int"
	Accepts []string // the JSON types that it works for
	// Items are the JSON types that it takes as the items of an array, or nil for any.
	Items  []string
	Effect string // of any other
	Panics bool
	Place
	// Instead names the library's getter for each JSON type that has one.
	Instead map[string]string
}

// Fits reports whether a value that follows the schema s, which may be nil, can have one of the JSON types.
func Fits(s *jsonv.Node, types []string) bool {
	declared := schema.Types(s)
	if !s.Get("type").Known() || len(declared) == 0 {
		return len(types) > 0
	}
	return slices.ContainsFunc(declared, func(name string) bool {
		return slices.Contains(types, name) || name == "integer" && slices.Contains(types, "number") || !slices.Contains(jsonTypes, name)
	})
}

var jsonTypes = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// Label names the tool in a message.
func (t *Tool) Label() string {
	if !t.Name.Known {
		return "the " + t.Kind.String()
	}
	return t.Kind.String() + " " + strconv.Quote(t.Name.Text)
}

// Prose reports whether a JSON pointer into a schema names a part that changes nothing about what a call may send.
func Prose(pointer string) bool {
	return strings.HasSuffix(pointer, "/description") && !strings.HasSuffix(pointer, "/properties/description") || pointer == "/$id"
}
