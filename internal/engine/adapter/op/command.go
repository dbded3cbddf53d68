package op

import (
	"github.com/opvet/opvet/internal/engine/adapter/cobra"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// text returns a string that counts as written at a part of the projection.
func (p *projection) text(text string, at binding.Part) *eval.Const {
	return &eval.Const{Text: text, At: p.declared.locate(at)}
}

// newCommand makes the cobra.Command that Mount makes. open is the function that Mount was given.
func (p *projection) newCommand(table *binding.Command, open eval.Value) *cobra.Command {
	l := p.lib
	var aliases []eval.Value
	for i, alias := range p.declared.Aliases {
		aliases = append(aliases, p.text(alias, binding.Part{Field: "Aliases", Index: i}))
	}
	run := &eval.Native{Run: func(c *eval.Call) eval.Value {
		c.Do(open, func(open eval.Value) {
			if open != (eval.Nil{}) {
				c.Escape(c.Call(open, 3, c.Args[0]))
			}
		})
		return c.Free()
	}}
	description, summary := p.description()
	return l.cobra.New(p.At,
		eval.Field{Name: "Use", Value: p.text(table.UseLine(), binding.Part{Field: "Path", Index: len(table.Path) - 1})},
		eval.Field{Name: "Aliases", Value: l.NewSlice(aliases...)},
		eval.Field{Name: "Short", Value: summary},
		eval.Field{Name: "Long", Value: description},
		eval.Field{Name: "Example", Value: p.example()},
		eval.Field{Name: "Hidden", Value: l.Field(p.command, "Hidden", nil)},
		eval.Field{Name: "Deprecated", Value: l.Field(p.command, "Deprecated", nil)},
		eval.Field{Name: "GroupID", Value: l.Field(p.command, "Group", nil)},
		eval.Field{Name: "Args", Value: l.validator(table.Positionals)},
		eval.Field{Name: "RunE", Value: run},
	)
}

// validator returns the validator of cobra's that takes as many arguments as the positionals do.
func (l *lib) validator(positionals []*binding.Option) eval.Value {
	least := 0
	for i, o := range positionals {
		if o.MustBeTyped() {
			least = i + 1
		}
	}
	if n := len(positionals); n > 0 && positionals[n-1].Repeated {
		return l.Call(&eval.Func{Sym: library.Cobra + ".MinimumNArgs"}, 1, eval.Int(least))
	}
	return l.Call(&eval.Func{Sym: library.Cobra + ".RangeArgs"}, 1, eval.Int(least), eval.Int(len(positionals)))
}

// description returns the projection's own description, or else its operation's, and the first line of that.
func (p *projection) description() (description, summary eval.Value) {
	l := p.lib
	own, title := l.Name(l.Field(p.command, "Description", nil)), l.Name(l.Field(l.Field(p.op.spec, "MCP", nil), "Title", nil))
	for _, candidate := range []model.Name{own, p.op.Tool.Description, title} {
		if !candidate.Known {
			return eval.Lost(), eval.Lost()
		}
		if candidate.Text != "" {
			whole, line := binding.Describe(candidate.Text)
			return &eval.Const{Text: whole, At: candidate.At}, &eval.Const{Text: line, At: candidate.At}
		}
	}
	return eval.Nil{}, eval.Nil{}
}

// example returns the examples as the one text that help shows. Projection.Examples has the place of each.
func (p *projection) example() eval.Value {
	switch {
	case p.MoreExamples:
		return eval.Lost()
	case len(p.Examples) == 0:
		return eval.Nil{}
	}
	texts := make([]string, len(p.Examples))
	for i, example := range p.Examples {
		texts[i] = example.Text
	}
	return &eval.Const{Text: binding.Example(texts), At: p.Examples[0].At, Computed: true}
}

// defineFlags puts the final spellings in the command's set, where they meet whatever the program adds later.
func (p *projection) defineFlags(mount *model.Mount) {
	l, set := p.lib, mount.Command.Local
	name := func(text string, at binding.Part) model.Name { return l.Name(p.text(text, at)) }
	define := func(flag *model.Flag, o *binding.Option) {
		mount.Flags[flag] = o
		set.Entries = append(set.Entries, model.Entry{Flag: flag, Moment: l.Now(), Given: l.Guard, Key: flag.Name.Text})
	}
	for i := range mount.Table.Options {
		o := &mount.Table.Options[i]
		part := func(field string, index int) binding.Part {
			return binding.Part{Field: "Flags", Key: o.Key, FlagField: field, Index: index}
		}
		if o.File {
			file := model.NewFlag(name(o.FileFlag(), part("File", 0)), "string")
			file.Usage = name(o.FileUsage(), part("File", 0))
			define(file, o)
		}
		if o.Positional || o.Inherit {
			continue
		}
		flag := model.NewFlag(name(o.Name, part("Name", 0)), o.FlagType())
		flag.Short, flag.Usage, flag.Required = name(o.Short, part("Short", 0)), name(o.Description, part("Description", 0)), o.MustBeTyped()
		if o.Env != "" {
			flag.Env = []model.Name{name(o.Env, part("Env", 0))}
		}
		if !o.Parse && !o.Pairs && o.Split == "" { // otherwise a word is more, or something else, than a choice
			for _, choice := range o.Choices {
				flag.Choices = append(flag.Choices, binding.Word(choice))
			}
		}
		for j, alias := range o.Aliases {
			flag.Aliases = append(flag.Aliases, name(alias, part("Aliases", j)))
		}
		define(flag, o)
	}
	for _, automatic := range mount.Table.Automatic {
		flag := model.NewFlag(name(automatic, binding.Part{}), "bool")
		flag.Usage = name(binding.AutomaticUsage(automatic), binding.Part{})
		define(flag, nil)
	}
}
