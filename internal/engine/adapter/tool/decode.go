package tool

import (
	"reflect"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// The structure of libraries' types is not carried, so these are the fields that JSON fills in their tools.
var decodable = map[string][]adapter.Field{}

func init() {
	text, truth, anything := ir.Basic(reflect.String), ir.Basic(reflect.Bool), ir.Basic(reflect.Interface)
	declare := func(path, name string, types map[string]*ir.Type) *ir.Type {
		t := adapter.StructType(path, name)
		for field, fieldType := range types {
			decodable[t.Name] = append(decodable[t.Name], adapter.Field{
				StructField: ir.StructField{Name: field, Type: fieldType}, Path: []string{field}, Key: strings.ToLower(field[:1]) + field[1:],
			})
		}
		return t
	}
	hints := func(plain *ir.Type) map[string]*ir.Type {
		optional := ir.PointerTo(truth)
		return map[string]*ir.Type{"Title": text, "ReadOnlyHint": plain, "IdempotentHint": plain, "DestructiveHint": optional, "OpenWorldHint": optional}
	}
	declare(library.GoSDK, "Tool", map[string]*ir.Type{
		"Name": text, "Title": text, "Description": text, "InputSchema": anything, "OutputSchema": anything,
		"Annotations": ir.PointerTo(declare(library.GoSDK, "ToolAnnotations", hints(truth))),
	})
	declare(library.MCPGo, "Tool", map[string]*ir.Type{
		"Name": text, "Description": text,
		"InputSchema": adapter.StructType(library.MCPGo, "ToolInputSchema"), "OutputSchema": adapter.StructType(library.MCPGo, "ToolOutputSchema"),
		"Annotations": declare(library.MCPGo, "ToolAnnotation", hints(ir.PointerTo(truth))),
	})
}
