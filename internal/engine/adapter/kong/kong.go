// Package kong models alecthomas/kong, whose grammar is a struct type and its tags.
package kong

import (
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// kong checks a flag only against those that it has met before, so the order of fields decides what a clash does.
const inheritedClash = "kong.New fails or, if it meets the inherited flag later, %q never gets its own"

var dialect = model.Dialect{
	Library: "kong", Dashes: "--",
	Syntax: &model.Syntax{
		DemandsCommand: true, ChecksPath: true, DefaultsCount: true, ChecksLast: true, Contiguous: true,
		Clusters: true, NoDashValues: true, MoreBools: []string{"yes", "no"}, Flags: []string{"help", "h"},
	},
	Redefined: "kong.New fails", Repeated: "kong.New fails",
	Shadowed: inheritedClash, ShorthandClash: inheritedClash,
	Unreachable: "typing it reaches only one of this command and %q", Namesake: "kong.New fails",
	LongShorthand: "is more than one character; kong.New fails", WideShorthands: true,
}

var helpFlag = model.Reserved{
	Name: "help", Short: "h",
	Retyped: "passing it to %q only prints the help", Taken: "passing it to %q only prints the help",
}

// Library is kong in one evaluation.
type Library struct{ *adapter.Env }

// Install adds the model to an evaluation.
func Install(env *adapter.Env) { env.Libraries[library.Kong] = &Library{env} }

func (l *Library) before(version string) bool { return l.Before(library.Kong, version) }

// option is a kong.Option.
type option struct {
	eval.Host
	lib   *Library
	apply func(*grammar)
	holds []eval.Value
}

// Expose implements eval.Exposer.
func (o *option) Expose(how eval.Exposure) {
	holds := o.holds
	o.holds = nil // what it holds may hold it
	o.lib.Expose(how, holds...)
	o.holds = holds
}

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	switch name {
	case "New", "Must", "Parse":
		return func(c *eval.Call) eval.Value {
			switch g := l.build(c.Args[0], c.Args[1]); name {
			case "New":
				return eval.Tuple{g.handle("Kong"), eval.Lost()}
			case "Must":
				return g.handle("Kong")
			default:
				return g.parse(nil)
			}
		}
	case "Kong.Parse", "Trace":
		return func(c *eval.Call) eval.Value {
			return eval.Tuple{l.grammars(c.Args[0], func(g *grammar) eval.Value { return g.parse(c.Args[1]) }), eval.Free()}
		}
	case "Context.Run", "Context.RunNode":
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args[1:]...)
			l.grammars(c.Args[0], func(g *grammar) eval.Value {
				g.run()
				return nil
			})
			return c.Lost()
		}
	case "Kong.Fatalf", "Context.Fatalf":
		return nil // the evaluator knows what these do
	}
	return func(c *eval.Call) eval.Value {
		if apply := l.option(name, c.Args); apply != nil {
			return &option{lib: l, apply: apply, holds: c.Args}
		}
		if strings.Contains(name, ".") {
			c.Escape(c.Args[1:]...) // hooks and Run methods get what is bound
			return c.Free()
		}
		if c.Results != 1 || name == "ExpandPath" || name == "Visit" || name == "ApplyDefaults" {
			c.Escape(c.Args...)
			return c.Free()
		}
		// Most options only hand values to hooks, which run once the grammar has been read.
		return &option{lib: l, holds: c.Args, apply: func(g *grammar) { g.bound = append(g.bound, c.Args...) }}
	}
}

// option returns what the option of that name does to a grammar, or nil.
func (l *Library) option(name string, args []eval.Value) func(*grammar) {
	switch name {
	case "Name":
		return func(g *grammar) { g.root.Name = l.Name(args[0]) }
	case "Description":
		return func(g *grammar) { g.root.Summary = l.Name(args[0]) }
	case "NoDefaultHelp":
		return (*grammar).forgetHelp
	case "PostBuild":
		return func(g *grammar) {
			g.forgetHelp()
			l.Escape(args[0])
		}
	case "Configuration", "Resolvers":
		return func(g *grammar) { g.root.Configured, g.bound = true, append(g.bound, args...) }
	case "DefaultEnvars":
		return func(g *grammar) { g.envPrefix = new(l.Name(args[0])) }
	case "FlagNamer":
		return func(g *grammar) { g.namer = args[0] }
	case "IgnoreFields":
		return func(g *grammar) {
			patterns, known := l.texts(args[0])
			for _, pattern := range patterns {
				re, err := regexp.Compile(pattern)
				if known = known && err == nil; known {
					g.ignored = append(g.ignored, re)
				}
			}
			g.blind = g.blind || !known
		}
	case "Embed":
		return func(g *grammar) { g.extend(args[0], args[1], nil) }
	case "DynamicCommand":
		return func(g *grammar) { g.extend(args[3], args[4], args[:2]) }
	}
	return nil
}

// texts returns the strings of a slice, if they are all known.
func (l *Library) texts(list eval.Value) (texts []string, known bool) {
	items, known := l.Exact(list)
	for _, item := range items {
		texts = append(texts, l.Name(item).Text)
	}
	return texts, known && !slices.ContainsFunc(items, func(item eval.Value) bool { return !l.Name(item).Known })
}
