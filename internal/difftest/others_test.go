package difftest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file writes the programs of urfave/cli v1, kingpin, go-flags, ff, hashicorp/cli and mcp-golang.

func goTypeOf(kind string) string {
	return cmp.Or(map[string]string{"Duration": "time.Duration", "StringSlice": "[]string"}[kind], strings.ToLower(kind))
}

// letter returns a shorthand as a rune, which is 0 for none.
func letter(short string) string {
	if short == "" {
		return "0"
	}
	return fmt.Sprintf("%q", short[0])
}

func urfave1Program(p *program) string {
	var fields func(c *command) string
	write := func(c *command) string {
		return "cli.Command{\n" + pick(p, "Aliases: "+p.strs(c.alias), "ShortName: "+p.str(c.alias)) + ",\n" + fields(c) + "}"
	}
	fields = func(c *command) string {
		var flags []code
		for _, o := range c.flags {
			flags = append(flags, func() string { return p.value("cli.Flag", func() string { return p.urfave1Flag(o) }) })
		}
		below := "Subcommands"
		if c.parent == nil {
			below = "Commands"
		}
		return fmt.Sprintf("Name: %s,\nFlags: %s,\n%s: %s,\nAction: %s,\n", p.str(c.name), p.list("cli.Flag", flags),
			below, p.list("cli.Command", p.subcommands(c, "cli.Command", write)), p.value("cli.ActionFunc", func() string { return p.urfave1Action(c) }))
	}
	return p.builder("*cli.App", "return &cli.App{\n"+pick(p, "", "Version: \"1.0\",\n")+fields(p.tree(2, true))+"}")
}

func (p *program) urfave1Flag(o *option) string {
	kind, value := o.kind, ", Value: "+sample(o.kind)
	switch kind {
	case "Bool":
		kind, value = "BoolT", ""
	case "StringSlice": // a single item would read as a number
		value = `, Value: &cli.StringSlice{"1", "2"}`
	}
	spellings := slices.DeleteFunc([]string{o.name, o.alias, o.short}, func(s string) bool { return s == "" })
	return fmt.Sprintf("%scli.%sFlag{Name: %s, Usage: %q%s}", pick(p, "", "&"), kind, p.str(strings.Join(spellings, pick(p, ",", ", "))), "sets "+o.name, value)
}

// urfave1Action returns a function that fails when a read gives the zero value, which is no flag's default.
func (p *program) urfave1Action(c *command) string {
	action := "func(c *cli.Context) error {\n"
	for _, read := range c.reads {
		own := slices.ContainsFunc(c.flags, func(o *option) bool { return o.name == read.name })
		isZero := cmp.Or(map[string]string{"String": `%s == ""`, "Bool": "!%s", "StringSlice": "len(%s) == 0"}[read.kind], "%s == 0")
		action += fmt.Sprintf("if "+isZero+" {\nreturn errors.New(%q)\n}\n", "c."+when(!own, "Global")+read.kind+"("+p.str(read.name)+")", read.name+" reads as zero")
	}
	return action + "return nil\n}"
}

func kingpinProgram(p *program) string {
	var body func(c *command, t string) string
	body = func(c *command, t string) string {
		var steps []code
		for _, o := range c.flags {
			method, variable := strings.Replace(o.kind, "Slice", "s", 1), p.oneIn(2)
			steps = append(steps, func() string {
				clause := fmt.Sprintf("x.Flag(%s, %q)", p.str(o.name), "sets "+o.name) + when(o.short != "", ".Short(%s)", letter(o.short))
				if variable {
					return fmt.Sprintf("%s.%sVar(new(%s))", clause, method, goTypeOf(o.kind))
				}
				return fmt.Sprintf("_ = %s.%s()", clause, method)
			})
		}
		for _, child := range c.children {
			steps = append(steps, func() string {
				branched := p.branched
				p.branched = true // the other arm would write this command again, with other choices
				inner := body(child, "*kingpin.CmdClause")
				p.branched = branched
				return fmt.Sprintf("{\nx := x.Command(%s, \"\")%s\n%s\n}", p.str(child.name), when(child.alias != "", ".Alias(%s)", p.str(child.alias)), inner)
			})
		}
		p.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		argument := fmt.Sprintf("\n_ = x.Arg(%q, \"\")%s.String()", c.flags[0].name, when(len(c.name)%2 == 0, ".Required()"))
		return p.apply(t, steps) + when(len(c.children) == 0 && len(c.flags) > 2, "%s", argument)
	}
	builtin := pick(p, "", "x.HelpFlag.Short('h')\n", "x.Version(\"1\").VersionFlag.Short('v')\n")
	return p.builder("*kingpin.Application", "x := kingpin.New(\"app\", \"\")\n"+builtin+body(p.tree(2, false), "*kingpin.Application")+"\nreturn x")
}

func goFlagsProgram(p *program) string {
	root, added := p.tree(2, false), ""
	if last := len(root.children) - 1; p.oneIn(2) {
		c := root.children[last]
		root.children = root.children[:last]
		added = fmt.Sprintf("c, err := x.AddCommand(%s, \"\", \"\", &%s{})\nif err != nil {\npanic(err)\n}\nc.Aliases = %s\n", p.str(c.name), p.goFlagsStruct(c), p.strs(c.alias))
	}
	return p.builder("*flags.Parser", fmt.Sprintf("var options %s\nx := flags.NewParser(&options, %s)\nx.Name = \"app\"\n%s%sreturn x",
		p.goFlagsStruct(root), pick(p, "flags.HelpFlag", "flags.HelpFlag | flags.PassDoubleDash", "flags.None"), pick(p, "", "x.NamespaceDelimiter = \"-\"\n"), added))
}

// goFlagsStruct returns the struct type of a command, with some of its options in a struct of their own.
func (p *program) goFlagsStruct(c *command) string {
	named := func(body code) string {
		if p.oneIn(3) {
			return "struct {\n" + body() + "}"
		}
		return p.elsewhere(func(name string) { p.declare("type %s struct {\n%s}", name, body()) })
	}
	options := func(list []*option) (fields string) {
		for _, o := range list {
			fields += fmt.Sprintf("%s %s `long:%q short:%q description:%q`\n", p.ident(), goTypeOf(o.kind), o.name, o.short, "sets "+o.name)
		}
		return fields
	}
	return named(func() string {
		cut := p.IntN(len(c.flags) + 1)
		body := options(c.flags[:cut])
		if cut < len(c.flags) {
			inner := named(func() string { return options(c.flags[cut:]) })
			body += fmt.Sprintf("%s %s%s `%s`\n", p.ident(), pick(p, "", "*"), inner, pick(p, "", `group:"More"`, `group:"More" namespace:"in"`))
		}
		for _, child := range c.children {
			body += fmt.Sprintf("%s %s%s `command:%q%s`\n", p.ident(), pick(p, "", "*"), p.goFlagsStruct(child), child.name, when(child.alias != "", " alias:%q", child.alias))
		}
		if c.parent != nil && len(c.children) == 0 && p.oneIn(3) {
			body += fmt.Sprintf("Args struct {\nFile string\nRest []string `required:%q`\n} `positional-args:\"yes\" required:\"yes\"`\n", pick(p, "", "1"))
		}
		return body
	})
}

// standardSet returns statements that leave the flags of c in the standard set x.
func (p *program) standardSet(c *command) string {
	return fmt.Sprintf("x := flag.NewFlagSet(%q, flag.ContinueOnError)\n%s\n", c.name, p.apply("*flag.FlagSet", p.definitions("flag", c.flags)))
}

func ffcliProgram(p *program) string {
	const t = "*ffcli.Command"
	var write func(*command) string
	write = func(c *command) string {
		set := p.value("*flag.FlagSet", func() string { return "func() *flag.FlagSet {\n" + p.standardSet(c) + "return x\n}()" })
		return fmt.Sprintf("&ffcli.Command{Name: %s, FlagSet: %s, Subcommands: %s}", p.str(c.name), set, p.list(t, p.subcommands(c, t, write)))
	}
	return p.builder(t, "return "+write(p.tree(2, true)))
}

func ff4Program(p *program) string {
	const t = "func(*ff.FlagSet) *ff.Command"
	var write func(*command) string
	write = func(c *command) string {
		var steps []code
		for _, o := range c.flags {
			kind := cmp.Or(map[string]string{"Int64": "Uint64", "StringSlice": "StringList"}[o.kind], o.kind)
			form := pick(p, "", "Var", when(o.short == "", "Long"))
			steps = append(steps, func() string {
				variable := when(form == "Var", "new(%s), ", strings.Replace(goTypeOf(o.kind), "int64", "uint64", 1))
				value := when(kind != "Bool" && kind != "StringList", "%s, ", sample(kind))
				return fmt.Sprintf("x.%s%s(%s%s%s, %s%q)", kind, form, variable, when(form != "Long", "%s, ", letter(o.short)), p.str(o.name), value, "sets "+o.name)
			})
		}
		inherits := len(c.name)%2 == 0 // no dice, since both arms of a branch may write the command
		return fmt.Sprintf(`func(parent *ff.FlagSet) *ff.Command {
x := ff.NewFlagSet(%q)%s
%s
c := &ff.Command{Name: %s, Flags: x}
for _, child := range %s {
c.Subcommands = append(c.Subcommands, child(x))
}
return c
}`, c.name, when(inherits, ".SetParent(parent)"), p.apply("*ff.FlagSet", steps), p.str(c.name), p.list(t, p.subcommands(c, t, write)))
	}
	return p.builder("*ff.Command", "return "+write(p.tree(2, false))+"(nil)")
}

func hashicorpProgram(p *program) string {
	const t = "map[string]cli.CommandFactory"
	var steps []code
	paths := map[string]bool{}
	var visit func(c *command, path string)
	visit = func(c *command, path string) {
		if !paths[path] && (len(c.children) == 0 || p.oneIn(2)) { // the library makes up the other parents
			steps = append(steps, func() string { return fmt.Sprintf("x[%s] = %s", p.str(path), p.hashicorpFactory(c)) })
		}
		paths[path] = true
		for _, child := range c.children {
			visit(child, strings.TrimSpace(path+" "+child.name))
		}
	}
	visit(p.tree(2, false), "")
	p.declared, p.branched = len(paths), true
	return p.builder("*cli.CLI", fmt.Sprintf("x := %s{}\n%s\nc := %s\nc.Args, c.Commands = os.Args[1:], x\nreturn c",
		t, p.apply(t, steps), pick(p, `cli.NewCLI("app", "1")`, `&cli.CLI{Name: "app"}`)))
}

// hashicorpFactory returns the factory of a command that keeps the set which it has parsed, for the probe to see.
func (p *program) hashicorpFactory(c *command) string {
	return p.value("cli.CommandFactory", func() string {
		return "func() (cli.Command, error) { return &" + p.elsewhere(func(name string) {
			p.declare(`type %s struct{ Parsed *flag.FlagSet }
func (*%[1]s) Help() string { return "" }
func (*%[1]s) Synopsis() string { return "" }
func (c *%[1]s) Run(args []string) int {
%[2]sif x.Parse(args) != nil {
return 1
}
c.Parsed = x
return 0
}`, name, p.standardSet(c))
		}) + "{}, nil }"
	})
}

func mcpGolangProgram(p *program) string {
	register := func(name string) code {
		return func() string {
			handler := p.value("any", func() string {
				return fmt.Sprintf("func(%s%s) (*mcp.ToolResponse, error) { return nil, nil }", pick(p, "", "context.Context, "), pick(p, "", "*")+p.goStruct(0, true))
			})
			return fmt.Sprintf("if err := x.RegisterTool(%s, %s, %s); err != nil {\npanic(err)\n}", p.str(name), p.str("does "+name), handler)
		}
	}
	offer := func(kind int, name string) string {
		if kind > 0 {
			return fmt.Sprintf(`_ = x.RegisterResource(%s, %q, %q, "text/plain", func() (*mcp.ResourceResponse, error) { return nil, nil })`, p.str(uriOf(1, name)), name, "gives "+name)
		}
		return fmt.Sprintf("_ = x.RegisterPrompt(%s, %q, func(struct {\nTopic string `jsonschema:%q`\n}) (*mcp.PromptResponse, error) {\nreturn nil, nil\n})",
			p.str(name), "gives "+name, pick(p, "", "required", "required,description=what to use"))
	}
	name := "build" + p.ident()
	p.declare("func %s(t transport.Transport) *mcp.Server {\nx := mcp.NewServer(t)\n%s\nreturn x\n}", name, p.tools("*mcp.Server", register, offer))
	return name
}
