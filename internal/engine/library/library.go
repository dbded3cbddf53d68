// Package library names the packages that opvet models instead of following their code.
package library

import (
	"slices"
	"strings"
)

// The import paths of the modelled packages.
const (
	Flag        = "flag"
	Pflag       = "github.com/spf13/pflag"
	Cobra       = "github.com/spf13/cobra"
	CobraDoc    = Cobra + "/doc"
	Viper       = "github.com/spf13/viper"
	UrfaveV2    = "github.com/urfave/cli/v2"
	UrfaveV3    = "github.com/urfave/cli/v3"
	Kong        = "github.com/alecthomas/kong"
	GoSDK       = "github.com/modelcontextprotocol/go-sdk/mcp"
	MCPGo       = "github.com/mark3labs/mcp-go/mcp"
	MCPGoServer = "github.com/mark3labs/mcp-go/server"
	JSONSchema  = "github.com/google/jsonschema-go/jsonschema"
	Invopop     = "github.com/invopop/jsonschema"
	Op          = "github.com/opvet/opvet/op"
	OpMCP       = Op + "/opmcp"
	OpCobra     = Op + "/opcobra"
)

// Declares reports whether a package declares commands, flags, tools or schemas.
// Code that uses such a package is followed, whatever its size.
func Declares(path string) bool {
	switch path {
	case Flag, Pflag, Cobra, UrfaveV2, UrfaveV3, Kong, GoSDK, MCPGo, MCPGoServer, JSONSchema, Invopop, Op, OpMCP, OpCobra:
		return true
	}
	return false
}

// Serves reports whether a package serves MCP tools.
func Serves(path string) bool { return path == GoSDK || path == MCPGo }

// Modelled reports whether an adapter stands in for a package's code.
func Modelled(path string) bool { return Declares(path) || path == Viper }

// Beside reports whether a package belongs to the module of a modelled library, as its client, its doc generator
// or an older major version does. Such code is not followed.
func Beside(path string) bool {
	if path == "github.com/urfave/cli" || path == "github.com/urfave/cli/altsrc" {
		return true
	}
	for _, module := range []string{Cobra, "github.com/modelcontextprotocol/go-sdk", "github.com/mark3labs/mcp-go"} {
		if strings.HasPrefix(path, module+"/") {
			return true
		}
	}
	return false
}

var lookers = strings.Fields(`Name Parent HasParent Root Commands HasSubCommands HasAvailableSubCommands VisitParents CommandPath UseLine
	Runnable IsAvailableCommand IsAdditionalHelpTopicCommand Groups Context OutOrStdout OutOrStderr ErrOrStderr Print Printf Println
	Flags PersistentFlags LocalFlags InheritedFlags NonInheritedFlags HasFlags HasAvailableFlags InitDefaultHelpFlag InitDefaultHelpCmd
	Visit VisitAll FlagUsages FlagUsagesWrapped PrintDefaults SetOutput UnquoteUsage Type String`)

// toolFields are the fields of go-sdk that describe a tool. Those that lead to a call's arguments are not among them.
var toolFields = strings.Fields("Name Title Description InputSchema OutputSchema Meta Annotations ReadOnlyHint IdempotentHint DestructiveHint OpenWorldHint")

// Looks reports whether a function or field of a library only shows what has been declared,
// without declaring, marking or reading a flag by its name. Code that writes help or a manual needs no more.
func Looks(path, name string, isField, onInterface bool) bool {
	switch path {
	case Cobra, Pflag, Flag:
		return isField || slices.Contains(lookers, name) && (name != "String" || onInterface)
	case GoSDK:
		return isField && slices.Contains(toolFields, name)
	}
	return isField && path == JSONSchema
}

// Standard reports whether an import path has the form of the standard library's.
func Standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

// Computes reports whether a package only computes on its arguments: it is part of the standard
// library, reads nothing from outside and keeps nothing that it is given.
func Computes(path string) bool {
	switch path {
	case "bytes", "cmp", "encoding/json", "errors", "fmt", "log", "log/slog", "maps", "math", "path", "path/filepath",
		"reflect", "regexp", "slices", "sort", "strconv", "strings", "sync", "unicode", "unicode/utf8":
		return true
	}
	return false
}
