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
	UrfaveV1    = "github.com/urfave/cli"
	UrfaveV2    = "github.com/urfave/cli/v2"
	UrfaveV3    = "github.com/urfave/cli/v3"
	Kong        = "github.com/alecthomas/kong"
	Kingpin     = "github.com/alecthomas/kingpin/v2"
	GoFlags     = "github.com/jessevdk/go-flags"
	FFV3        = "github.com/peterbourgon/ff/v3"
	FFCLI       = FFV3 + "/ffcli"
	FFV4        = "github.com/peterbourgon/ff/v4"
	FFVal       = FFV4 + "/ffval"
	HashiCorp   = "github.com/hashicorp/cli"
	MCPGolang   = "github.com/metoro-io/mcp-golang"
	GoSDK       = "github.com/modelcontextprotocol/go-sdk/mcp"
	MCPGo       = "github.com/mark3labs/mcp-go/mcp"
	MCPGoServer = "github.com/mark3labs/mcp-go/server"
	JSONSchema  = "github.com/google/jsonschema-go/jsonschema"
	Invopop     = "github.com/invopop/jsonschema"
	Op          = "github.com/opvet/opvet/op"
	OpMCP       = Op + "/opmcp"
	OpCobra     = Op + "/opcobra"
)

// Carapace holds the import paths that a library of completions for cobra has had.
var Carapace = []string{"github.com/carapace-sh/carapace", "github.com/rsteube/carapace"}

// Declares reports whether a package declares commands, flags, tools or schemas.
// Code that uses such a package is followed, whatever its size.
func Declares(path string) bool {
	switch path {
	case Flag, Pflag, Cobra, UrfaveV1, UrfaveV2, UrfaveV3, Kong, Kingpin, GoFlags, FFV3, FFCLI, FFV4, HashiCorp,
		GoSDK, MCPGo, MCPGoServer, MCPGolang, JSONSchema, Invopop, Op, OpMCP, OpCobra:
		return true
	}
	return false
}

// Serves reports whether a package declares tools or their schemas.
func Serves(path string) bool {
	switch path {
	case GoSDK, MCPGo, MCPGoServer, MCPGolang, JSONSchema, Invopop, Op, OpMCP:
		return true
	}
	return false
}

// Schemas reports whether a package has only schemas, which programs without tools use too.
func Schemas(path string) bool { return path == JSONSchema || path == Invopop }

// Server reports whether a type is an MCP server.
func Server(path, name string) bool { return Serves(path) && (name == "Server" || name == "MCPServer") }

// Modelled reports whether an adapter stands in for a package's code.
func Modelled(path string) bool { return Declares(path) || path == Viper }

// Beside reports whether a package only accompanies a modelled library, as its client, its doc generator
// or a library of completions does. Such code is not followed.
func Beside(path string) bool {
	if path == UrfaveV1+"/altsrc" || slices.Contains(Carapace, path) {
		return true
	}
	for _, module := range []string{Cobra, "github.com/modelcontextprotocol/go-sdk", "github.com/mark3labs/mcp-go", MCPGolang} {
		if strings.HasPrefix(path, module+"/") {
			return true
		}
	}
	return false
}
