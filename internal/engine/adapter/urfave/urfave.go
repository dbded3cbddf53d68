// Package urfave models urfave/cli v1, v2 and v3.
package urfave

import (
	"reflect"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Library is one major version in one evaluation.
type Library struct {
	*literal.Commands
	// v2 is set for v1 too, which differs only where v1 is asked for.
	v1, v2  bool
	dialect *model.Dialect
	// listed holds the names that Names has returned, and defined the places where those of flags are written.
	listed  map[*eval.Const]bool
	defined map[ir.Loc]bool
	nodes   map[*literal.Node]*node
	flags   map[flagKey]*flag
	foreign map[*eval.Cell]*flag // see foreignFlag
	// hooked is the command whose hook is running, and acting the same if that is an Action whose arguments are judged.
	hooked, acting *node
}

// Install adds the models to an evaluation.
func Install(env *adapter.Env) {
	for _, path := range []string{library.UrfaveV1, library.UrfaveV2, library.UrfaveV3} {
		l := &Library{
			Commands: &literal.Commands{Env: env, Path: path, Below: []string{"Commands", "Subcommands"}, Action: "Action"},
			v1:       path == library.UrfaveV1, v2: path != library.UrfaveV3,
			flags: map[flagKey]*flag{}, foreign: map[*eval.Cell]*flag{}, nodes: map[*literal.Node]*node{},
		}
		l.listed, l.defined = map[*eval.Const]bool{}, map[ir.Loc]bool{}
		l.Grow, l.Escaped = l.grow, func(c *literal.Command) { l.eachFlag(c, (*flag).bind) }
		l.dialect = l.newDialect()
		env.Libraries[path] = l
	}
}

func (l *Library) before(version string) bool { return l.Before(l.Path, version) }

// refusesNamesakes reports whether Run fails on siblings that share a name.
func (l *Library) refusesNamesakes() bool { return l.v2 && !l.v1 && !l.before("v2.27.1") }

// Tag implements eval.Tagger.
func (l *Library) Tag(s *eval.Struct) eval.Tag {
	if name := s.Type.ShortName(); name != "Command" && name != "App" {
		return nil
	}
	return l.Identify(s)
}

func (l *Library) newDialect() *model.Dialect {
	d := &model.Dialect{
		Library: "urfave/cli", Dashes: "--", ReadsShorthands: true, Syntax: l.syntax(),
		Automatic:   []string{"help", "h", "version", "v", "generate-bash-completion", "generate-shell-completion"},
		Unreachable: "typing it runs %q",
		Getters:     gettersByType(),
		BadNames: []model.NameForm{
			{Characters: ", ", Effect: "is cut at its first comma or space, so nobody can pass the rest; other spellings go in Aliases"},
			{Prefix: "-", Characters: "=", Effect: `begins with a dash or holds "=", so nobody can pass it as written`},
		},
	}
	switch {
	case l.v2:
		d.BadNames[1].Effect = `begins with a dash or holds "="; running its command panics`
		d.Redefined = "running the command panics"
		d.Repeated = d.Redefined
		if l.v1 { // a comma parts the spellings in a name
			d.BadNames = d.BadNames[1:]
		}
		if l.refusesNamesakes() {
			d.Unreachable = "Run fails instead of choosing between it and %q"
		}
		return d
	case l.before("v3.14.0"):
		d.Redefined = "typing it sets only the earlier flag"
	default:
		d.Redefined = "Run fails, whatever the command line"
		d.Repeated = d.Redefined
	}
	d.ShorthandClash, d.InheritsByDefault = "%q accepts the inherited flag under none of its names", true
	return d
}

// Var implements eval.Variables.
func (l *Library) Var(name string) eval.Value {
	switch name {
	case "HelpFlag", "VersionFlag":
		return ownFlag{}
	case "DefaultInverseBoolPrefix":
		return eval.String("no-")
	}
	return nil
}

// ownFlag is the help or version flag as the library has it.
type ownFlag struct{ eval.Host }

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	if makes := l.sources(name); makes != nil {
		return makes
	}
	receiver, method, isMethod := strings.Cut(name, ".")
	switch {
	case name == "NewApp":
		return func(c *eval.Call) eval.Value {
			s := &eval.Struct{Type: adapter.StructType(l.Path, "App"), At: c.Trace.At}
			if version := l.defaultVersion(); version != "" {
				s.Fields = []eval.Field{{Name: "Version", Value: eval.String(version)}}
			}
			s.Tag = l.Tag(s)
			return c.NewPtr(s)
		}
	case name == "NewContext":
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args[1])
			return &eval.Unknown{NonZero: true}
		}
	case name == "Exit" || name == "NewExitError":
		return adapter.Returns(l.Failure())
	case !isMethod && strings.HasSuffix(name, "HelpAndExit"):
		return func(c *eval.Call) eval.Value {
			c.Exit(logic.True)
			return nil
		}
	case name == "HandleExitCoder": // which may exit
		return func(c *eval.Call) eval.Value {
			c.Counted()
			return adapter.Harmless(c)
		}
	case !isMethod:
	case receiver == "Args":
		return func(c *eval.Call) eval.Value { return l.argumentsMethod(c, method) }
	case receiver == "App" || receiver == "Command" || receiver == "Context":
		return eval.Split(l.commandMethod(receiver, method), 0)
	case method == "Names":
		return eval.Split(l.names, 0)
	case method == "GetName" && l.v1:
		return eval.Split(func(c *eval.Call) eval.Value {
			return l.list(c.Field(l.flagValue(c.Args[0]), "Name", ir.Basic(reflect.String)))
		}, 0)
	case method == "Apply" || method == "ApplyWithError": // to a flag set of the program's
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args[1:]...)
			return c.Free()
		}
	case method == "Get" && l.v2 && strings.HasSuffix(receiver, "Flag"):
		return func(c *eval.Call) eval.Value {
			name := c.Field(c.Load(c.Args[0]), "Name", nil)
			return c.Each(c.Args[1], func(ctx eval.Value) eval.Value { return l.read(c, l.nodeOf(ctx), method, name) })
		}
	case method == "Get" || method == "IsSet" || method == "Count" || method == "GetValue":
		return func(c *eval.Call) eval.Value {
			l.takeName(c.Field(l.flagValue(c.Args[0]), "Name", nil))
			return c.Lost()
		}
	case strings.HasPrefix(method, "Get") || method == "IsLocal" || method == "IsVisible" || method == "IsRequired":
		return (*eval.Call).Lost
	}
	return func(c *eval.Call) eval.Value {
		adapter.Harmless(c)
		return c.Free()
	}
}

func (l *Library) commandMethod(receiver, method string) eval.Intrinsic {
	switch method {
	case "Run", "RunContext", "RunAndExitOnError", "RunAsSubcommand":
		// In these cases a context brings the flags of another tree along.
		nested := method == "RunAsSubcommand" || l.v2 && receiver == "Command"
		return func(c *eval.Call) eval.Value {
			c.Share(c.Args[1:]...)
			l.TakeAll() // a tree that a hook runs may read the flags of the hook's command
			l.EachCommand(c.Args[0], func(cmd *literal.Command) { cmd.Execute(nested || !l.v2 && l.Parsed) })
			if n := l.nodeOf(c.Args[0]); n != nil && len(c.Args) > 1 {
				n.Rewritten = l.Rewrites(c.Args[len(c.Args)-1])
			}
			return c.Free()
		}
	case "Root":
		return func(c *eval.Call) eval.Value {
			if n := l.nodeOf(c.Args[0]); n != nil && n.root().Executed {
				return n.root().Source.Pointer()
			}
			return l.somewhere(c)
		}
	case "Args", "NArg":
		return func(c *eval.Call) eval.Value { return l.arguments(c, method) }
	case "Parent":
		return l.parentContext
	case "Command", "VisibleCommands", "Lineage":
		return l.somewhere
	case "Walk":
		return func(c *eval.Call) eval.Value {
			l.EachCommand(c.Args[0], func(cmd *literal.Command) {
				cmd.Walk(func(cmd *literal.Command) { c.Call(c.Args[1], 1, cmd.Pointer()) })
			})
			return c.Free()
		}
	case "Names", "HasName", "FullName", "FlagNames", "LocalFlagNames", "GlobalFlagNames", "VisibleFlags", "VisiblePersistentFlags":
		// These differ from one command to the next, so shared code may tell commands apart by them.
		return (*eval.Call).Lost
	}
	if method == "Path" && !l.v2 {
		return (*eval.Call).Lost
	}
	if _, ok := getters[strings.TrimPrefix(method, "Global")]; ok {
		return func(c *eval.Call) eval.Value { return l.read(c, l.nodeOf(c.Args[0]), method, c.Args[1]) }
	}
	return func(c *eval.Call) eval.Value {
		if method == "NumFlags" {
			l.Intake().Counts = true
		}
		if strings.HasPrefix(method, "To") { // documentation is a use of a command
			c.Expose(eval.Exposure{How: eval.Used}, c.Args[0])
		}
		return c.Free()
	}
}

// somewhere returns parts of the receiver's tree, without knowing which. Until the tree runs, the program may add to them.
func (l *Library) somewhere(c *eval.Call) eval.Value {
	if !l.Parsed {
		l.EachCommand(c.Args[0], func(cmd *literal.Command) { cmd.Opens() })
	}
	return c.Lost()
}
