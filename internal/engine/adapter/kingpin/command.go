package kingpin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/built"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var commandType = adapter.StructType(library.Kingpin, "CmdClause")

// reveal names what gives a program the values of flags other than through their variables.
var reveal = []string{".Elements", ".FlagGroupModel", "FlagClause.Model"}

// command is the tag of an Application or a CmdClause.
type command struct {
	*built.Node[*command]
	lib           *Library
	flags, args   []*clause
	defaultEnvars bool
}

func (l *Library) newCommand(name, help model.Name, above *built.Node[*command]) *command {
	c := &command{lib: l}
	if c.Node = built.New(l.Env, &dialect, name, above, c); above != nil {
		c.FlagsFirst = above.FlagsFirst
		above.Self.describe()
	}
	c.Summary, c.Sealed = help, true
	c.describe()
	// The groups that it embeds, and whose methods it has, are itself.
	s := &eval.Struct{Type: commandType, Rest: eval.Lost(), Tag: c}
	c.Ptr = eval.Permanent(s)
	s.Fields = []eval.Field{{Name: "cmdMixin", Value: &eval.Struct{Type: adapter.StructType(library.Kingpin, "cmdMixin"), Fields: []eval.Field{
		{Name: "flagGroup", Value: c.Ptr}, {Name: "argGroup", Value: c.Ptr}, {Name: "cmdGroup", Value: c.Ptr},
	}}}}
	return c
}

func (l *Library) newApplication(name, help model.Name) *command {
	c := l.newCommand(name, help, nil)
	c.addBuiltin("help", "HelpFlag")
	return c
}

// addBuiltin adds a flag that the library defines, and that the program may change through a field.
func (c *command) addBuiltin(name, field string) *model.Flag {
	l := c.lib
	f := c.addClause(l.Name(eval.String(name)), model.NoText, false)
	f.Builtin, f.Type, f.Implied.Text = true, "bool", "true"
	l.StoreField(c.Ptr, []string{field}, f.ptr, ir.Loc{})
	return f.Flag
}

// Expose implements eval.Tag. Code that is handed an application may parse with it.
func (c *command) Expose(s *eval.Struct, ptr *eval.Ptr, how eval.Exposure) {
	if c.Node.Expose(s, ptr, how); how.How == eval.Escaped && c.Above == nil && !c.Parsed() {
		c.StandIn = c.StandIn && c != c.lib.global
		c.lib.Later(c.RunHooks)
	}
}

func (c *command) addAction(fn eval.Value) {
	c.Hook(fn, func() { c.lib.Call(fn, 1, &eval.Unknown{NonZero: true}) })
}

// call models a method. Most of them return their receiver.
func (c *command) call(call *eval.Call, method string, args []eval.Value) eval.Value {
	l, self := c.lib, call.Args[0]
	switch surely := l.Sets(c.When); method {
	case "Command", "Commandf":
		return l.Each(args[0], func(name eval.Value) eval.Value { return l.newCommand(l.Name(name), l.help(args[1:]), c.Node).Ptr })
	case "Flag", "Arg":
		return l.Each(args[0], func(name eval.Value) eval.Value {
			return c.addClause(l.Name(name), l.Name(args[1]), method == "Arg").ptr
		})
	case "GetCommand":
		return c.Find(l.Name(args[0]))
	case "GetFlag":
		return c.find(c.flags, l.Name(args[0]))
	case "GetArg":
		return c.find(c.args, l.Name(args[0]))
	case "FullCommand":
		return c.fullCommand()
	case "Parse", "MustParseWithUsage":
		c.parse(append(args, nil)[0])
		return call.Free()
	case "Action", "PreAction", "Validate":
		c.addAction(args[0])
	case "Alias":
		if alias := l.Name(args[0]); !surely.To(alias).Known {
			c.MoreAliases = true
		} else if !slices.ContainsFunc(c.Aliases, func(other model.Name) bool { return other.Is(alias.Text) }) {
			c.Aliases = append(c.Aliases, alias)
		}
	case "Hidden":
		c.Hidden = surely.On()
	case "Help":
		c.Summary = surely.To(l.Name(args[0]))
	case "HelpLong":
		c.Help = surely.To(l.Name(args[0]))
	case "Default":
		if c.Above != nil {
			c.Above.Fallback = true
			c.Above.Self.describe()
		}
	case "Version":
		c.Versioned, c.VersionFlag = surely.On(), c.addBuiltin("version", "VersionFlag")
	case "DefaultEnvars":
		c.defaultEnvars = true
	case "Interspersed":
		first := l.Whether(l.Truth(args[0]).Not())
		for _, below := range c.All() {
			below.FlagsFirst = first
		}
	case "ExternalPluginCommand":
		c.ChildrenOpen.Add(l.OpenedBy("a plugin adds its own"))
		return nil
	case "Cheat", "CheatFile", "WithCheats": // fisk then adds a command of its own
		c.Root().ChildrenOpen.Add(model.Opening{})
	case "Terminate", "Writer", "ErrorWriter", "UsageWriter", "UsageTemplate", "ErrorUsageTemplate", "UsageFuncs", "Author", "Tag", "LLMExtraInformation":
		l.Callback(args...)
	case "ParseContext", "Model", "Aliases", "Errorf", "Fatalf", "FatalIfError", "FatalUsage", "FatalUsageContext",
		"Usage", "UsageForContext", "UsageForContextWithTemplate", "CmdCompletion", "FlagCompletion":
		return terminates(call, method)
	default: // a fork's own
		l.Escape(call.Args...)
		return nil
	}
	return self
}

// find models GetFlag and GetArg.
func (c *command) find(among []*clause, name model.Name) eval.Value {
	for _, f := range among {
		if name.Known && f.Name.Is(name.Text) && c.lib.Logic.Assures(c.lib.Guard, f.born) {
			return f.ptr
		}
	}
	return eval.Lost()
}

func (c *command) fullCommand() eval.Value {
	var words []string
	for ; c.Above != nil && c.Name.Known; c = c.Above.Self {
		words = slices.Insert(words, 0, c.Name.Text)
	}
	if c.Above != nil || c.StandIn && c != c.lib.global {
		return eval.Lost()
	}
	return eval.String(strings.Join(words, " "))
}

// describe brings up to date which arguments the command takes, and whether it needs a subcommand.
func (c *command) describe() {
	c.Runnable, c.Positionals = model.Yes, nil
	for _, arg := range c.args {
		c.Positionals = append(c.Positionals, model.Positional{Flag: arg.Flag, When: arg.born, Repeated: arg.repeats})
	}
	switch c.lib.CountPositionals(c.Command); {
	case c.Fallback: // its default command takes the rest of the line
		c.Args = model.AnyArgs
	case len(c.Children) > 0:
		c.Args, c.Runnable = model.AnyArgs, model.No
	}
}

var notInVariable = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// parse completes the application as Parse does, and runs every action.
func (c *command) parse(words eval.Value) {
	l, defined := c.lib, map[string]bool{}
	if c == l.global {
		c.StandIn, c.Reached = false, l.InProgram
	}
	for _, cmd := range c.All() {
		for _, f := range cmd.flags {
			defined[f.Name.Text] = true
		}
	}
	for _, cmd := range c.All() {
		if len(cmd.Persistent.Open) > 0 && len(cmd.Children) == 0 { // other code may have added arguments
			cmd.Args.Max = model.Unlimited
		}
		for _, f := range cmd.flags {
			// A flag that is called no-x is found before the negation of x.
			if negation := "no-" + f.Name.Text; f.negatable && f.Name.Known && !defined[negation] && cmd.defines(f.Name.Text) == 1 {
				f.Aliases = []model.Name{{Text: negation, Known: true, Place: f.Name.Place}}
			}
			if c.defaultEnvars && !f.ownEnv && !f.Builtin {
				f.Env = []model.Name{adapter.EnvName(f.Name.After(model.Name{Text: c.Name.Text + "_", Known: c.Name.Known}), notInVariable)}
			}
			if f.acts {
				f.Value = nil
			}
		}
		cmd.Persistent.Rekey(func(entry model.Entry) string { return entry.Key }) // for the new aliases
	}
	c.Parse(words, reveal...)
	c.RunHooks()
}

// defines counts the flags of a name that c and its ancestors have together on some paths.
func (c *command) defines(name string) (n int) {
	when := logic.False
	for _, above := range c.Lineage() {
		for _, entry := range above.Persistent.Entries {
			if entry.Name.Is(name) && (n == 0 || c.lib.Logic.Compatible(when, entry.When)) {
				n, when = n+1, entry.When
			}
		}
	}
	return n
}
