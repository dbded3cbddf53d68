package model

import "github.com/opvet/opvet/internal/engine/logic"

// ToolResult is a successful result that a handler gives.
type ToolResult struct {
	Place
	// Structured is its structured content, or nil if it has none.
	Structured *JSON
	// Proven is clear when it is on a path that may be impossible.
	Proven bool
}

// Fallback is the value that a getter gives for an argument that is absent.
type Fallback struct {
	Value *JSON
	Place
}

// Stdio is a call that serves MCP on standard input and output.
type Stdio struct {
	Place
	logic.Moment
	// Redirected is set when the program has pointed os.Stdout elsewhere by then.
	Redirected bool
}

// StdoutWrite is a call that writes to standard output.
type StdoutWrite struct {
	// Place is where standard output is chosen: at the call itself, or where its logger is set up.
	Place
	Call Loc
	logic.Moment
	// Handler is the tool or prompt whose handler writes, or nil.
	Handler *Tool
}
