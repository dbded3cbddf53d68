package kong

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// grammar is one call of kong.New, and the tag of the parser that it returns.
type grammar struct {
	*Library
	root     *model.Command
	commands []*model.Command
	namer    eval.Value
	ignored  []*regexp.Regexp
	vars     vars
	moreVars bool
	// blind is set when it is not known which fields count.
	blind bool
	// extensions add what options bring, after the grammar's own fields.
	extensions []func()
	bound      []eval.Value
}

func (l *Library) build(value, options eval.Value) *grammar {
	g := &grammar{Library: l, vars: vars{}, root: l.NewCommand(&dialect, l.Here(), nil)}
	g.root.Name, g.root.Summary, g.root.Reserved = l.ProgramName(), l.Name(eval.Nil{}), []model.Reserved{helpFlag}
	g.root.Executed, g.root.Claimed, g.root.Runs, g.commands = true, true, l.Guard, []*model.Command{g.root}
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

// Expose implements eval.Tag.
func (*grammar) Expose(*eval.Struct, *eval.Ptr, eval.Exposure) {}

func (g *grammar) opens(c *model.Command, why string) {
	opening := model.Opening{Moment: g.Now(), Place: c.Place, Why: why}
	c.Persistent.Open.Add(opening)
	c.ChildrenOpen.Add(opening)
}

// extend adds the struct that v points to: as the command with the given name and help, or else to the root.
func (g *grammar) extend(v, tags eval.Value, command []eval.Value) {
	when := g.Guard
	g.extensions = append(g.extensions, func() {
		g.Under(when, func() {
			texts, known := g.texts(tags)
			t := g.parseTag(reflect.StructTag(strings.Join(texts, " ")))
			switch {
			case !known:
				g.opens(g.root, "the tags of an option are not known")
			case command == nil:
				g.fillFrom(g.root, v, part{prefix: t.get("prefix"), vars: vars{}.with(t)})
			default:
				g.Do(command[0], func(name eval.Value) {
					p := part{tag: t, vars: vars{}.with(t)}
					c := g.command(g.root, g.Name(name), p)
					c.Summary, p.at = g.Name(command[1]), c.At
					g.fillFrom(c, v, p)
				})
			}
		})
	})
}

// fillFrom is fill for the struct that the interface value v points to, which the command line then sets.
func (g *grammar) fillFrom(c *model.Command, v eval.Value, outer part) {
	if g.blind || !g.parts(v, outer, func(p part) { g.fill(c, g.visible(c, p)) }) {
		g.opens(c, "its grammar is not known")
	}
	g.Escape(v)
}

// visible returns the fields of p that kong looks at.
func (g *grammar) visible(c *model.Command, p part) []part {
	fields, complete := g.fields(p)
	if !complete {
		g.opens(c, "a part of its grammar is not known")
	}
	return slices.DeleteFunc(fields, func(f part) bool {
		return slices.ContainsFunc(g.ignored, func(re *regexp.Regexp) bool { return re.MatchString(p.typ.ShortName() + "." + f.name) })
	})
}

// fill gives c the flags and commands that fields declare.
func (g *grammar) fill(c *model.Command, fields []part) {
	for _, f := range fields {
		g.Under(f.when, func() {
			name := g.nameOf(f)
			switch isStruct := f.typ.Kind == reflect.Struct; {
			case f.tag.has("arg") && (!isStruct || !g.branches(f)):
				c.Positionals = append(c.Positionals, model.Positional{
					Flag: g.value(name, f), When: g.Guard, Repeated: f.typ.Kind == reflect.Slice || f.typ.Kind == reflect.Map,
				})
			case isStruct && (f.tag.has("cmd") || f.tag.has("arg")):
				if f.tag.has("arg") {
					name.Text = "<" + name.Text + ">"
				}
				child := g.command(c, name, f)
				f.prefix = ""
				if g.fill(child, g.visible(child, f)); f.tag.has("arg") && len(child.Positionals) > 0 {
					child.Positionals = child.Positionals[1:] // the first is the branch itself
				}
			default:
				g.AddFlag(c.Persistent, g.flag(name, f))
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
	for _, alias := range strings.FieldsFunc(t.get("aliases"), func(r rune) bool { return r == ',' || r == ' ' }) {
		names = append(names, beside(name, alias))
	}
	return names
}

func (g *grammar) command(parent *model.Command, name model.Name, f part) *model.Command {
	c := g.NewCommand(&dialect, name.Place, parent)
	c.Name, c.Aliases, c.Summary, c.Reserved = name, aliases(name, f.tag), g.expand(name, f, "help"), parent.Reserved
	g.commands = append(g.commands, c)
	return c
}
