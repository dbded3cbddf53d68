package cobra

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// method is the model of a method of Command. The call's arguments lack the receiver.
type method func(*Command, *eval.Call) eval.Value

// harmlessFunc is a function of cobra's own, such as the one that prints the help.
var harmlessFunc = &eval.Native{Run: (*eval.Call).Free}

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	if short, ok := strings.CutPrefix(name, "Command."); ok {
		run := methodNamed(short)
		return func(call *eval.Call) eval.Value {
			receiver := call.Args[0]
			call.Args = call.Args[1:]
			return l.Each(receiver, func(c *Command) eval.Value { return call.OrUnknown(run(c, call)) })
		}
	}
	if validator := l.validator(name); validator != nil {
		return validator
	}
	switch {
	case strings.HasPrefix(name, "MarkFlag"):
		return func(c *eval.Call) eval.Value {
			return l.pflag.Each(c.Args[0], func(s *flags.Set) eval.Value { return mark(s, name, c.Args[1]) })
		}
	case name == "OnInitialize" || name == "OnFinalize":
		return func(c *eval.Call) eval.Value {
			l.afterParsing(c.Args[0])
			return nil
		}
	case name == "CheckErr":
		return func(c *eval.Call) eval.Value {
			c.Exit(c.Succeeded(c.Args[0]).Not())
			return nil
		}
	case name == "FixedCompletions":
		return adapter.Returns(harmlessFunc)
	}
	return adapter.Harmless
}

// afterParsing runs a function that cobra may call once it has parsed the command line.
func (l *Library) afterParsing(fn eval.Value) {
	parsed := l.Parsed
	l.Parsed = true
	l.Callback(fn)
	l.Share(fn)
	l.Parsed = parsed
}

func mark(s *flags.Set, via string, name eval.Value) eval.Value {
	return s.Mark(name, s.Scope(), via, func(found []model.Entry) {
		s.Annotate(found)
		if strings.HasSuffix(via, "Required") {
			s.Require(found[0])
		}
		if value := found[0].Value; value != nil && strings.HasSuffix(via, "Required") {
			value.Requirements = append(value.Requirements, s.Requirement())
		}
	})
}

// listsFlags reports whether a template, or the symbol of a function, leads to pflag's own list of flags.
func listsFlags(text string) bool {
	return strings.Contains(text, ".FlagUsages") || strings.Contains(text, ".UsageString") ||
		text == library.Cobra+".Command.Usage" || text == library.Pflag+".FlagSet.PrintDefaults" || text == library.Pflag+".UnquoteUsage"
}

func methodNamed(name string) method {
	if run := flagMethod(name); run != nil {
		return run
	}
	if run := treeMethod(name); run != nil {
		return run
	}
	switch name {
	case "Execute", "ExecuteContext", "ExecuteC", "ExecuteContextC":
		return func(c *Command, call *eval.Call) eval.Value {
			call.Share(call.Args...)
			if c.execute(); call.Results == 2 {
				return eval.Tuple{c.root().somewhereBelow(), eval.Free()}
			}
			return call.Free()
		}
	case "ArgsLenAtDash", "ValidateArgs":
		return func(c *Command, call *eval.Call) eval.Value {
			c.lib.Counted()
			return call.Free()
		}
	case "SetArgs":
		return func(c *Command, call *eval.Call) eval.Value {
			c.Rewritten = c.Rewritten || c.lib.Rewrites(call.Args[0])
			return adapter.Harmless(call)
		}
	case "Name":
		return func(c *Command, call *eval.Call) eval.Value {
			if name := c.name(); name.Known {
				return &eval.Const{Text: name.Text, At: name.At}
			}
			return call.Lost()
		}
	case "HelpFunc", "UsageFunc", "FlagErrorFunc":
		return func(*Command, *eval.Call) eval.Value { return harmlessFunc }
	case "SetHelpFunc", "SetUsageFunc", "SetFlagErrorFunc":
		return func(c *Command, call *eval.Call) eval.Value {
			c.Explains = c.Explains || name == "SetFlagErrorFunc"
			c.OwnFlagHelp = c.OwnFlagHelp || name != "SetFlagErrorFunc" && !call.Mentions(call.Args[0], listsFlags)
			c.lib.afterParsing(call.Args[0])
			return nil
		}
	case "SetHelpTemplate", "SetUsageTemplate":
		return func(c *Command, call *eval.Call) eval.Value {
			c.OwnFlagHelp = c.OwnFlagHelp || !listsFlags(c.lib.Name(call.Args[0]).Text)
			return nil
		}
	case "SetHelpCommand":
		return func(c *Command, call *eval.Call) eval.Value {
			return c.lib.Each(call.Args[0], func(help *Command) eval.Value {
				help.Claimed, c.help = true, &helpCommand{help, call.Guard}
				return nil
			})
		}
	case "SetHelpCommandGroupID":
		return func(c *Command, call *eval.Call) eval.Value {
			if c.HelpGroup = c.lib.Name(call.Args[0]); !call.Logic.Together(call.Guard, c.When) {
				c.HelpGroup = model.Name{}
			}
			return nil
		}
	case "CommandPath", "CalledAs", "DisplayName", "UseLine", "Runnable", "HasAlias", "IsAvailableCommand":
		// These differ from one command to the next, so shared code may tell commands apart by them.
		return func(_ *Command, call *eval.Call) eval.Value { return call.Lost() }
	}
	return func(c *Command, call *eval.Call) eval.Value {
		// Help, usage and completion scripts are uses of a command, and merge its flags.
		if strings.HasPrefix(name, "Gen") || name == "Help" || name == "Usage" || name == "UsageString" {
			c.Claimed = true
			c.merge()
		}
		return adapter.Harmless(call)
	}
}

func flagMethod(name string) method {
	switch name {
	case "Flags", "PersistentFlags":
		return func(c *Command, _ *eval.Call) eval.Value {
			if name == "Flags" {
				c.fill(localField)
				return c.local.Pointer()
			}
			c.fill(persistentField)
			return c.persistent.Pointer()
		}
	case "LocalFlags", "InheritedFlags", "NonInheritedFlags", "LocalNonPersistentFlags":
		return func(c *Command, _ *eval.Call) eval.Value {
			c.merge()
			c.Claimed = true
			return c.part(strings.Replace(name, "NonInherited", "Local", 1)).Pointer()
		}
	case "Flag":
		return func(c *Command, call *eval.Call) eval.Value {
			return c.local.Lookup(call.Args[0], c.everything(), name)
		}
	case "RegisterFlagCompletionFunc":
		return func(c *Command, call *eval.Call) eval.Value {
			c.lib.afterParsing(call.Args[1])
			return c.local.Mark(call.Args[0], c.everything(), name, nil)
		}
	case "MarkFlagsRequiredTogether", "MarkFlagsOneRequired", "MarkFlagsMutuallyExclusive":
		return func(c *Command, call *eval.Call) eval.Value {
			c.markGroup(name, call.Args[0])
			return nil
		}
	case "InitDefaultHelpFlag", "InitDefaultVersionFlag", "ParseFlags":
		return func(c *Command, call *eval.Call) eval.Value {
			c.merge()
			c.Claimed = c.Claimed || name == "ParseFlags"
			if c.initFlag(name); name == "ParseFlags" {
				c.lib.BeforeParsing()
			}
			return call.Free()
		}
	case "ResetFlags":
		return func(c *Command, _ *eval.Call) eval.Value {
			c.resetFlags()
			return nil
		}
	case "SetGlobalNormalizationFunc":
		return func(c *Command, call *eval.Call) eval.Value {
			c.normalise(call.Args[0])
			return nil
		}
	}
	switch {
	case strings.HasPrefix(name, "MarkFlag"):
		return func(c *Command, call *eval.Call) eval.Value { return mark(c.local, name, call.Args[0]) }
	case strings.HasPrefix(name, "MarkPersistentFlag"):
		return func(c *Command, call *eval.Call) eval.Value { return mark(c.persistent, name, call.Args[0]) }
	}
	return nil
}

// doc is the package that writes manuals, which only reads commands.
type doc struct{}

func (doc) Func(string) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		c.Expose(eval.Exposure{How: eval.Used}, c.Args...)
		return nil
	}
}
