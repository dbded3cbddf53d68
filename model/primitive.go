package model

// Kind tells apart what an MCP server offers.
type Kind uint8

// The kinds.
const (
	ToolKind Kind = iota
	PromptKind
	ResourceKind
	TemplateKind
)

// String returns the word for a kind in a message.
func (k Kind) String() string {
	return [...]string{"tool", "prompt", "resource", "resource template"}[k]
}

// Primitive is a prompt, a resource or a resource template: what an MCP server offers besides tools.
// It is described as it was registered, or else as it was last seen.
type Primitive struct {
	Kind    Kind
	Library string
	// ID is what a client asks for: the name of a prompt, and otherwise the URI or the URI template.
	ID                                 Name
	Name, Title, Description, MIMEType Name
	Place                              // of its declaration
	*Claim
	// Reached is set when main, or initialisation, declares it. Registered is set when it was seen to reach a server.
	Reached, Registered bool

	// Arguments are those of a prompt. MoreArguments is set when there may be others.
	Arguments     []PromptArgument
	MoreArguments bool
	// Handler has what a prompt's handler reads, in the form that tools have it. It is nil if no handler was seen.
	Handler *Tool
}

// PromptArgument is one argument of a prompt.
type PromptArgument struct {
	Name, Description Name
	Required          Truth
	// Conditional is set when the prompt has it on some paths only.
	Conditional bool
}
