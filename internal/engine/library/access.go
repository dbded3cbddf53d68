package library

import (
	"slices"
	"strings"
)

// Access is how much a piece of code may do with a library. It decides how closely the code is followed.
type Access uint8

// The degrees of access, from the weakest.
const (
	// Inspects shows what has been declared, as code that writes help or a manual does.
	Inspects Access = iota
	// Reads takes flags or arguments by their names, or makes results.
	Reads
	// Defines adds to the surface, or changes it.
	Defines
)

var (
	inspectors = strings.Fields(`Name Parent HasParent Root Commands HasSubCommands HasAvailableSubCommands VisitParents CommandPath UseLine
		Runnable IsAvailableCommand IsAdditionalHelpTopicCommand Groups Context OutOrStdout OutOrStderr ErrOrStderr Print Printf Println
		Flags PersistentFlags LocalFlags InheritedFlags NonInheritedFlags HasFlags HasAvailableFlags InitDefaultHelpFlag InitDefaultHelpCmd
		Visit VisitAll FlagUsages FlagUsagesWrapped PrintDefaults SetOutput UnquoteUsage Type`)
	flagReaders = strings.Fields(`Lookup ShorthandLookup Changed Set Arg Args NArg NFlag Parsed ArgsLenAtDash Output Flag Help Usage UsageString
		CalledAs InOrStdin PrintErr PrintErrf PrintErrln SetContext SetIn SetOut SetErr CheckErr`)
	// toolFields are the fields of go-sdk that describe a tool. Those that lead to a call's arguments are not among them.
	toolFields = strings.Fields("Name Title Description InputSchema OutputSchema Meta Annotations ReadOnlyHint IdempotentHint DestructiveHint OpenWorldHint")
)

// OfFunc returns the access that a library's function or method gives. abstract is set for a method
// of an interface, and declares when the receiver or the signature has a Declaration in it.
func OfFunc(path, name string, abstract, declares bool) Access {
	switch path {
	case Cobra, Pflag, Flag:
		switch {
		case slices.Contains(inspectors, name), abstract && name == "String":
			return Inspects
		case abstract, slices.Contains(flagReaders, name), strings.HasPrefix(name, "Get"):
			return Reads
		}
	case UrfaveV1, UrfaveV2, UrfaveV3:
		if !strings.HasPrefix(name, "Run") && !strings.HasPrefix(name, "New") {
			return Reads // programs declare with plain data here
		}
	case Kingpin:
		if !declares || name == "FullCommand" || name == "Errorf" || strings.HasPrefix(name, "Fatal") {
			return Reads
		}
	case HashiCorp, GoSDK, MCPGo, MCPGoServer, MCPGolang:
		if !declares {
			return Reads
		}
	}
	return Defines
}

// OfVar returns the access that reading a library's variable or field gives.
func OfVar(path, name string, isField bool) Access {
	if isField && (path == Cobra || path == Pflag || path == Flag || path == JSONSchema || path == GoSDK && slices.Contains(toolFields, name)) {
		return Inspects
	}
	return Reads
}

// RunTimeField reports whether a field of a library's declaration only steers the run that is under way.
func RunTimeField(path, name string) bool {
	return path == Cobra && (name == "SilenceUsage" || name == "SilenceErrors")
}

// Declaration reports whether a library's type describes a part of the surface, or is a container or an option
// of one. The other types are those of requests, results and the like.
func Declaration(path, name string) bool {
	switch path {
	case GoSDK, MCPGo, MCPGoServer:
		return slices.Contains(mcpDeclarations, name)
	case Cobra:
		return name == "Command" || name == "Group"
	case MCPGolang:
		return name == "Server"
	case HashiCorp:
		return name == "CLI" || name == "CommandFactory"
	case Kingpin:
		return name != "ParseContext" && name != "Action" && !strings.HasSuffix(name, "Model")
	case UrfaveV1, UrfaveV2:
		return name != "Context" && name != "Args" && name != "ExitCoder" && name != "ExitError"
	}
	return Declares(path)
}

// Incidental reports whether a name of a modelled package, or the methods of a type of that name, are no part
// of its model. hashicorp/cli also has a user interface, which its programs hand to nearly all their code.
func Incidental(path, name string) bool {
	return path == HashiCorp && name != "CLI" && name != "NewCLI" && name != "Command" && name != "CommandFactory"
}

var mcpDeclarations = strings.Fields(`Server MCPServer Tool ServerTool ServerTaskTool ToolOption PropertyOption ToolInputSchema ToolOutputSchema
	ToolArgumentsSchema ToolAnnotation ToolAnnotations Prompt ServerPrompt PromptOption PromptArgument ArgumentOption
	Resource ServerResource ResourceOption ResourceTemplate ServerResourceTemplate ResourceTemplateOption`)

// Ambient reports whether a library's package-level functions and variables act on a process-wide flag set.
func Ambient(path string) bool { return path == Flag || path == Pflag || path == Kingpin }

// Public reports whether a library's function, or its variable, bears on the whole program wherever it is used:
// it runs a command line, or may add a process-wide flag.
func Public(path, name string, isFunc, topLevel bool) bool {
	switch {
	case Serves(path):
		return true
	case topLevel && Ambient(path) && (name == "CommandLine" || isFunc && !strings.HasPrefix(name, "New") && OfFunc(path, name, false, true) == Defines):
		return true
	}
	runs := strings.HasPrefix(name, "Execute") || strings.HasPrefix(name, "Run") || strings.HasPrefix(name, "Parse")
	return isFunc && runs && path != Flag && path != Pflag
}
