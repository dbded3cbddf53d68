package urfave

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// identity is the tag of a Command or an App. Copies of the struct share it.
type identity struct {
	lib *Library
	model.Place
	claim model.Claim
	made  logic.Moment
	open  model.Openings // of the command and all below it

	latest   *eval.Struct
	held     bool  // some command lists it
	adopting bool  // a look at its children is due
	node     *node // its last place in a tree, or the one that is running
}

// command is a Command or an App as the program has it now.
type command struct {
	*identity
	value *eval.Struct
	ptr   *eval.Ptr // nil when it is not known
}

// Tag implements eval.Tagger.
func (l *Library) Tag(s *eval.Struct) eval.Tag {
	if name := s.Type.ShortName(); name != "Command" && name != "App" {
		return nil
	}
	id := &identity{lib: l, made: l.Now(), Place: model.Place{At: s.At, Trace: l.Trace}}
	id.Stored(s)
	if !l.Parsed { // a hook's command that never runs is data to it
		// Its turn comes after every parent has had a look at its children.
		l.Later(func() { l.Later(id.finish) })
	}
	return id
}

// Stored implements eval.Observer.
func (id *identity) Stored(s *eval.Struct) {
	l := id.lib
	if id.latest = s; id.adopting {
		return
	}
	id.adopting = true
	l.Later(func() {
		id.adopting, l.Guard = false, logic.True
		(&command{identity: id, value: id.latest}).children(func(child *command) { child.held = true })
	})
}

// Read implements eval.Tag. A command whose parts the program takes for itself is in use.
func (id *identity) Read(field string) {
	if field == "Action" {
		id.claims(eval.Exposure{How: eval.Used})
	}
}

// Expose implements eval.Tag.
func (id *identity) Expose(s *eval.Struct, ref *eval.Ptr, how eval.Exposure) {
	l := id.lib
	if id.claims(how); how.How == eval.Used || l.Parsed {
		return
	}
	id.open.Add(l.Opening(how.How))
	if how.How == eval.Escaped { // the other code may run it
		(&command{id, s, ref}).walk(func(c *command) { c.flags(func(f *flag) { f.bind() }) })
	}
}

func (id *identity) claims(how eval.Exposure) {
	if id.node != nil && id.node.hook != nil {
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
	if id.held || id.node != nil || !own && !l.Program.Main {
		return
	}
	t := tree{lib: l}
	t.place(&command{identity: id, value: id.latest}, nil)
	t.run()
}

// execute runs every command of c's tree, each as if it were the one that the user typed.
// A nested tree can read flags that are not its own.
func (c *command) execute(nested bool) {
	c.claim.Claimed, c.claim.Mounted = true, true
	if c.lib.Parsed && (c.node != nil || c.lib.placed[c.declaration()]) {
		return // a command that runs its own tree again, or a part of it
	}
	t := tree{lib: c.lib, executed: !nested}
	t.place(c, nil)
	t.run()
}

// commands calls f with each command that the pointer v may point to, and reports whether all of them are known.
func (l *Library) commands(v eval.Value, f func(*command)) (known bool) {
	known = true
	l.Do(eval.Unbox(v), func(v eval.Value) {
		ptr, ok := v.(*eval.Ptr)
		if !ok {
			known = known && v == eval.Nil{}
			return
		}
		l.Do(l.Load(ptr), func(v eval.Value) {
			s, ok := v.(*eval.Struct)
			if !ok || s.Rest != nil && s.Tag == nil {
				known = false
				return
			}
			if s.Tag == nil { // the zero value of a field
				typed := &eval.Struct{Type: adapter.StructType(l.path, "Command"), Fields: s.Fields, At: s.At}
				if s.Type.Name != "" {
					typed.Type = s.Type
				}
				typed.Tag = l.Tag(typed)
				l.Retag(ptr, typed, typed.Tag)
				s = typed
			}
			if id, ok := s.Tag.(*identity); ok {
				f(&command{id, s, ptr})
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

func (c *command) declaration() declaration {
	return declaration{c.At, c.lib.Name(c.field("Name")).Text}
}

func (c *command) pointer() *eval.Ptr {
	if c.ptr == nil {
		c.ptr = c.lib.NewPtr(c.value)
	}
	return c.ptr
}

// field returns a field as it is now, since a hook may have changed it.
func (c *command) field(name string) eval.Value {
	if c.ptr != nil {
		return c.lib.Field(c.lib.Load(c.ptr), name, nil)
	}
	return c.lib.Field(c.value, name, nil)
}

// off reports whether a bool field is known to be false.
func (l *Library) off(v eval.Value) bool {
	return l.On(v) == model.No
}

// children calls f with each subcommand, and reports whether there may be others.
func (c *command) children(f func(*command)) (open bool) {
	l, known := c.lib, true
	for _, field := range [...]string{"Commands", "Subcommands"} { // a struct has one of the two
		open = l.Items(c.field(field), func(v eval.Value) { known = l.commands(v, f) && known }) || open
	}
	return open || !known
}

// walk calls f once for c and each command below it.
func (c *command) walk(f func(*command)) {
	seen := map[*identity]bool{}
	var visit func(*command)
	visit = func(c *command) {
		if !seen[c.identity] {
			seen[c.identity] = true
			f(c)
			c.children(visit)
		}
	}
	visit(c)
}

// flags calls f with each of the command's flags, and reports whether there may be others.
func (c *command) flags(f func(*flag)) (open bool) {
	l := c.lib
	each := func(list eval.Value, f func(eval.Value)) {
		if l.Items(list, f) {
			open = true
		}
	}
	one := func(v eval.Value) {
		if !l.flagsOf(v, f) {
			open = true
		}
	}
	each(c.field("Flags"), one)
	each(c.field("MutuallyExclusiveFlags"), func(group eval.Value) {
		each(l.Field(group, "Flags", nil), func(list eval.Value) { each(list, one) })
	})
	return open
}
