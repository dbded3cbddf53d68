package ir

import (
	"iter"
	"strings"
)

// The code of a package-level variable that a flag may set lists what its package does with it.
// Each use is an Entry whose S is a path of fields, with the flag Define if it only assigns. Its Kids
// name the hooks, by HookName, under which alone it can happen. Without Kids it can happen at any time.

const usesKid = 4

// Uses returns the uses of the variable whose code n is, and whether they are listed.
func (n *Node) Uses() (uses []*Node, listed bool) {
	if len(n.Kids) <= usesKid {
		return nil, false
	}
	return n.Kids[usesKid].Kids, true
}

// SetUses lists the uses of the variable whose code n is.
func (n *Node) SetUses(uses []*Node) { n.Kids = append(n.Kids[:usesKid], &Node{Op: Block, Kids: uses}) }

// Path yields the fields that lead to what a use is about.
func (n *Node) Path() iter.Seq[string] { return strings.FieldsSeq(n.S) }

// HookName names the function literal code within d, in a way that stays the same when d moves.
// The name of a declared function is its symbol.
func HookName(d *Decl, code *Node) string { return d.Sym + "+" + itoa(code.Pos.Line-d.Pos.Line) }
