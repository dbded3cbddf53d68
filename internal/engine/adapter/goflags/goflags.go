// Package goflags models jessevdk/go-flags, whose options and commands are the tagged fields of structs.
//
// A program may change a command or a group after it has added it, so they are described when it parses.
package goflags

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/built"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

var dialect = model.Dialect{
	Library: "go-flags", Dashes: "--", Syntax: &model.Syntax{Clusters: true, BareBools: true, NoDashValues: true, DemandsCommand: true, Flags: []string{"help", "h"}},
	Redefined:     "go-flags refuses the struct or, if the two are added apart, sets only the later one",
	Unreachable:   "typing it reaches only one of this command and %q",
	LongShorthand: "is more than one character; go-flags refuses the struct", WideShorthands: true,
}

// reveal names what gives a program the values of options other than through their fields.
var reveal = []string{"Value", "IsSet", "IsSetDefault", "Write", "WriteFile"}

// The bits of Options that the model needs.
const (
	helpFlag           = 1 << 1
	ignoreUnknown      = 1 << 3
	passAfterNonOption = 1 << 5
)

// Library is go-flags in one evaluation.
type Library struct {
	*adapter.Env
	configured bool // the program reads options from a file too
}

// Install adds the model to an evaluation.
func Install(env *adapter.Env) { env.Libraries[library.GoFlags] = &Library{Env: env} }

// group is the tag of a Group. A command is the outermost group of its Node, which all of its groups share.
type group struct {
	*built.Node[*group]
	lib         *Library
	ptr, parser *eval.Ptr // the Group that the program sees, and for a root its Parser if it has one
	born        model.Guard
	groups      []*group
	options     []model.Entry // those that are yet to be listed, under their names without namespaces
	data        []eval.Value  // the structs of a command
	handled     bool          // its parser has a CommandHandler
}

func (g *group) newStruct(name string, fields ...eval.Field) *eval.Ptr {
	return g.lib.NewPtr(&eval.Struct{Type: adapter.StructType(library.GoFlags, name), Tag: g, Fields: fields})
}

func (l *Library) newGroup(short, long eval.Value) *group {
	g := &group{lib: l, born: l.Guard}
	g.ptr = g.newStruct("Group", eval.Field{Name: "ShortDescription", Value: short}, eval.Field{Name: "LongDescription", Value: long})
	return g
}

func (g *group) addGroup(short, long eval.Value) *group {
	inner := g.lib.newGroup(short, long)
	inner.Node, g.groups = g.Node, append(g.groups, inner)
	return inner
}

func (l *Library) newCommand(above *built.Node[*group], name, short, long eval.Value) *group {
	g := l.newGroup(short, long)
	g.Node = built.New(l.Env, &dialect, l.Name(name), above, g)
	g.Ptr = g.newStruct("Command", eval.Field{Name: "Group", Value: g.ptr}, eval.Field{Name: "Name", Value: name}, eval.Field{Name: "Active", Value: eval.Free()})
	if above == nil {
		l.Later(func() {
			if !g.Parsed() {
				g.describe()
			}
		})
	}
	return g
}

// newParser models NewNamedParser or, given data, NewParser.
func (l *Library) newParser(name, data, options eval.Value) *group {
	g := l.newCommand(nil, name, eval.Nil{}, eval.Nil{})
	g.parser = g.newStruct("Parser", eval.Field{Name: "Command", Value: g.Ptr}, eval.Field{Name: "Options", Value: options},
		eval.Field{Name: "NamespaceDelimiter", Value: eval.String(".")}, eval.Field{Name: "EnvNamespaceDelimiter", Value: eval.String("_")})
	if data != nil {
		g.addGroup(eval.String("Application Options"), eval.Nil{}).scan(data, true)
	}
	return g
}

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	method := func(f func(*group, *eval.Call) eval.Value) eval.Intrinsic {
		standIn := func(bool) *group { return l.newCommand(nil, eval.Lost(), eval.Nil{}, eval.Nil{}).Unknown() }
		return adapter.Method(adapter.StructType(library.GoFlags, "Command"), standIn, f)
	}
	switch name {
	case "Parse", "ParseArgs":
		return func(c *eval.Call) eval.Value { return l.newParser(eval.Lost(), c.Args[0], eval.Int(helpFlag)).parse(c) }
	case "NewParser":
		return func(c *eval.Call) eval.Value { return l.newParser(eval.Lost(), c.Args[0], c.Args[1]).parser }
	case "NewNamedParser":
		return func(c *eval.Call) eval.Value { return l.newParser(c.Args[0], nil, c.Args[1]).parser }
	case "NewIniParser", "IniParse":
		l.configured = true // the program is about to call it
	case "Parser.Parse", "Parser.ParseArgs":
		return method((*group).parse)
	case "Command.AddCommand", "Parser.AddCommand":
		return eval.Split(method(func(g *group, c *eval.Call) eval.Value {
			return eval.Tuple{l.newCommand(g.Node, c.Args[1], c.Args[2], c.Args[3]).scan(c.Args[4], true).Ptr, eval.Nil{}}
		}), 1)
	case "Command.AddGroup", "Parser.AddGroup", "Group.AddGroup":
		return method(func(g *group, c *eval.Call) eval.Value {
			return eval.Tuple{g.addGroup(c.Args[1], c.Args[2]).scan(c.Args[3], name != "Group.AddGroup").ptr, eval.Nil{}}
		})
	case "Group.AddOption", "Command.AddOption", "Parser.AddOption":
		return method((*group).addOption)
	case "Command.Find", "Parser.Find":
		return method(func(g *group, c *eval.Call) eval.Value { return g.Find(l.Name(c.Args[1])) })
	case "Group.Find":
		return method(func(g *group, c *eval.Call) eval.Value {
			for _, inner := range g.groups {
				if wanted := l.Name(c.Args[1]); wanted.Known && l.TextOf(inner.ptr, "ShortDescription").Is(wanted.Text) {
					return inner.ptr
				}
			}
			c.Escape(g.ptr) // the program may add to any
			return nil
		})
	case "Command.Commands", "Parser.Commands", "Group.Groups":
		return method(func(g *group, _ *eval.Call) eval.Value {
			list := l.NewSlice()
			if name != "Group.Groups" {
				g.Below(func(child *group) { list = l.Append(list, child.Ptr) })
			} else {
				g.inner(func(inner *group) { list = l.Append(list, inner.ptr) })
			}
			list.Open = len(g.ChildrenOpen) > 0
			return list
		})
	}
	return adapter.Harmless
}

// inner calls f with each group in g, on the paths where that is there.
func (g *group) inner(f func(*group)) {
	for _, inner := range g.groups {
		g.lib.Under(inner.born, func() { f(inner) })
	}
}

// parse describes the parser's commands, and runs each as if the user had typed it.
func (g *group) parse(c *eval.Call) eval.Value {
	l, words := g.lib, append(c.Args, g.lib.Variable("os.Args"))[1]
	if g.parser == nil {
		return c.Free()
	}
	for _, handler := range [...]string{"CommandHandler", "UnknownOptionHandler", "CompletionHandler"} {
		l.Callback(l.FieldOf(g.parser, handler))
	}
	g.Configured, g.handled = l.configured, l.IsSet(l.FieldOf(g.parser, "CommandHandler")) != model.No
	for _, command := range g.All() {
		if g.handled {
			command.Hook(eval.Tuple(command.data), nil)
		}
	}
	l.Execute(g.Command, words)
	g.describe()
	g.Parse(words, reveal...)
	if g.RunHooks(); len(g.Children) == 0 && len(g.Positionals) == 0 {
		if args := l.LeftOver(words, g.Persistent, &g.Persistent.Overrun); args != nil {
			return eval.Tuple{args.Value, eval.Free()}
		}
	}
	return c.Free()
}

// describe puts into the model what the fields of the command g and of those below it say.
func (g *group) describe() {
	l, root := g.lib, g.Root().Self
	g.Summary, g.Help, g.Hidden = l.TextOf(g.ptr, "ShortDescription"), l.TextOf(g.ptr, "LongDescription"), l.On(l.FieldOf(g.ptr, "Hidden"))
	aliases, all := l.Names(l.FieldOf(g.Ptr, "Aliases"))
	g.Name, g.Aliases, g.MoreAliases, g.Runnable = l.TextOf(g.Ptr, "Name"), aliases, !all, model.Yes
	if g.Name.Trace = g.Trace; g.Executed {
		g.Name = l.RootName(g.Name)
	}
	g.listOptions(model.NoText, model.NoText, model.No)
	g.Below(func(child *group) {
		child.describe()
		if g.Runnable = l.On(l.FieldOf(g.Ptr, "SubcommandsOptional")); len(g.Positionals) > 0 {
			g.RawArgs = model.Unsure // its arguments come before its subcommand
		}
	})
	if root.parser == nil {
		return
	}
	root.Usage = l.TextOf(root.parser, "Usage")
	options, known := eval.Integer(l.Field(l.Load(root.parser), "Options", ir.Basic(reflect.Uint)))
	has := func(bit int, otherwise model.Truth) model.Truth {
		if options&bit != 0 {
			return model.Yes
		} else if !known {
			return model.Unsure
		}
		return otherwise
	}
	g.FlagsFirst = has(passAfterNonOption, l.On(l.FieldOf(g.Ptr, "PassAfterNonOption")))
	g.UnknownFlags = has(ignoreUnknown, l.IsSet(l.FieldOf(root.parser, "UnknownOptionHandler")))
	if has(helpFlag, model.No) == model.Yes && root.Executed {
		const helps = "passing it to %q only prints the help"
		g.Reserved = []model.Reserved{{Name: "help", Short: "h", Type: "bool", Retyped: helps, Taken: helps}}
	}
}

// listOptions lists the new options of g and of the groups in it, whose names and variables have the given prefixes.
func (g *group) listOptions(prefix, envPrefix model.Name, hidden model.Truth) {
	l := g.lib
	prefix, envPrefix = g.namespace(prefix, "Namespace"), g.namespace(envPrefix, "EnvNamespace")
	if own := l.On(l.FieldOf(g.ptr, "Hidden")); g != g.Self && own != model.No && hidden != model.Yes {
		hidden = own
	}
	for _, o := range g.options {
		if len(o.Letters) == 0 {
			o.Name = o.Name.After(prefix)
		}
		for i, variable := range o.Env {
			o.Env[i] = variable.After(envPrefix)
		}
		if o.Hidden == model.No {
			o.Hidden = hidden
		}
		l.Under(o.When, func() { l.AddFlag(g.Persistent, o.Flag) })
	}
	g.options = nil
	g.inner(func(inner *group) { inner.listOptions(prefix, envPrefix, hidden) })
}

// namespace returns what comes before the names in g, or before their variables, given what does in the group around it.
func (g *group) namespace(outer model.Name, field string) model.Name {
	if g == g.Self && g.Above != nil {
		outer = g.Above.Self.namespace(model.NoText, field)
	}
	own, delimiter := g.lib.TextOf(g.ptr, field), model.Name{}
	if own.Is("") {
		return outer
	}
	if parser := g.Root().Self.parser; parser != nil {
		delimiter = g.lib.TextOf(parser, field+"Delimiter")
	}
	return delimiter.After(own).After(outer)
}
