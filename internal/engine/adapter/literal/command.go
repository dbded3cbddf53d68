// Package literal is what the adapters share whose programs declare commands as struct literals: urfave/cli and ff.
//
// Such a library is handed plain data, so the tree is read off the fields when it is run.
// A command that sits in several places becomes one command of the model for each.
package literal

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Commands follows the commands of one library in one evaluation.
type Commands struct {
	*adapter.Env
	// Path is the package whose struct Command it follows.
	Path string
	// Below names the fields that may list subcommands, and Action the one that holds a command's code.
	Below  []string
	Action string
	// Grow adds root and all below it to a new tree.
	Grow func(t *Tree, root *Command)
	// Escaped, if set, is told of each command that other code may run.
	Escaped func(*Command)

	placed map[declaration]bool
}

// identity is the tag of a command. Copies of the struct share it.
type identity struct {
	lib *Commands
	model.Place
	claim model.Claim
	made  logic.Moment
	open  model.Openings // of the command and all below it

	latest   *eval.Struct
	held     bool  // some command lists it
	adopting bool  // a look at its children is due
	node     *Node // its last place in a tree, or the one that is running
}

// Command is a command as the program has it now.
type Command struct {
	*identity
	Value *eval.Struct
	ptr   *eval.Ptr // nil when it is not known
}

// Identify gives the new command s its identity.
func (l *Commands) Identify(s *eval.Struct) eval.Tag {
	id := &identity{lib: l, made: l.Now(), Place: model.Place{At: s.At, Trace: l.Trace}}
	id.Stored(s)
	if !l.Parsed { // a hook's command that never runs is data to it
		// Its turn comes after every parent has had a look at its children.
		l.Later(func() { l.Later(id.finish) })
	}
	return id
}

// NodeOf returns the place of the command that has tag, or nil.
func NodeOf(tag eval.Tag) *Node {
	if id, ok := tag.(*identity); ok {
		return id.node
	}
	return nil
}

// Stored implements eval.Observer.
func (id *identity) Stored(s *eval.Struct) {
	l := id.lib
	l.Now() // a loop that changes commands is not idle
	if id.latest = s; id.adopting {
		return
	}
	id.adopting = true
	l.Later(func() {
		id.adopting, l.Guard = false, logic.True
		(&Command{identity: id, Value: id.latest}).Children(func(child *Command) { child.held = true })
	})
}

// Read implements eval.Tag. A command whose parts the program takes for itself is in use.
func (id *identity) Read(field string) {
	if library.Hook("Command", field) {
		id.lib.TakeHook(id.lib.Field(id.latest, field, nil))
	}
	if field == "Metadata" || field == "Flags" { // either may lead to the variables of flags
		id.lib.TakeAll()
	}
	if field == id.lib.Action {
		id.claims(eval.Exposure{How: eval.Used})
	}
}

// Expose implements eval.Tag.
func (id *identity) Expose(s *eval.Struct, ref *eval.Ptr, how eval.Exposure) {
	l := id.lib
	if !how.Skipped {
		l.TakeAll()
		l.Counted()
	}
	if id.claims(how); how.How == eval.Used || l.Parsed {
		return
	}
	id.open.Add(l.Opening(how.How))
	if how.How == eval.Escaped && l.Escaped != nil {
		(&Command{id, s, ref}).Walk(l.Escaped)
	}
}

// Opens records that the program may have added to the command, or to one below it, and that nothing is amiss.
func (id *identity) Opens() { id.open.Add(id.lib.OpenedBy("")) }

func (id *identity) claims(how eval.Exposure) {
	if id.node != nil && id.node.Hook != nil {
		return // what its own hook does with it does not put it on a command line
	}
	if id.lib.Made(&id.claim, id.made, how); id.node != nil {
		adapter.Claim(&id.node.Claim, how)
	}
}

// finish adds a tree that the evaluation has not seen run.
func (id *identity) finish() {
	l := id.lib
	// A command from another package has had its turn there.
	own := id.At.Decl != nil && id.At.Decl.Pkg == l.Program.Pkg
	if !id.held && id.node == nil && (own || l.Program.Main) {
		l.Grow(new(Tree), &Command{identity: id, Value: id.latest})
	}
}

// Execute runs every command of c's tree, each as if it were the one that the user typed.
// A nested tree can read flags that are not its own.
func (c *Command) Execute(nested bool) {
	c.claim.Claimed, c.claim.Mounted = true, true
	if c.lib.Parsed && (c.node != nil || c.lib.placed[c.declaration()]) {
		return // a command that runs its own tree again, or a part of it
	}
	c.lib.Grow(&Tree{executed: !nested}, c)
}

// EachCommand calls f with each command that v may be or point to, and reports whether all of them are known.
func (l *Commands) EachCommand(v eval.Value, f func(*Command)) (known bool) {
	known = true
	l.Do(eval.Unbox(v), func(v eval.Value) {
		ptr, ok := v.(*eval.Ptr)
		if ok {
			v = l.Load(ptr)
		} else if v == (eval.Nil{}) {
			return
		}
		l.Do(v, func(v eval.Value) {
			s, ok := v.(*eval.Struct)
			if !ok || s.Rest != nil && s.Tag == nil {
				known = false
				return
			}
			if s.Tag == nil { // the zero value of a field
				typed := &eval.Struct{Type: adapter.StructType(l.Path, "Command"), Fields: s.Fields, At: s.At}
				if s.Type.Name != "" {
					typed.Type = s.Type
				}
				if typed.Tag = l.Identify(typed); ptr != nil {
					l.Retag(ptr, typed, typed.Tag)
				}
				s = typed
			}
			if id, ok := s.Tag.(*identity); ok {
				f(&Command{id, s, ptr})
			}
		})
	})
	return known
}

// declaration tells the evaluations of one literal from those of another, and those of a constructor by their names.
type declaration struct {
	at   ir.Loc
	name string
}

func (c *Command) declaration() declaration {
	return declaration{c.At, c.lib.Name(c.Field("Name")).Text}
}

// Pointer returns the command as the program sees it.
func (c *Command) Pointer() *eval.Ptr {
	if c.ptr == nil {
		c.ptr = c.lib.NewPtr(c.Value)
	}
	return c.ptr
}

// Field returns a field as it is now, since a hook may have changed it.
func (c *Command) Field(name string) eval.Value {
	if c.ptr != nil {
		return c.lib.Field(c.lib.Load(c.ptr), name, nil)
	}
	return c.lib.Field(c.Value, name, nil)
}

// Children calls f with each subcommand, and reports whether there may be others.
func (c *Command) Children(f func(*Command)) (open bool) {
	l, known := c.lib, true
	for _, field := range l.Below {
		open = l.Items(c.Field(field), func(v eval.Value) { known = l.EachCommand(v, f) && known }) || open
	}
	return open || !known
}

// Walk calls f once for c and each command below it.
func (c *Command) Walk(f func(*Command)) {
	seen := map[*identity]bool{}
	var visit func(*Command)
	visit = func(c *Command) {
		if !seen[c.identity] {
			seen[c.identity] = true
			f(c)
			c.Children(visit)
		}
	}
	visit(c)
}
