// Package ir is the compact, serialisable form of Go code that the evaluator runs.
// It names everything by string, so it means the same in every host.
package ir

// Pos is a line and a byte column in the file of the enclosing declaration.
type Pos struct{ Line, Col int32 }

// Op is the kind of a Node. The comments give each kind's operands.
type Op uint8

// Expressions.
const (
	Unknown   Op = iota // a value that is not modelled; Kids are evaluated and escape; N results if above 1
	String              // S
	Number              // S, as Go prints it
	Bool                // N
	Zero                // the zero value of T
	Local               // slot N
	Global              // symbol S
	FuncRef             // symbol S with type arguments T.Args; Kids[0], if any, is the bound receiver
	Invoke              // method S of the interface value Kids[0]
	Func                // N slots, signature T; see the accessors below
	Call                // Kids[0] applied to Kids[1:], variadic arguments packed; N results
	Field               // field S, of type T, of the struct Kids[0]
	Deref               // *Kids[0]
	Addr                // &Kids[0]
	Index               // Kids[0][Kids[1]] of a slice, array or string
	Lookup              // Kids[0][Kids[1]] of a map with elements of type T
	Reslice             // Kids[0][Kids[1]:Kids[2]]; a bound may be nil
	StructLit           // of type T; each of Kids is an Entry
	Entry               // field S with value Kids[0]
	SliceLit            // elements Kids
	MapLit              // keys and values alternate in Kids
	Box                 // Kids[0], of type T, as an interface value
	Assert              // Kids[0].(T)
	Convert             // T(Kids[0])
	Binary              // Kids[0] and Kids[1] under the go/token operator N
	Not                 // !Kids[0]
	Seq                 // runs the statement Kids[0], then gives Kids[1]
)

// Statements. An expression is a statement too.
const (
	Block  Op = iota + Seq + 1 // Kids in order
	Assign                     // Kids[:N] = Kids[N:]; a nil target discards
	If                         // condition, then, else (may be nil)
	Loop                       // variables it assigns, body, condition, post (the last two may be nil)
	Range                      // variables it assigns, body, operand, key, value (the last two may be nil)
	Jump                       // to label N: break, continue and goto
	Label                      // N
	Return                     // Kids
	Defer                      // the Call Kids[0]
	Go                         // Kids[0] on another goroutine
)

// Flags refine a Node or a Decl.
type Flags uint64

// Flags of nodes.
const (
	Define     Flags = 1 << iota // a Local that makes a new variable; a capture that the closure assigns
	CommaOK                      // a Lookup or Assert with two results
	Literal                      // a String written as the plain quoted literal of its value
	Raw                          // a String written as a raw literal
	OfError                      // a Binary that compares an error which the program expects to be nil
	Counted                      // a Range over an integer; a Binary that compares integers
	Yields                       // a Range over a function
	Discarded                    // a Call whose results are dropped
	Check                        // an If whose first arm gives up, with an error or by exiting
	Exits                        // a Call or a function that never returns; a Block that gives up
	Reassigned                   // a Field that its package assigns, or a Local that a closure does

	// The rest say what code does with the libraries that opvet models, itself or through what it refers to.

	Surface  // it mentions one that has commands, flags or tools, where other code only works with schemas
	Serves   // it mentions one that has tools
	Own      // it mentions them in its own module, and not only in a dependency or in a Standalone function
	Public   // it matters in any module: it mentions an MCP library, runs a command line, or adds a process-wide flag
	Hosts    // it may have a server or a command line at hand that it is not given, where other code only describes tools
	Declares // it may add to the surface, or change it
	Ambient  // it uses their values in package-level variables, or the command line
	Uses     // it calls them or handles their values
	Touches  // it Uses them, or makes values whose methods do
)

// Usage holds the flags that say what code does with libraries.
const Usage = Surface | Serves | Own | Public | Hosts | Declares | Ambient | Uses | Touches

// Node is an expression or a statement.
type Node struct {
	Op    Op
	N     int32
	Flags Flags
	Pos   Pos
	S     string
	T     *Type
	Kids  []*Node
}

// Has reports whether the node has flag f.
func (n *Node) Has(f Flags) bool { return n.Flags&f != 0 }

// Params are a Func's receiver and parameters, as Locals.
func (n *Node) Params() []*Node { return n.Kids[0].Kids }

// Results are a Func's named results, as Locals with types.
func (n *Node) Results() []*Node { return n.Kids[1].Kids }

// Captures are the variables that a Func shares with the function around it:
// each is a Local of the inner function whose only kid is the Local of the outer one.
func (n *Node) Captures() []*Node { return n.Kids[2].Kids }

// Body is a Func's code.
func (n *Node) Body() *Node { return n.Kids[3] }

// Walk calls visit for n and all nodes below it.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
}
