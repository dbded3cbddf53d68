package kong

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/model"
)

// grammar is one call of kong.New, and the tag of the parser that it returns.
type grammar struct {
	*Library
	root      *command
	commands  []*command
	envPrefix *model.Name // what DefaultEnvars was given
	namer     eval.Value
	ignored   []*regexp.Regexp
	vars      vars
	moreVars  bool
	// blind is set when it is not known which fields count.
	blind bool
	// extensions add what options bring, after the grammar's own fields.
	extensions []func()
	bound      []eval.Value

	// active holds the struct types that are being read, outermost first.
	active []*ir.Type
	// expanded holds the struct types that have been read, and repeats counts those that were read again.
	expanded map[string]bool
	repeats  int

	// receivers are the named types of the grammar, in order.
	receivers   []*ir.Type
	received    map[string]bool
	parsed, ran bool
}

// command is a command of a grammar.
type command struct {
	*model.Command
	groups groups
	// runsAlone is set when it needs no subcommand: it has a Run method, or one of them is its default.
	runsAlone bool
	// passesOn is set when its default command takes arguments.
	passesOn bool
}

func (l *Library) build(value, options eval.Value) *grammar {
	g := &grammar{Library: l, vars: vars{}, expanded: map[string]bool{}, received: map[string]bool{}, root: &command{Command: l.NewCommand(&dialect, l.Here(), nil)}}
	g.root.Name, g.root.Summary, g.root.Reserved = l.ProgramName(), l.Name(eval.Nil{}), []model.Reserved{helpFlag}
	g.root.Executed, g.root.Claimed, g.root.Runs, g.commands = true, true, l.Guard, []*command{g.root}
	g.root.Nested = l.Parsed
	unknown := func() {
		g.moreVars = true
		g.forgetHelp()
		g.opens(g.root, "one of kong's options is not known")
	}
	if l.Items(options, func(v eval.Value) {
		l.Do(v, func(v eval.Value) {
			if o, ok := v.(*option); ok {
				o.apply(g)
			} else if box, boxed := v.(*eval.Box); !boxed || box.Type.PkgPath() != library.Kong || box.Type.Kind == reflect.Func {
				l.Escape(v)
				unknown()
			} else if box.Type.ShortName() == "Vars" {
				g.addVars(box.Value)
			}
		})
	}) {
		unknown()
	}
	g.fillFrom(g.root, value, part{})
	for _, extension := range g.extensions {
		extension()
	}
	for _, c := range g.commands {
		c.describeContract()
	}
	l.Escape(g.bound...)
	return g
}

// forgetHelp stops claims about the automatic help flag, which is gone or may have been changed.
func (g *grammar) forgetHelp() {
	for _, c := range g.commands {
		c.Reserved = nil
	}
}

// Read implements eval.Tag.
func (g *grammar) Read(field string) {
	if field == "Model" {
		g.forgetHelp()
	}
}

// Expose implements eval.Tag. Code that is handed the parser or its context may run the commands.
func (g *grammar) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How == eval.Escaped {
		g.Later(func() {
			g.parse()
			g.run()
		})
	}
}

func (g *grammar) opens(c *command, why string) {
	opening := model.Opening{Moment: g.Now(), Place: c.Place, Why: why}
	c.Persistent.Open.Add(opening)
	c.ChildrenOpen.Add(opening)
}

// extend adds the struct that v points to: as the command with the given name and help, or else to the root.
func (g *grammar) extend(v, tags eval.Value, named []eval.Value) {
	when := g.Guard
	g.extensions = append(g.extensions, func() {
		g.Under(when, func() {
			texts, known := g.texts(tags)
			t := g.parseTag(reflect.StructTag(strings.Join(texts, " ")))
			switch {
			case !known:
				g.opens(g.root, "the tags of an option are not known")
			case named == nil:
				g.fillFrom(g.root, v, part{prefix: t.get("prefix"), envPrefix: t.get("envprefix"), xorPrefix: t.get("xorprefix"), vars: vars{}.with(t)})
			default:
				g.Do(named[0], func(name eval.Value) {
					p := part{tag: t, vars: vars{}.with(t)}
					c := g.command(g.root, g.Name(name), p)
					c.Summary, p.at = g.Name(named[1]), c.At
					g.fillFrom(c, v, p)
				})
			}
		})
	})
}

// fillFrom is fill for the struct that the interface value v points to, which the command line then sets.
func (g *grammar) fillFrom(c *command, v eval.Value, outer part) {
	if g.blind || !g.parts(v, outer, func(p part) { g.read(c, p) }) {
		g.opens(c, "its grammar is not known")
	}
	g.Escape(v)
}

// read gives c what the struct p declares.
func (g *grammar) read(c *command, p part) {
	g.receives(p.typ)
	c.runsAlone = c.runsAlone || g.HasMethod(p.typ, "Run", false)
	if !g.within(p.typ, func() { g.fill(c, g.visible(c, p)) }) {
		g.opens(c, "its grammar holds itself, or one part too many times")
	}
}

// within calls read for a struct type of the grammar, and reports whether it did.
// It does not for a type that holds itself, nor once types have been read again too often.
func (g *grammar) within(t *ir.Type, read func()) bool {
	if t.Name != "" {
		if g.expanded[t.Name] {
			g.repeats++
		}
		if g.expanded[t.Name] && g.repeats > limit.Repeats.Value || slices.ContainsFunc(g.active, t.Identical) {
			return false
		}
		g.expanded[t.Name] = true
	}
	g.active = append(g.active, t)
	read()
	g.active = g.active[:len(g.active)-1]
	return true
}

// visible returns the fields of p that kong looks at.
func (g *grammar) visible(c *command, p part) []part {
	fields, complete := g.fields(p)
	if !complete {
		g.opens(c, "a part of its grammar is not known")
	}
	return slices.DeleteFunc(fields, func(f part) bool {
		return slices.ContainsFunc(g.ignored, func(re *regexp.Regexp) bool { return re.MatchString(p.typ.ShortName() + "." + f.name) })
	})
}

// fill gives c the flags and commands that fields declare.
func (g *grammar) fill(c *command, fields []part) {
	for _, f := range fields {
		g.Under(f.when, func() {
			name := g.nameOf(f)
			g.receives(f.typ)
			switch isStruct := f.typ.Kind == reflect.Struct; {
			case f.tag.has("arg") && (!isStruct || !g.branches(f)):
				c.Positionals = append(c.Positionals, model.Positional{
					Flag: g.value(name, f), When: g.Guard, Repeated: f.typ.Kind == reflect.Slice || f.typ.Kind == reflect.Map,
				})
				if f.tag.has("passthrough") {
					c.FlagsFirst = model.Yes
				}
			case isStruct && (f.tag.has("cmd") || f.tag.has("arg")):
				if f.tag.has("arg") {
					name.Text = "<" + name.Text + ">"
				}
				child := g.command(c, name, f)
				f.prefix, f.xorPrefix = "", ""
				if g.read(child, f); f.tag.has("arg") && len(child.Positionals) > 0 {
					child.Positionals = child.Positionals[1:] // the first is the branch itself
				}
			default:
				flag := g.flag(name, f)
				g.AddFlag(c.Persistent, flag)
				c.groups.add(flag, f)
			}
		})
	}
}

// branches reports whether the struct of an argument holds more of the grammar, as opposed to being a value that decodes itself.
func (g *grammar) branches(f part) bool {
	fields, _ := g.fields(f)
	return slices.ContainsFunc(fields, func(inner part) bool { return inner.tag.has("arg") })
}

func (g *grammar) nameOf(f part) model.Name {
	name := model.Name{Text: f.tag.get("name"), Known: true}
	switch {
	case name.Text != "":
	case g.namer != nil:
		name = g.Name(g.Call(g.namer, 1, eval.String(f.name)))
	default:
		name.Text = dashed(f.name)
	}
	return model.Name{Text: f.prefix + name.Text, Known: name.Known, Place: model.Place{At: f.at, Trace: g.Trace}}
}

// beside returns text as written where name is.
func beside(name model.Name, text string) model.Name {
	return model.Name{Text: text, Known: true, Place: name.Place}
}

func aliases(name model.Name, t tag) (names []model.Name) {
	for _, alias := range (tag{"aliases": {t.get("aliases")}}).words("aliases") {
		names = append(names, beside(name, alias))
	}
	return names
}

func (g *grammar) command(parent *command, name model.Name, f part) *command {
	c := &command{Command: g.NewCommand(&dialect, name.Place, parent.Command)}
	if f.tag.has("hidden") {
		c.Hidden = model.Yes
	}
	if f.tag.has("passthrough") {
		c.RawArgs = model.Yes
	}
	parent.runsAlone = parent.runsAlone || f.tag.has("default")
	parent.passesOn = parent.passesOn || f.tag.get("default") == "withargs"
	c.Name, c.Aliases, c.Summary, c.Reserved = name, aliases(name, f.tag), g.expand(name, f, "help"), parent.Reserved
	g.commands = append(g.commands, c)
	return c
}
