package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// listUses gives each package-level variable that a flag may set, and that no other package can see, the list of its uses.
// See ir.Node.Uses. hidden holds the identifiers in the files of other builds.
func (p *pkg) listUses(hidden []string) {
	u := useFinder{pkg: p, uses: map[string][]use{}, callers: map[string][]string{}, hooks: map[string]bool{}}
	declares := func(it *item) bool { return it.has(ir.Declares) }
	for _, it := range p.order {
		if it.kind == ir.VarDecl && (declares(it) || slices.ContainsFunc(it.mutators, declares)) && p.allUsersLowered(it) && !slices.Contains(hidden, it.obj.Name()) {
			u.uses[it.sym] = nil
		}
	}
	if len(u.uses) == 0 {
		return
	}
	for _, d := range p.unit.Decls {
		if d.Kind == ir.FuncDecl || d.Kind == ir.VarDecl {
			u.decl = d
			u.walk(d.Code(), d.Sym)
		}
	}
	for _, d := range p.unit.Decls {
		if uses, ok := u.uses[d.Sym]; ok {
			d.Code().SetUses(u.nodes(uses, hidden))
		}
	}
}

// allUsersLowered reports whether the package's lowered code holds every reference to it.
func (p *pkg) allUsersLowered(it *item) bool {
	return it.obj != nil && !p.offered(it) && !slices.ContainsFunc(it.users, func(user *item) bool { return !user.queued })
}

// A use is a read of a variable's field, or of all of it, or an assignment to either.
type use struct {
	path    string
	assigns bool
	within  string // the hook, or else the declaration
}

type useFinder struct {
	*pkg
	decl    *ir.Decl
	uses    map[string][]use    // by variable
	callers map[string][]string // by function, what calls it; "" for any code
	hooks   map[string]bool
}

// variableOf returns the variable that n is, or is a field of, if its uses are wanted.
func (u *useFinder) variableOf(n *ir.Node) (sym, path string) {
	for ; n != nil && (n.Op == ir.Field || n.Op == ir.Deref); n = n.Kids[0] {
		path = n.S + " " + path
	}
	if n != nil && n.Op == ir.Global {
		if _, wanted := u.uses[n.S]; wanted {
			return n.S, strings.Join(strings.Fields(path), " ")
		}
	}
	return "", ""
}

func (u *useFinder) walk(n *ir.Node, within string) {
	if n == nil {
		return
	}
	if sym, path := u.variableOf(n); sym != "" {
		u.uses[sym] = append(u.uses[sym], use{path, false, within})
		return
	}
	kids := n.Kids
	switch {
	case n.Op == ir.Assign:
		for _, target := range kids[:n.N] {
			if sym, path := u.variableOf(target); sym != "" {
				u.uses[sym] = append(u.uses[sym], use{path, true, within})
			} else {
				u.walk(target, within)
			}
		}
		kids = kids[n.N:]
	case n.Op == ir.FuncRef:
		u.callers[n.S] = append(u.callers[n.S], "")
	case n.Op == ir.Call && kids[0].Op == ir.FuncRef:
		callee := kids[0]
		u.callers[callee.S] = append(u.callers[callee.S], within)
		if kids = kids[1:]; library.BindsVariable(ir.SplitSymbol(callee.S)) { // neither the variable nor its default is a read
			kids = slices.DeleteFunc(slices.Clone(kids), u.isVariable)
		}
		kids = slices.Concat(callee.Kids, kids)
	case n.Op == ir.StructLit && library.Declares(n.T.PkgPath()):
		for _, entry := range kids {
			u.entry(n.T.ShortName(), entry, within)
		}
		return
	}
	for _, kid := range kids {
		u.walk(kid, within)
	}
}

// isVariable reports whether n is a variable whose uses are wanted, a field of one, or the address of either, perhaps in an interface.
func (u *useFinder) isVariable(n *ir.Node) bool {
	if n.Op == ir.Box {
		n = n.Kids[0]
	}
	if n.Op == ir.Addr {
		n = n.Kids[0]
	}
	sym, _ := u.variableOf(n)
	return sym != ""
}

// entry walks a field of a literal of one of the libraries' types.
func (u *useFinder) entry(typeName string, entry *ir.Node, within string) {
	switch value, isHook := entry.Kids[0], library.Hook(typeName, entry.S); {
	case isHook && value.Op == ir.Func:
		name := ir.HookName(u.decl, value)
		u.hooks[name] = true
		u.walk(value, name)
	case isHook && value.Op == ir.FuncRef && len(value.Kids) == 0:
		u.hooks[value.S] = true
	case entry.S != "Destination" || !u.isVariable(value):
		u.walk(value, within)
	}
}

// addHooks adds to found the hooks under which some code runs. It reports false if it may run at other times too.
func (u *useFinder) addHooks(code string, found, seen map[string]bool, hidden []string) bool {
	if seen[code] {
		return true
	}
	if seen[code] = true; u.hooks[code] {
		found[code] = true
	}
	it := u.bySym[code]
	if it == nil {
		return u.hooks[code]
	}
	if it.fn == nil || it.fn.Recv != nil || !u.allUsersLowered(it) || slices.Contains(hidden, it.obj.Name()) || !u.hooks[code] && len(u.callers[code]) == 0 {
		return false
	}
	return !slices.ContainsFunc(u.callers[code], func(caller string) bool { return !u.addHooks(caller, found, seen, hidden) })
}

// nodes returns one node for each path that is read, and for each that is assigned.
func (u *useFinder) nodes(uses []use, hidden []string) (nodes []*ir.Node) {
	for len(uses) > 0 {
		first, hooks, seen, confined := uses[0], map[string]bool{}, map[string]bool{}, true
		uses = slices.DeleteFunc(uses, func(other use) bool {
			same := other.path == first.path && other.assigns == first.assigns
			confined = confined && (!same || u.addHooks(other.within, hooks, seen, hidden))
			return same
		})
		n := &ir.Node{Op: ir.Entry, S: first.path, Flags: when(first.assigns, ir.Define)}
		for _, hook := range slices.Sorted(maps.Keys(hooks)) {
			if confined {
				n.Kids = append(n.Kids, &ir.Node{Op: ir.Entry, S: hook})
			}
		}
		nodes = append(nodes, n)
	}
	return nodes
}
