package check

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/model"
)

// Rename returns the fix that respells name as the declared name to, which belongs to the command or
// tool written at owner. It returns nil unless the edit can change nothing but this one use of the name.
// The caller must be sure that to is what was meant.
func (p *Pass) Rename(name, to model.Name, owner model.Place) *finding.Fix {
	if !to.Given() || !p.Exclusive(name, to, owner) || repeated(name) {
		return nil
	}
	return &finding.Fix{
		Message: fmt.Sprintf("use %q", to.Text),
		Edits:   []finding.Edit{{Position: name.At.Position(), Old: strconv.Quote(name.Text), New: strconv.Quote(to.Text)}},
	}
}

// Exclusive reports whether name is a literal with no other use than to look up something of owner's,
// which declares it as declared. The literal must be handed straight to the library, and no other
// command or tool may run the code that holds it.
func (p *Pass) Exclusive(name, declared model.Name, owner model.Place) bool {
	if !name.Literal || !p.editable(name.At) || !declared.At.Valid() || declared.At.Decl.Pkg != name.At.Decl.Pkg || !directOperand(name) {
		return false
	}
	holder := name.At.Decl
	for trace := name.Trace; holder != owner.At.Decl && holder != declared.At.Decl; trace = trace.Parent {
		if holder == nil || holder.Kind != ir.FuncDecl || holder.Has(ir.Shared) || holder.Has(ir.Exported) {
			return false
		}
		if trace == nil {
			break // the library itself calls it
		}
		if trace.Callee == holder.Sym {
			holder = trace.At.Decl
		}
	}
	return true
}

// directOperand reports whether the literal of name is an argument of a library's function, the key of
// a lookup, or a field of a library's struct.
func directOperand(name model.Name) bool {
	isName := func(n *ir.Node) bool { return n != nil && n.Op == ir.String && n.Pos == name.At.Pos }
	holdsName := func(n *ir.Node) bool {
		return isName(n) || n != nil && (n.Op == ir.SliceLit || n.Op == ir.Entry) && slices.ContainsFunc(n.Kids, isName)
	}
	direct := false
	name.At.Decl.Code().Walk(func(n *ir.Node) {
		switch n.Op {
		case ir.Call:
			called := name.Trace != nil && name.Trace.Library && name.Site() == ir.Loc{Decl: name.At.Decl, Pos: n.Pos}
			direct = direct || called && slices.ContainsFunc(n.Kids[1:], holdsName)
		case ir.Lookup:
			direct = direct || isName(n.Kids[1])
		case ir.StructLit:
			direct = direct || library.Declares(n.T.PkgPath()) && slices.ContainsFunc(n.Kids, holdsName)
		}
	})
	return direct
}

// repeated reports whether the declaration that holds name has the same text a second time.
// Two literals that agree now may have to agree after a fix.
func repeated(name model.Name) bool {
	copies := 0
	name.At.Decl.Code().Walk(func(n *ir.Node) {
		if n.Op == ir.String && n.S == name.Text {
			copies++
		}
	})
	return copies > 1
}
