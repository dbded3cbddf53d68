package library

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// BindsVariable reports whether a function makes flags set the variable that it is given, or its fields, and reads neither.
func BindsVariable(path, name string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	switch path {
	case Flag, Pflag, Kingpin, FFV4:
		word, ok := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "P"), "Default"), "Var")
		return ok && word != "" || path == FFV4 && (name == "AddStruct" || name == "NewFlagSetFrom")
	case GoFlags:
		return slices.Contains([]string{"Parse", "ParseArgs", "NewParser", "AddCommand", "AddGroup"}, name)
	case Kong:
		return name == "Parse" || name == "New" || name == "Must"
	}
	return false
}

// HasCommands reports whether a library has a tree of commands.
func HasCommands(path string) bool {
	return Declares(path) && !Serves(path) && path != Flag && path != Pflag && path != FFV3
}

var hooks = strings.Fields(`Run RunE PreRun PreRunE PostRun PostRunE
	PersistentPreRun PersistentPreRunE PersistentPostRun PersistentPostRunE Action Before After Exec`)

// Hook reports whether a field of a library's type holds a function that the library calls only when its command, or one below it, runs.
func Hook(typeName, field string) bool {
	return (typeName == "Command" || typeName == "App") && slices.Contains(hooks, field)
}

// HandlesRequests reports whether a function of the type sig, which may be nil, is handed a request to an MCP server.
func HandlesRequests(sig *ir.Type) bool {
	return sig != nil && slices.ContainsFunc(sig.Args, func(t *ir.Type) bool {
		path := t.Base().PkgPath()
		return (path == GoSDK || path == MCPGo) && strings.HasSuffix(t.Base().ShortName(), "Request")
	})
}

// Stdout is the symbol of the variable that holds standard output.
const Stdout = "os.Stdout"

// Writer returns the index of the argument that a function of the standard library writes to, counting
// a receiver. It is -1 for a function that writes to standard output. ok is clear for any other function.
func Writer(path, name string) (index int, ok bool) {
	switch path + "." + name {
	case "fmt.Print", "fmt.Printf", "fmt.Println":
		return -1, true
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString", "io.Copy", "os.File.Write", "os.File.WriteString":
		return 0, true
	}
	return 0, false
}

// KeyAccess is how many of its keys a function of viper reads.
type KeyAccess uint8

// The degrees of that.
const (
	NoKey  KeyAccess = iota
	OneKey           // its first argument, with the keys below that
	AnyKey
)

// OfViper returns what a function or method of viper reads. One that gives an instance may hand it to any code.
func OfViper(name string) KeyAccess {
	switch {
	case name == "GetViper":
		return AnyKey
	case strings.HasPrefix(name, "Get"), name == "IsSet", name == "InConfig", name == "Sub", name == "UnmarshalKey":
		return OneKey
	case slices.ContainsFunc(viperSetUp, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return NoKey
	}
	return AnyKey
}

var viperSetUp = strings.Fields("Bind MustBind Set Add Read Merge Watch Allow Automatic ConfigFileUsed OnConfigChange")
