package cobra

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

func treeMethod(name string) method {
	switch name {
	case "AddCommand", "RemoveCommand":
		change := map[string]func(parent, child *Command){"AddCommand": (*Command).Add, "RemoveCommand": (*Command).remove}[name]
		return func(c *Command, call *eval.Call) eval.Value {
			one := func(v eval.Value) {
				c.lib.Each(v, func(child *Command) eval.Value {
					change(c, child)
					return nil
				})
			}
			if call.Items(call.Args[0], one) {
				one(eval.Lost())
			}
			return nil
		}
	case "ResetCommands":
		return func(c *Command, _ *eval.Call) eval.Value {
			for _, link := range slices.Clone(c.Children) {
				c.remove(c.lib.commands[link.Child])
			}
			return nil
		}
	case "AddGroup":
		return func(c *Command, call *eval.Call) eval.Value {
			open := call.Items(call.Args[0], func(group eval.Value) {
				call.Do(call.Field(call.Load(group), "ID", nil), func(id eval.Value) {
					c.Groups = append(c.Groups, c.lib.Name(id))
					c.GroupsOpen = c.GroupsOpen || !c.lib.Name(id).Known
				})
			})
			c.GroupsOpen = c.GroupsOpen || open
			if c.standsFor != nil {
				c.standsFor.walk(func(c *Command) { c.GroupsOpen = true })
			}
			return nil
		}
	case "ContainsGroup", "Groups":
		return func(_ *Command, call *eval.Call) eval.Value { return call.Lost() }
	case "Commands":
		return (*Command).children
	case "HasSubCommands":
		return func(c *Command, call *eval.Call) eval.Value {
			return eval.Bool(call.Equal(call.Len(c.children(call)), eval.Int(0)).Not())
		}
	case "Parent":
		return func(c *Command, _ *eval.Call) eval.Value { return c.parent() }
	case "HasParent":
		return func(c *Command, call *eval.Call) eval.Value {
			return eval.Bool(call.Equal(c.parent(), eval.Nil{}).Not())
		}
	case "Root":
		return func(c *Command, _ *eval.Call) eval.Value {
			if root := c.root(); root.parent() == (eval.Nil{}) {
				return root.Pointer()
			}
			return &eval.Unknown{NonZero: true}
		}
	case "VisitParents":
		return func(c *Command, call *eval.Call) eval.Value {
			for _, link := range c.Ancestry() {
				call.Call(call.Args[0], 0, c.lib.commands[link.Parent].Pointer())
			}
			return nil
		}
	case "Find", "Traverse":
		return func(c *Command, call *eval.Call) eval.Value {
			if words, exact := call.Exact(call.Args[0]); exact {
				return c.find(words)
			}
			// A program that looks for the user's command ahead of cobra has a use for words that name none.
			c.Fallback = c.Fallback || !c.lib.Parsed
			return c.findAny()
		}
	}
	return nil
}

func (c *Command) findAny() eval.Value {
	c.walk((*Command).merge) // it may pass through any of them, and merges the flags of each that it does
	return eval.Tuple{c.somewhereBelow(), eval.Free(), eval.Free()}
}

// find returns the results of Find: the command that words lead to, those that are left over, and an error.
func (c *Command) find(words []eval.Value) eval.Value {
	l := c.lib
	here := eval.Tuple{c.Pointer(), l.NewSlice(words...), eval.Free()}
	if len(words) == 0 {
		return here
	}
	c.merge()
	word := l.Name(words[0])
	if !word.Given() || strings.HasPrefix(word.Text, "-") {
		return c.findAny()
	}
	unsure := c.ChildrenOpen.Before(l.Now())
	for _, link := range c.Children {
		child := l.commands[link.Child]
		if child.StandIn || !l.Logic.Compatible(l.Guard, link.When) {
			continue
		}
		child.describe()
		names := append([]model.Name{child.Name}, child.Aliases...)
		if l.Logic.Implies(l.Guard, link.When) && slices.ContainsFunc(names, func(name model.Name) bool { return name.Is(word.Text) }) {
			return child.find(words[1:])
		}
		// A program may turn on matching by prefix, or without regard to case.
		unsure = unsure || child.MoreAliases || slices.ContainsFunc(names, func(name model.Name) bool {
			return !name.Known || strings.HasPrefix(strings.ToLower(name.Text), strings.ToLower(word.Text))
		})
	}
	if unsure {
		return c.findAny()
	}
	return here
}

func (c *Command) children(call *eval.Call) eval.Value {
	list := call.NewSlice()
	for _, link := range c.Children {
		if !link.Child.StandIn {
			call.Under(link.When, func() { list = call.Append(list, c.lib.commands[link.Child].Pointer()) })
		}
	}
	list.Open = c.ChildrenOpen.Before(call.Now())
	eval.Shuffle(list)
	return list
}

func (c *Command) parent() eval.Value {
	var parent eval.Value = eval.Nil{}
	if c.StandIn || !c.Executed && c.mayHaveRun() {
		if c.unknownParent == nil {
			c.unknownParent = eval.Lost()
		}
		parent = c.unknownParent
	}
	for _, link := range c.Parents {
		parent = c.lib.If(link.When, c.lib.commands[link.Parent].Pointer(), parent)
	}
	return parent
}

// somewhereBelow returns a command of c's tree, without knowing which. Flags added to it may land on any of them.
func (c *Command) somewhereBelow() eval.Value {
	found := c.lib.newStandIn()
	found.local.Changed = func() {
		found.local.Changed, found.persistent.Changed = nil, nil
		opening := c.lib.OpenedBy("")
		c.walk(func(c *Command) {
			c.Local.Open.Add(opening)
			c.Persistent.Open.Add(opening)
		})
	}
	found.persistent.Changed = found.local.Changed
	found.standsFor = c
	return found.Pointer()
}
