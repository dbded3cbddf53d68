package kong

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/built"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// grammar is one call of kong.New, and the tag of the parser that it returns.
type grammar struct {
	*Library
	root      *command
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

	// receivers are the named types of the grammar, in order.
	receivers   []*ir.Type
	received    map[string]bool
	hooked, ran bool
}

// command is a command of a grammar.
type command struct {
	*built.Node[*command]
	parts  []part // the structs and the values that kong may call methods of when it runs
	groups groups
	// runsAlone is set when it needs no subcommand: it has a Run method, or one of them is its default.
	runsAlone bool
	// passesOn is set when its default command takes arguments.
	passesOn bool
}

func (l *Library) build(value, options eval.Value) *grammar {
	g := &grammar{Library: l, vars: vars{}, received: map[string]bool{}, root: new(command)}
	g.root.Node = built.New(l.Env, &dialect, l.ProgramName(), nil, g.root)
	g.root.Reserved = []model.Reserved{helpFlag}
	l.Execute(g.root.Command, nil) // New finds the faults of a grammar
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
	g.fillFrom(g.root, value, part{Member: l.Reflection()})
	for _, extension := range g.extensions {
		extension()
	}
	for _, c := range g.root.All() {
		g.describeContract(c)
	}
	l.Escape(g.bound...)
	return g
}

// forgetHelp stops claims about the automatic help flag, which is gone or may have been changed.
func (g *grammar) forgetHelp() {
	for _, c := range g.root.All() {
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
			g.runHooks()
			g.run()
		})
	}
}

func (g *grammar) opens(c *command, why string) {
	c.Opens(model.Opening{Moment: g.Now(), Place: c.Place, Why: why})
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
				g.fillFrom(g.root, v, part{Member: g.Reflection(), prefix: t.First("prefix"), envPrefix: t.First("envprefix"), xorPrefix: t.First("xorprefix"), vars: vars{}.with(t)})
			default:
				g.Do(named[0], func(name eval.Value) {
					p := part{Member: g.Reflection(), tag: t, vars: vars{}.with(t)}
					c := g.command(g.root, g.Name(name), p)
					c.Summary, p.At = g.Name(named[1]), c.At
					g.fillFrom(c, v, p)
				})
			}
		})
	})
}

// fillFrom is fill for the struct that the interface value v points to, which the command line then sets.
func (g *grammar) fillFrom(c *command, v eval.Value, outer part) {
	if g.blind || !outer.parts(v, func(p part) { g.read(c, p) }) {
		g.opens(c, "its grammar is not known")
		g.Share(v)
	}
	g.Machine.Expose(eval.Exposure{How: eval.Escaped, Watched: true}, v) // its hooks may change any field
}

// read gives c what the struct p declares.
func (g *grammar) read(c *command, p part) {
	g.receives(c, p)
	c.runsAlone = c.runsAlone || g.HasMethod(p.Type, "Run", false)
	g.fill(c, g.visible(c, p))
}

// visible returns the fields of p that kong looks at.
func (g *grammar) visible(c *command, p part) []part {
	fields, complete := g.fields(c, p)
	if !complete {
		g.opens(c, "a part of its grammar is not known")
	}
	return slices.DeleteFunc(fields, func(f part) bool {
		return slices.ContainsFunc(g.ignored, func(re *regexp.Regexp) bool { return re.MatchString(p.Type.ShortName() + "." + f.Name) })
	})
}

// plainMappers are the values of the tag "type" with which a flag does no more than set its field.
var plainMappers = []string{"", "path", "existingfile", "existingdir", "counter"}

// fill gives c the flags and commands that fields declare.
func (g *grammar) fill(c *command, fields []part) {
	for _, f := range fields {
		g.Under(f.when, func() {
			name := g.nameOf(f)
			switch isStruct := f.Type.Kind == reflect.Struct; {
			case f.tag.Has("arg") && (!isStruct || !g.branches(f)):
				c.Positionals = append(c.Positionals, model.Positional{
					Flag: g.value(name, f), When: g.Guard, Repeated: f.Type.Kind == reflect.Slice || f.Type.Kind == reflect.Map,
				})
				if f.tag.Has("passthrough") {
					c.FlagsFirst = model.Yes
				}
				g.receives(c, f)
			case isStruct && (f.tag.Has("cmd") || f.tag.Has("arg")):
				if f.tag.Has("arg") {
					name.Text = "<" + name.Text + ">"
				}
				child := g.command(c, name, f)
				f.prefix, f.xorPrefix = "", ""
				if g.read(child, f); f.tag.Has("arg") && len(child.Positionals) > 0 {
					child.Positionals = child.Positionals[1:] // the first is the branch itself
				}
			default:
				flag := g.flag(name, f)
				g.AddFlag(c.Persistent, flag)
				c.groups.add(flag, f)
				if g.receives(c, f); slices.Contains(plainMappers, f.tag.First("type")) {
					f.Bind(flag)
				}
			}
		})
	}
}

// branches reports whether the struct of an argument holds more of the grammar, as opposed to being a value that decodes itself.
func (g *grammar) branches(f part) bool {
	fields, _ := g.fields(nil, f)
	return slices.ContainsFunc(fields, func(inner part) bool { return inner.tag.Has("arg") })
}

func (g *grammar) nameOf(f part) model.Name {
	name := model.Name{Text: f.tag.First("name"), Known: true}
	switch {
	case name.Text != "":
	case g.namer != nil:
		name = g.Name(g.Call(g.namer, 1, eval.String(f.Name)))
	default:
		name.Text = dashed(f.Name)
	}
	return model.Name{Text: f.prefix + name.Text, Known: name.Known, Place: model.Place{At: f.At, Trace: g.Trace}}
}

// beside returns text as written where name is.
func beside(name model.Name, text string) model.Name {
	return model.Name{Text: text, Known: true, Place: name.Place}
}

func aliases(name model.Name, t adapter.Tags) (names []model.Name) {
	for _, alias := range words(adapter.Tags{"aliases": {t.First("aliases")}}, "aliases") {
		names = append(names, beside(name, alias))
	}
	return names
}

func (g *grammar) command(parent *command, name model.Name, f part) *command {
	c := new(command)
	c.Node = built.New(g.Env, &dialect, name, parent.Node, c)
	if f.tag.Has("hidden") {
		c.Hidden = model.Yes
	}
	if f.tag.Has("passthrough") {
		c.RawArgs = model.Yes
	}
	parent.runsAlone = parent.runsAlone || f.tag.Has("default")
	parent.passesOn = parent.passesOn || f.tag.First("default") == "withargs"
	c.Aliases, c.Summary, c.Reserved = aliases(name, f.tag), g.expand(name, f, "help"), parent.Reserved
	return c
}
