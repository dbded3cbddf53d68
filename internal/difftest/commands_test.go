package difftest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// definitions returns the steps that define flags in the set x, of flag or pflag.
func (p *program) definitions(pkg string, flags []*option) (steps []code) {
	for _, o := range flags {
		kind, variable := o.kind, p.oneIn(2)
		if pkg == "flag" && kind == "StringSlice" {
			kind = "String"
		}
		steps = append(steps, func() string {
			function, args := kind, []string{p.str(o.name)}
			if variable {
				goType := map[string]string{"Duration": "time.Duration", "StringSlice": "[]string"}[kind]
				function, args = function+"Var", append([]string{"new(" + cmp.Or(goType, strings.ToLower(kind)) + ")"}, args...)
			}
			if o.short != "" && pkg == "pflag" {
				function, args = function+"P", append(args, p.str(o.short))
			}
			return fmt.Sprintf("x.%s(%s, %s, %q)", function, strings.Join(args, ", "), sample(kind), "sets "+o.name)
		})
	}
	return steps
}

// pflagReads returns statements that read flags from a set, and hand any error to fail.
func (p *program) pflagReads(set string, reads []option, fail string) string {
	var all strings.Builder
	for _, read := range reads {
		fmt.Fprintf(&all, "if _, err := %s.Get%s(%s); err != nil {\n%s\n}\n", set, read.kind, p.str(read.name), fail)
	}
	return all.String()
}

func flagProgram(pkg string) func(*program) string {
	return func(p *program) string {
		c, t := p.tree(0, false), "*"+pkg+".FlagSet"
		body := fmt.Sprintf("x := %s.NewFlagSet(\"app\", %[1]s.ContinueOnError)\n%s\n", pkg, p.apply(t, p.definitions(pkg, c.flags)))
		if pkg == "pflag" {
			body += p.pflagReads("x", c.reads, "panic(err)")
		} else {
			for _, read := range c.reads {
				body += fmt.Sprintf("_ = x.Lookup(%s).Usage\n", p.str(read.name))
			}
		}
		return p.builder(t, body+"return x")
	}
}

func cobraProgram(p *program) string {
	const t = "*cobra.Command"
	var write func(*command) string
	write = func(c *command) string {
		var steps []code
		for _, set := range []string{"Flags", "PersistentFlags"} {
			flags := slices.DeleteFunc(slices.Clone(c.flags), func(o *option) bool { return o.inherited == (set == "Flags") })
			steps = append(steps, func() string {
				return fmt.Sprintf("{\nx := x.%s()\n%s\n}", set, p.apply("*pflag.FlagSet", p.definitions("pflag", flags)))
			})
		}
		for _, child := range p.subcommands(c, t, write) {
			steps = append(steps, func() string { return "x.AddCommand(" + child() + ")" })
		}
		p.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		const hook = "func(cmd *cobra.Command, _ []string) error"
		action := p.value(hook, func() string {
			return hook + " {\n" + p.pflagReads("cmd.Flags()", c.reads, "return err") + "return nil\n}"
		})
		return fmt.Sprintf("func() %s {\nx := &cobra.Command{Use: %s, Aliases: %s, RunE: %s}\n%s\nreturn x\n}()",
			t, p.str(c.name+pick(p, "", " [file]")), p.strs(c.alias), action, p.apply(t, steps))
	}
	return p.builder(t, "return "+write(p.tree(2, true)))
}

// strs returns a slice of those strings that are not empty.
func (p *program) strs(all ...string) string {
	var items []string
	for _, s := range all {
		if s != "" {
			items = append(items, p.str(s))
		}
	}
	return "[]string{" + strings.Join(items, ", ") + "}"
}

// urfave writes a program for one major version of urfave/cli.
type urfave struct {
	*program
	v2 bool
}

func urfaveProgram(major int) func(*program) string {
	return func(p *program) string {
		u := urfave{p, major == 2}
		root := p.tree(2, true)
		return p.builder("*"+u.typeOf(root), "return "+u.command(root))
	}
}

func (u urfave) typeOf(c *command) string {
	if u.v2 && c.parent == nil {
		return "cli.App"
	}
	return "cli.Command"
}

func (u urfave) command(c *command) string {
	var flags []code
	for _, o := range c.flags {
		flags = append(flags, func() string { return u.value("cli.Flag", func() string { return u.flag(o) }) })
	}
	children, below := u.subcommands(c, "*cli.Command", u.command), "Commands"
	if u.v2 && c.parent != nil {
		below = "Subcommands"
	}
	literal := "Name: " + u.str(c.name) + ",\n"
	if c.parent != nil {
		literal += "Aliases: " + u.strs(c.alias) + ",\n"
	} else if u.oneIn(2) {
		literal += "Version: \"1.0\",\n"
	}
	var steps []code
	for _, field := range []struct {
		name  string
		value code
	}{
		{"Flags", func() string { return u.list("cli.Flag", flags) }},
		{below, func() string { return u.list("*cli.Command", children) }},
		{"Action", func() string { return u.value("cli.ActionFunc", func() string { return u.action(c) }) }},
	} {
		if u.oneIn(3) {
			steps = append(steps, func() string { return "x." + field.name + " = " + field.value() })
		} else {
			literal += field.name + ": " + field.value() + ",\n"
		}
	}
	t := u.typeOf(c)
	if len(steps) == 0 {
		return "&" + t + "{\n" + literal + "}"
	}
	return fmt.Sprintf("func() *%s {\nx := &%[1]s{\n%s}\n%s\nreturn x\n}()", t, literal, u.apply("*"+t, steps))
}

func (u urfave) flag(o *option) string {
	value, local := sample(o.kind), ""
	if u.v2 && o.kind == "StringSlice" {
		value = `cli.NewStringSlice("1")`
	}
	if !u.v2 && !o.inherited {
		local = ", Local: true"
	}
	return fmt.Sprintf("&cli.%sFlag{Name: %s, Aliases: %s, Value: %s, Usage: %q%s}", o.kind, u.str(o.name), u.strs(o.alias, o.short), value, "sets "+o.name, local)
}

// action returns a function that fails when a read gives the zero value, which is no flag's default.
func (u urfave) action(c *command) string {
	action := "func(_ context.Context, c *cli.Command) error {\n"
	if u.v2 {
		action = "func(c *cli.Context) error {\n"
	}
	for _, read := range c.reads {
		isZero := cmp.Or(map[string]string{"String": `%s == ""`, "Bool": "!%s", "StringSlice": "len(%s) == 0"}[read.kind], "%s == 0")
		action += fmt.Sprintf("if "+isZero+" {\nreturn errors.New(%q)\n}\n", "c."+read.kind+"("+u.str(read.name)+")", read.name+" reads as zero")
	}
	return action + "return nil\n}"
}

func kongProgram(p *program) string {
	root := p.tree(2, false)
	options := `kong.Name("app"), kong.Vars{"verb": "changes"}`
	if p.oneIn(4) {
		options += ", kong.NoDefaultHelp()"
	}
	if last := len(root.children) - 1; p.oneIn(4) {
		c := root.children[last]
		root.children = root.children[:last]
		t := p.ident()
		p.declare("type %s struct {\nOf %s `embed:\"\"`\n}\n\nfunc (*%[1]s) Run() error { return nil }", t, p.grammar(c))
		options += fmt.Sprintf(`, kong.DynamicCommand(%s, "", "", &%s{}, %q)`, p.str(c.name), t, `aliases:"`+c.alias+`"`)
	}
	t := p.grammar(root)
	switch p.IntN(3) {
	case 0:
		return p.builder("*kong.Kong", fmt.Sprintf("var x %s\nreturn kong.Must(&x, %s)", t, options))
	case 1:
		return p.builder("*kong.Kong", fmt.Sprintf("var x any = &%s{}\noptions := []kong.Option{%s}\nreturn kong.Must(x, options...)", t, options))
	}
	return p.builder("*kong.Kong", fmt.Sprintf("x, err := kong.New(&struct{ kong.Plugins }{kong.Plugins{&%s{}}}, %s)\nif err != nil {\npanic(err)\n}\nreturn x", t, options))
}

// grammar returns the struct type of a command.
func (p *program) grammar(c *command) string {
	var fields []code
	taken := map[string]bool{}
	field := func(name string, goType code, items ...string) {
		goName := ""
		for word := range strings.SplitSeq(name, "-") {
			goName += pick(p, strings.ToUpper(word[:1])+word[1:], strings.ToUpper(word[:1])+word[1:], strings.ToUpper(word))
		}
		if taken[goName] || p.oneIn(3) || goName == strings.ToUpper(goName) && strings.Contains(name, "-") {
			goName, items = p.ident(), append(items, "name", name)
		}
		taken[goName] = true
		fields = append(fields, func() string { return goName + " " + goType() + " " + p.kongTag(items) })
	}
	for _, o := range c.flags {
		goType := cmp.Or(map[string]string{"Duration": "time.Duration", "StringSlice": "[]string"}[o.kind], strings.ToLower(o.kind))
		items := []string{"help", pick(p, "sets ", "${verb} ", "${other=picks} ") + o.name + ", if it's given", "short", o.short, "aliases", o.alias}
		if o.kind == "Bool" && p.oneIn(2) {
			items = append(items, "negatable", "")
		}
		field(o.name, text("%s", goType), items...)
	}
	for _, child := range c.children {
		field(child.name, func() string { return pick(p, "", "*") + p.grammar(child) }, "cmd", "", "aliases", child.alias)
	}
	p.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	if c.parent != nil && len(c.children) == 0 && p.oneIn(3) {
		fields = append(fields, text("%s %s `arg:\"\" name:%q%s`", p.ident(), pick(p, "string", "[]string"), c.flags[0].name, pick(p, "", ` optional:""`, ` default:"1"`)))
	}
	return p.kongStruct(fields)
}

func (p *program) kongStruct(fields []code) string {
	literal := func() string {
		body, rest := "", fields
		if cut := p.IntN(2*len(fields) + 1); cut < len(fields) && cut > 0 {
			inner := p.kongStruct(fields[:cut])
			if rest = fields[cut:]; strings.HasPrefix(inner, "struct") || p.oneIn(2) {
				inner = p.ident() + " " + pick(p, "", "*") + inner + " `embed:\"\"" + pick(p, "", "", ` prefix:"in-"`) + "`"
			}
			body = inner + "\n"
		}
		for _, field := range rest {
			body += field() + "\n"
		}
		return "struct {\n" + body + "}"
	}
	if p.oneIn(3) {
		return literal()
	}
	return p.elsewhere(func(name string) { p.declare("type %s %s", name, literal()) })
}

// kongTag spells keys and values in one of kong's two forms.
func (p *program) kongTag(items []string) string {
	var bare, inner []string
	for pair := range slices.Chunk(items, 2) {
		if pair[1] != "" || pair[0] == "cmd" || pair[0] == "negatable" {
			bare = append(bare, fmt.Sprintf("%s:%q", pair[0], pair[1]))
			inner = append(inner, pair[0]+"='"+strings.ReplaceAll(pair[1], "'", `\'`)+"'")
		}
	}
	return "`" + pick(p, strings.Join(bare, " "), fmt.Sprintf("kong:%q", strings.Join(inner, ","))) + "`"
}
