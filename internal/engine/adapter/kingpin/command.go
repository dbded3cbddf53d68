package kingpin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var commandType = adapter.StructType(library.Kingpin, "CmdClause")

// command is the tag of an Application or a CmdClause.
type command struct {
	adapter.Inert
	*model.Command
	lib         *Library
	ptr         *eval.Ptr
	parent      *command
	children    []*command
	flags, args []*clause
	// actions are the functions that Parse calls, each with when it was added.
	actions []eval.Alt

	defaultEnvars bool
	parsed        bool
}

func (l *Library) newCommand(name, help model.Name, parent *command) *command {
	c := &command{lib: l, parent: parent}
	if parent == nil {
		c.Command = l.NewCommand(&dialect, name.Place, nil)
	} else {
		c.Command, parent.children = l.NewCommand(&dialect, name.Place, parent.Command), append(parent.children, c)
		c.FlagsFirst = parent.FlagsFirst
		parent.describe()
	}
	c.Name, c.Summary, c.Claimed = name, help, true
	c.describe()
	// The groups that it embeds, and whose methods it has, are itself.
	s := &eval.Struct{Type: commandType, Rest: eval.Lost(), Tag: c}
	c.ptr = eval.Permanent(s)
	s.Fields = []eval.Field{{Name: "cmdMixin", Value: &eval.Struct{Type: adapter.StructType(library.Kingpin, "cmdMixin"), Fields: []eval.Field{
		{Name: "flagGroup", Value: c.ptr}, {Name: "argGroup", Value: c.ptr}, {Name: "cmdGroup", Value: c.ptr},
	}}}}
	return c
}

func (l *Library) newApplication(name, help model.Name) *command {
	c := l.newCommand(name, help, nil)
	c.addBuiltin("help", "HelpFlag")
	return c
}

// standIn returns a command that came from unknown code.
func (l *Library) standIn() *command {
	c := l.newCommand(model.Name{}, model.NoText, nil)
	c.StandIn = true
	c.opens(model.Opening{})
	return c
}

// addBuiltin adds a flag that the library defines, and that the program may change through a field.
func (c *command) addBuiltin(name, field string) *model.Flag {
	l := c.lib
	f := c.addClause(l.Name(eval.String(name)), model.NoText, false)
	f.Builtin, f.Type, f.Implied.Text = true, "bool", "true"
	l.StoreField(c.ptr, []string{field}, f.ptr, ir.Loc{})
	return f.Flag
}

func (c *command) root() *command {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

// all returns c and the commands below it, parents first.
func (c *command) all() []*command {
	all := []*command{c}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].children...)
	}
	return all
}

func (c *command) opens(opening model.Opening) {
	c.Persistent.Open.Add(opening)
	c.ChildrenOpen.Add(opening)
}

// Expose implements eval.Tag. Code that is handed an application may add to it, and parse with it.
func (c *command) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How == eval.Used || c.root().parsed {
		return
	}
	if c.opens(c.lib.Opening(how.How)); how.How == eval.Escaped && c.parent == nil {
		c.StandIn = c.StandIn && c != c.lib.global
		c.lib.Later(c.runActions)
	}
}

// call models a method. self is the receiver, which most of them return.
func (c *command) call(call *eval.Call, method string, self *eval.Ptr, args []eval.Value) eval.Value {
	l := c.lib
	surely := l.Logic.Assures(c.When, l.Guard)
	switch method {
	case "Command", "Commandf":
		return l.Each(args[0], func(name eval.Value) eval.Value { return l.newCommand(l.Name(name), l.help(args[1:]), c).ptr })
	case "Flag", "Arg":
		return l.Each(args[0], func(name eval.Value) eval.Value {
			return c.addClause(l.Name(name), l.Name(args[1]), method == "Arg").ptr
		})
	case "GetCommand", "GetFlag", "GetArg":
		return c.find(method, l.Name(args[0]))
	case "FullCommand":
		return c.fullCommand()
	case "Parse", "MustParseWithUsage":
		c.Rewritten = c.Rewritten || len(args) > 0 && l.Rewrites(args[0])
		c.parse()
		return call.Free()
	case "Action", "PreAction", "Validate":
		c.actions = append(c.actions, eval.Alt{When: l.Guard, Value: args[0]})
	case "Alias":
		if alias := l.Name(args[0]); !alias.Known || !surely {
			c.MoreAliases = true
		} else if !slices.ContainsFunc(c.Aliases, func(other model.Name) bool { return other.Is(alias.Text) }) {
			c.Aliases = append(c.Aliases, alias)
		}
	case "Hidden":
		c.Hidden = truth(surely)
	case "Help":
		c.Summary = knownIf(surely, l.Name(args[0]))
	case "HelpLong":
		c.Help = knownIf(surely, l.Name(args[0]))
	case "Default":
		if c.parent != nil {
			c.parent.Fallback = true
			c.parent.describe()
		}
	case "Version":
		if c.ptr.Same(self) {
			c.Versioned, c.VersionFlag = truth(surely), c.addBuiltin("version", "VersionFlag")
		}
	case "DefaultEnvars":
		c.defaultEnvars = true
	case "Interspersed":
		first := l.Whether(l.Truth(args[0]).Not())
		for _, below := range c.all() {
			below.FlagsFirst = first
		}
	case "ExternalPluginCommand":
		c.ChildrenOpen.Add(l.OpenedBy("a plugin adds its own"))
		return nil
	case "Cheat", "CheatFile", "WithCheats": // fisk then adds a command of its own
		c.root().ChildrenOpen.Add(model.Opening{})
	case "Terminate", "Writer", "ErrorWriter", "UsageWriter", "UsageTemplate", "ErrorUsageTemplate", "UsageFuncs", "Author", "Tag", "LLMExtraInformation":
		l.Callback(args...)
	case "ParseContext", "Model", "Aliases", "Errorf", "Fatalf", "FatalIfError", "FatalUsage", "FatalUsageContext",
		"Usage", "UsageForContext", "UsageForContextWithTemplate", "CmdCompletion", "FlagCompletion":
		return terminates(call, method)
	default: // a fork's own
		l.Escape(append(args, self)...)
		return nil
	}
	return self
}

// truth is the answer to whether something holds that is set surely, or only on some paths.
func truth(surely bool) model.Truth {
	if surely {
		return model.Yes
	}
	return model.Unsure
}

func knownIf(surely bool, name model.Name) model.Name {
	if !surely {
		return model.Name{Place: name.Place}
	}
	return name
}

// find models the getters. What they do not surely find may be anything of c's, which the program then changes unseen.
func (c *command) find(method string, name model.Name) eval.Value {
	l := c.lib
	for _, child := range c.children {
		if method == "GetCommand" && name.Known && child.Name.Is(name.Text) && l.Logic.Assures(l.Guard, child.When) {
			return child.ptr
		}
	}
	for _, f := range map[string][]*clause{"GetFlag": c.flags, "GetArg": c.args}[method] {
		if name.Known && f.Name.Is(name.Text) && l.Logic.Assures(l.Guard, f.born) {
			return f.ptr
		}
	}
	if method == "GetCommand" && !name.Known && !c.root().parsed {
		for _, child := range c.children {
			child.opens(l.OpenedBy("the program may add to it under a name that is not known"))
		}
	}
	return eval.Lost()
}

func (c *command) fullCommand() eval.Value {
	var words []string
	for ; c.parent != nil && c.Name.Known; c = c.parent {
		words = slices.Insert(words, 0, c.Name.Text)
	}
	if c.parent != nil || c.StandIn && c != c.lib.global {
		return eval.Lost()
	}
	return eval.String(strings.Join(words, " "))
}

// describe brings up to date which arguments the command takes, and whether it needs a subcommand.
func (c *command) describe() {
	c.Runnable, c.Args, c.Positionals = model.Yes, model.Arity{Max: len(c.args)}, nil
	for i, arg := range c.args {
		c.Positionals = append(c.Positionals, model.Positional{Flag: arg.Flag, When: arg.born, Repeated: arg.repeats})
		surely := c.lib.Logic.Assures(c.When, arg.born)
		if c.Args.Partial = c.Args.Partial || !surely; arg.Required && len(arg.Env) == 0 && !c.Args.Partial {
			c.Args.Min = i + 1
		}
		if arg.repeats {
			c.Args.Max = model.Unlimited
		}
	}
	switch {
	case c.Fallback: // its default command takes the rest of the line
		c.Args = model.AnyArgs
	case len(c.children) > 0:
		c.Args, c.Runnable = model.AnyArgs, model.No
	}
}

var notInVariable = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// parse completes the application as Parse does, and runs every action.
func (c *command) parse() {
	l := c.lib
	if c == l.global {
		c.StandIn, c.Reached = false, l.InProgram
	}
	if !c.Executed {
		c.Executed, c.Mounted, c.Nested, c.Runs = true, true, l.Parsed, logic.False
	}
	prefix := c.Name
	c.parsed, c.Runs, c.Name = true, l.Logic.Or(c.Runs, l.Guard), l.RootName(c.Name)
	all, defined := c.all(), map[string]bool{}
	for _, cmd := range all {
		for _, f := range cmd.flags {
			defined[f.Name.Text] = true
		}
	}
	for _, cmd := range all {
		if len(cmd.Persistent.Open) > 0 && len(cmd.children) == 0 { // other code may have added arguments
			cmd.Args.Max = model.Unlimited
		}
		for _, f := range cmd.flags {
			// A flag that is called no-x is found before the negation of x.
			if negation := "no-" + f.Name.Text; f.negatable && f.Name.Known && !defined[negation] && cmd.defines(f.Name.Text) == 1 {
				f.Aliases = []model.Name{{Text: negation, Known: true, Place: f.Name.Place}}
			}
			if c.defaultEnvars && !f.ownEnv && !f.Builtin {
				variable := strings.ToUpper(notInVariable.ReplaceAllString(prefix.Text+"_"+f.Name.Text, "_"))
				f.Env = []model.Name{{Text: variable, Known: prefix.Known && f.Name.Known, Place: f.Name.Place}}
			}
		}
		cmd.Persistent.Rekey(func(entry model.Entry) string { return entry.Key }) // for the new aliases
	}
	c.runActions()
}

// defines counts the flags of a name that c and its ancestors have together on some paths.
func (c *command) defines(name string) (n int) {
	when := logic.False
	for ; c != nil; c = c.parent {
		for _, f := range c.flags {
			if f.Name.Is(name) && (n == 0 || c.lib.Logic.Compatible(when, f.born)) {
				n, when = n+1, f.born
			}
		}
	}
	return n
}

// runActions runs those of c and all below it that have not run, each as if the user had typed its command.
func (c *command) runActions() {
	l := c.lib
	for _, cmd := range c.all() {
		actions := cmd.actions
		cmd.actions = nil
		for _, action := range actions {
			l.Under(action.When, func() {
				l.Handle(func() { l.Call(action.Value, 1, &eval.Unknown{NonZero: true}) })
			})
		}
	}
}
