package urfave

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
)

// This file tells what a command's Action does with the words that its flags leave.

// arguments models Args and NArg. Only those of the Action that is running are followed. Any other hook
// that asks for arguments may be checking them, for its own command or for one below it.
func (l *Library) arguments(c *eval.Call, method string) eval.Value {
	n := l.nodeOf(c.Args[0])
	if n == nil || n != l.acting || l.Running() != n.Intake {
		if l.Counted(); l.hooked != nil && l.hooked != l.acting {
			l.hooked.checks = true
		}
		return c.Free()
	}
	switch {
	case method == "NArg":
		return n.args.Length
	case l.v1:
		return n.args.Value
	}
	return &eval.Box{Type: ir.PointerTo(adapter.StructType(l.Path, "Args")), Value: n.args.Value}
}

// argumentsMethod models a method of Args.
func (l *Library) argumentsMethod(c *eval.Call, method string) eval.Value {
	if n := l.acting; n != nil && c.Args[0] == n.args.Value {
		switch method {
		case "Slice":
			return n.args.Value
		case "Len":
			return n.args.Length
		case "Present":
			return eval.Bool(l.Equal(n.args.Length, eval.Int(0)).Not())
		}
	}
	l.Counted()
	return c.Free()
}

// unchecked reports whether the command's Action gets whatever words the user types.
func (n *node) unchecked() bool {
	for above := n; above != nil; above = above.parent {
		if above.checks || above.Intake == nil || above.Intake.All || !n.lib.KnownHooks(above.Source.Field("Before")) {
			return false
		}
	}
	return n.validator() == eval.Nil{}
}
