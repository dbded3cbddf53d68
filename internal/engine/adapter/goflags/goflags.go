// Package goflags models jessevdk/go-flags, whose options and commands are the tagged fields of structs.
//
// A program may change a command or a group after it has added it, so they go into the model when it parses.
package goflags

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var dialect = model.Dialect{
	Library: "go-flags", Dashes: "--", Syntax: &model.Syntax{Clusters: true, BareBools: true, NoDashValues: true, DemandsCommand: true, Flags: []string{"help", "h"}},
	Redefined:     "go-flags refuses the struct or, if the two are added apart, sets only the later one",
	Unreachable:   "typing it reaches only one of this command and %q",
	LongShorthand: "is more than one character; go-flags refuses the struct", WideShorthands: true,
}

// The bits of Options that the model needs.
const (
	helpFlag           = 1 << 1
	ignoreUnknown      = 1 << 3
	passAfterNonOption = 1 << 5
	defaultOptions     = helpFlag
)

// Library is go-flags in one evaluation.
type Library struct {
	*adapter.Env
	configured bool // the program reads options from a file too
}

// Install adds the model to an evaluation.
func Install(env *adapter.Env) { env.Libraries[library.GoFlags] = &Library{Env: env} }

// part is the tag of a Command or a Group. A command is also the group of its own options.
type part struct {
	adapter.Inert
	lib    *Library
	parent *part
	place  model.Place
	when   logic.Guard
	// group, command and parser are the structs that the program sees. The last two may be nil.
	group, command, parser *eval.Ptr
	data                   eval.Value

	parts       []*part
	options     []option
	positionals []model.Positional
	args        model.Arity
	open        model.Openings

	node   *model.Command // of a command, once it is in the model
	listed int            // how many of options are
	parsed bool
}

// option is a flag under its name without namespaces.
type option struct {
	*model.Flag
	when logic.Guard
}

func (l *Library) newStruct(name string, tag *part, fields ...eval.Field) *eval.Ptr {
	return l.NewPtr(&eval.Struct{Type: adapter.StructType(library.GoFlags, name), Tag: tag, Fields: fields})
}

// newPart returns a command, or a group if name is nil.
func (l *Library) newPart(parent *part, name, short, long eval.Value) *part {
	p := &part{lib: l, parent: parent, place: l.Here(), when: l.Guard, data: eval.Nil{}, args: model.AnyArgs}
	p.group = l.newStruct("Group", p, eval.Field{Name: "ShortDescription", Value: short}, eval.Field{Name: "LongDescription", Value: long})
	if name != nil {
		p.place.At = l.Name(name).At
		p.command = l.newStruct("Command", p, eval.Field{Name: "Group", Value: p.group}, eval.Field{Name: "Name", Value: name}, eval.Field{Name: "Active", Value: eval.Free()})
	}
	if l.Declared(); parent != nil {
		parent.parts = append(parent.parts, p)
	} else {
		l.Later(p.list)
	}
	return p
}

func (l *Library) newParser(name, options eval.Value) *part {
	p := l.newPart(nil, name, eval.Nil{}, eval.Nil{})
	p.parser = l.newStruct("Parser", p, eval.Field{Name: "Command", Value: p.command}, eval.Field{Name: "Options", Value: options},
		eval.Field{Name: "NamespaceDelimiter", Value: eval.String(".")}, eval.Field{Name: "EnvNamespaceDelimiter", Value: eval.String("_")})
	return p
}

// parserOf models NewParser.
func (l *Library) parserOf(data, options eval.Value) *part {
	p := l.newParser(eval.Lost(), options)
	p.addGroup(eval.String("Application Options"), eval.Nil{}).scan(data, p)
	return p
}

func (p *part) addGroup(short, long eval.Value) *part { return p.lib.newPart(p, nil, short, long) }

func (p *part) root() *part {
	for p.parent != nil {
		p = p.parent
	}
	return p
}

// Expose implements eval.Tag.
func (p *part) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How != eval.Used && !p.root().parsed {
		p.open.Add(p.lib.Opening(how.How))
	}
}

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	switch name {
	case "Parse", "ParseArgs":
		return func(c *eval.Call) eval.Value { return l.parserOf(c.Args[0], eval.Int(defaultOptions)).parse(c) }
	case "NewParser":
		return func(c *eval.Call) eval.Value { return l.parserOf(c.Args[0], c.Args[1]).parser }
	case "NewNamedParser":
		return func(c *eval.Call) eval.Value { return l.newParser(c.Args[0], c.Args[1]).parser }
	case "NewIniParser", "IniParse":
		return func(*eval.Call) eval.Value {
			l.configured = true
			return nil
		}
	case "Parser.Parse", "Parser.ParseArgs":
		return l.method((*part).parse)
	case "Command.AddCommand", "Parser.AddCommand":
		return eval.Split(l.method(func(p *part, c *eval.Call) eval.Value {
			child := l.newPart(p, c.Args[1], c.Args[2], c.Args[3])
			child.scan(c.Args[4], child)
			return eval.Tuple{child.command, eval.Nil{}}
		}), 1)
	case "Command.AddGroup", "Parser.AddGroup", "Group.AddGroup":
		return l.method(func(p *part, c *eval.Call) eval.Value {
			group := p.addGroup(c.Args[1], c.Args[2])
			if name == "Group.AddGroup" {
				p = nil
			}
			group.scan(c.Args[3], p)
			return eval.Tuple{group.group, eval.Nil{}}
		})
	case "Group.AddOption", "Command.AddOption", "Parser.AddOption":
		return l.method(func(p *part, c *eval.Call) eval.Value {
			p.addOption(l.Load(c.Args[1]), c.Args[2])
			return nil
		})
	case "Command.Find", "Parser.Find", "Group.Find":
		return l.method(func(p *part, c *eval.Call) eval.Value { return p.find(l.Name(c.Args[1]), name != "Group.Find") })
	case "Command.Commands", "Parser.Commands", "Group.Groups":
		return l.method(func(p *part, _ *eval.Call) eval.Value {
			list := l.NewSlice()
			p.each(name != "Group.Groups", func(_ *part, ptr *eval.Ptr) { list = l.Append(list, ptr) })
			list.Open = len(p.open) > 0
			return list
		})
	}
	return adapter.Harmless
}

// method models one of a parser, a command or a group.
func (l *Library) method(f func(*part, *eval.Call) eval.Value) eval.Intrinsic {
	standIn := func(bool) *part {
		p := l.newPart(nil, eval.Lost(), eval.Nil{}, eval.Nil{})
		p.open.Add(model.Opening{})
		return p
	}
	return func(c *eval.Call) eval.Value {
		return eval.Object(l.Machine, c.Args[0], adapter.StructType(library.GoFlags, "Command"), standIn, func(p *part, _ *eval.Ptr) eval.Value {
			return c.OrUnknown(f(p, c))
		})
	}
}

// each calls f with the commands or the groups directly below p, each under its guard.
func (p *part) each(commands bool, f func(*part, *eval.Ptr)) {
	for _, child := range p.parts {
		if ptr := child.command; commands && ptr != nil {
			p.lib.Under(child.when, func() { f(child, ptr) })
		} else if !commands && ptr == nil {
			p.lib.Under(child.when, func() { f(child, child.group) })
		}
	}
}

// find returns the command of a name, or the group of a description. If that is not known, the program may add to any.
func (p *part) find(name model.Name, command bool) eval.Value {
	l, field := p.lib, "ShortDescription"
	if command {
		field = "Name"
	}
	var found eval.Value
	p.each(command, func(_ *part, ptr *eval.Ptr) {
		if found == nil && name.Known && l.text(ptr, field).Is(name.Text) {
			found = ptr
		}
	})
	if found == nil {
		p.each(command, func(_ *part, ptr *eval.Ptr) { l.Expose(eval.Exposure{How: eval.Escaped}, ptr) })
	}
	return found
}

func (l *Library) field(ptr *eval.Ptr, name string) eval.Value {
	return l.Field(l.Load(ptr), name, nil)
}

func (l *Library) text(ptr *eval.Ptr, field string) model.Name { return l.Name(l.field(ptr, field)) }

// parse lists the parser's commands, and runs each as if the user had typed it.
func (p *part) parse(c *eval.Call) eval.Value {
	l, again := p.lib, p.parsed
	p.parsed = true
	p.list()
	if again || p.parser == nil {
		return c.Free()
	}
	n := p.node
	n.Executed, n.Mounted, n.Nested, n.Runs, n.Name = true, true, l.Parsed, l.Guard, l.RootName(n.Name)
	n.Configured, n.Rewritten = l.configured, len(c.Args) > 1 && l.Rewrites(c.Args[1])
	var run func(p *part, _ *eval.Ptr)
	run = func(p *part, _ *eval.Ptr) {
		l.Do(p.data, func(data eval.Value) {
			execute := l.Method(data, "Execute")
			if _, touches := l.Signature(execute); touches {
				l.Handle(func() { l.Call(execute, 1, eval.Free()) })
			}
		})
		p.each(true, run)
	}
	run(p, nil)
	for _, handler := range [...]string{"CommandHandler", "UnknownOptionHandler", "CompletionHandler"} {
		l.Callback(l.field(p.parser, handler))
	}
	return c.Free()
}

// list puts into the model what is new in the command p and below it.
func (p *part) list() {
	l := p.lib
	if p.node == nil {
		var parent *model.Command
		if p.parent != nil {
			parent = p.parent.node
		}
		p.node = l.NewCommand(&dialect, p.place, parent)
		p.describe()
	}
	n := p.node
	n.Runnable, n.Args, n.Positionals = model.Yes, p.args, p.positionals
	p.listOptions(n, model.NoText, model.NoText, model.No)
	p.each(true, func(child *part, _ *eval.Ptr) {
		child.list()
		if n.Runnable = l.On(l.field(p.command, "SubcommandsOptional")); len(p.positionals) > 0 {
			n.RawArgs = model.Unsure // its arguments come before its subcommand
		}
	})
}

func (p *part) describe() {
	l, n, parser := p.lib, p.node, p.root().parser
	n.Name, n.Summary, n.Help = l.text(p.command, "Name"), l.text(p.group, "ShortDescription"), l.text(p.group, "LongDescription")
	n.Name.Trace = p.place.Trace
	aliases, all := l.Names(l.field(p.command, "Aliases"))
	n.Aliases, n.MoreAliases, n.Hidden, n.Claimed = aliases, !all, l.On(l.field(p.group, "Hidden")), true
	if parser == nil {
		n.StandIn = p.parent == nil
		return
	}
	if p.parent == nil {
		n.Usage = l.text(parser, "Usage")
	}
	options, known := eval.Integer(l.Field(l.Load(parser), "Options", ir.Basic(reflect.Uint)))
	has := func(bit int, otherwise model.Truth) model.Truth {
		if options&bit != 0 {
			return model.Yes
		} else if !known {
			return model.Unsure
		}
		return otherwise
	}
	n.FlagsFirst = has(passAfterNonOption, l.On(l.field(p.command, "PassAfterNonOption")))
	n.UnknownFlags = has(ignoreUnknown, l.Whether(l.Equal(l.field(parser, "UnknownOptionHandler"), eval.Nil{}).Not()))
	if has(helpFlag, model.No) == model.Yes && p.root().parsed {
		const helps = "passing it to %q only prints the help"
		n.Reserved = []model.Reserved{{Name: "help", Short: "h", Type: "bool", Retyped: helps, Taken: helps}}
	}
}

// listOptions gives n the new options of the group p and those in it, whose names and variables have the given prefixes.
func (p *part) listOptions(n *model.Command, prefix, envPrefix model.Name, hidden model.Truth) {
	l := p.lib
	prefix, envPrefix = p.namespace(prefix, "Namespace"), p.namespace(envPrefix, "EnvNamespace")
	if own := l.On(l.field(p.group, "Hidden")); p.command == nil && own != model.No && hidden != model.Yes {
		hidden = own
	}
	for _, opening := range p.open {
		n.Persistent.Open.Add(opening)
		n.ChildrenOpen.Add(opening)
	}
	for _, o := range p.options[p.listed:] {
		if len(o.Letters) == 0 {
			o.Name = prefixed(prefix, o.Name)
		}
		for i, variable := range o.Env {
			o.Env[i] = prefixed(envPrefix, variable)
		}
		if o.Hidden == model.No {
			o.Hidden = hidden
		}
		l.Under(o.when, func() { l.AddFlag(n.Persistent, o.Flag) })
	}
	p.listed = len(p.options)
	p.each(false, func(group *part, _ *eval.Ptr) { group.listOptions(n, prefix, envPrefix, hidden) })
}

// namespace returns what comes before the names in the group p, or before their variables, given what does in its parent.
func (p *part) namespace(outer model.Name, field string) model.Name {
	l := p.lib
	if p.command != nil && p.parent != nil {
		outer = p.parent.namespace(model.NoText, field)
	}
	own, delimiter := l.text(p.group, field), model.Name{}
	if own.Is("") {
		return outer
	}
	if parser := p.root().parser; parser != nil {
		delimiter = l.text(parser, field+"Delimiter")
	}
	return prefixed(outer, prefixed(own, delimiter))
}

func prefixed(prefix, name model.Name) model.Name {
	if !prefix.Is("") {
		name.Text, name.Known, name.Literal = prefix.Text+name.Text, prefix.Known && name.Known, false
	}
	return name
}
