package difftest

import (
	"fmt"
	"strings"
)

// A dispatcher writes a program on a library other than cobra. Its commands a and b each have the flags f0 to f2.
// hook returns the code of one, for the expression that points to its options and the one for the number of its
// arguments, which are in args. That is empty if the library gives none.
type dispatcher func(g *inputs, hook func(options, count string) string) (body string)

var dispatchers = map[string]dispatcher{
	"kong": func(g *inputs, hook func(options, count string) string) string {
		g.decls.WriteString("type grammar§ struct { A a§ `cmd:\"\"`; B *b§ `cmd:\"\"` }\n")
		for _, name := range []string{"a", "b"} {
			fmt.Fprintf(&g.decls, "type %s§ struct { O options§ `embed:\"\"` }\n", name)
			above := "&g." + strings.ToUpper(name) + ".O"
			fmt.Fprintf(&g.decls, "func (c %s%s§) Run() error { %s; return nil }\n", g.oneOf("", "*"), name, hook("&c.O", ""))
			fmt.Fprintf(&g.decls, "func (c *%s§) %s(g *grammar§) error { %s; return nil }\n", name, g.oneOf("AfterApply", "AfterRun", "Unused"), hook(above, ""))
		}
		return `g := new(grammar§)
		if ctx, err := kong.Must(g, kong.Name("app")).Parse(words); err == nil { _ = ctx.Run(` + g.oneOf("", "", "&g.A") + `) }
		` + g.oneOf("", "", hook("&g.A.O", ""))
	},
	"kingpin": func(g *inputs, hook func(options, count string) string) string {
		return "app, shared := kingpin.New(\"app\", \"\"), new(options§)\n" + g.each(func(name string) string {
			return fmt.Sprintf(`p := %s
			c := app.Command(%q, "").%s(func(*kingpin.ParseContext) error { %s; return nil })
			`, g.oneOf("shared", "new(options§)"), name, g.oneOf("Action", "PreAction"), hook("p", "")) + fields(`c.Flag("f#", "").StringVar(&p.F#)`)
		}) + "_, _ = app.Parse(words)\n" + g.oneOf("_ = shared == nil", "_ = shared == nil", hook("shared", ""))
	},
	"goflags": func(g *inputs, hook func(options, count string) string) string {
		return "p := flags.NewNamedParser(\"app\", flags.None)\n" + g.each(func(name string) string {
			star := g.oneOf("", "*")
			fmt.Fprintf(&g.decls, "type %s§ struct { O %soptions§ `group:\"o\"` }\n", name, star)
			fmt.Fprintf(&g.decls, "func (c *%s§) Execute(args []string) error { %s; return nil }\n", name, hook(map[string]string{"": "&c.O", "*": "c.O"}[star], "len(args)"))
			return fmt.Sprintf("_, _ = p.AddCommand(%q, \"\", \"\", new(%[1]s§))", name)
		}) + "_, _ = p.ParseArgs(words)"
	},
	"ffcli": func(g *inputs, hook func(options, count string) string) string {
		return "root := &ffcli.Command{Name: \"app\"}\n" + g.each(func(name string) string {
			return "p, set := new(options§), flag.NewFlagSet(\"\", 0)\n" + fields(`set.StringVar(&p.F#, "f#", "", "")`) +
				fmt.Sprintf("root.Subcommands = append(root.Subcommands, &ffcli.Command{Name: %q, FlagSet: set, Exec: func(_ context.Context, args []string) error { %s; return nil }})", name, hook("p", "set.NArg()"))
		}) + "_ = root.ParseAndRun(context.Background(), words)"
	},
	"ff4": func(g *inputs, hook func(options, count string) string) string {
		return "root := &ff.Command{Name: \"app\"}\n" + g.each(func(name string) string {
			return "p, set := new(options§), ff.NewFlagSet(\"\")\n" + g.oneOf(fields(`set.StringVar(&p.F#, 0, "f#", "", "")`), "_ = set.AddStruct(p)\n") +
				fmt.Sprintf("root.Subcommands = append(root.Subcommands, &ff.Command{Name: %q, Flags: set, Exec: func(_ context.Context, args []string) error { %s; return nil }})", name, hook("p", "len(set.GetArgs())"))
		}) + "_ = root.ParseAndRun(context.Background(), words)"
	},
	"urfave3": func(g *inputs, hook func(options, count string) string) string {
		return "root := &cli.Command{Name: \"app\"}\nwords = append([]string{\"app\"}, words...)\n" + g.each(func(name string) string {
			return fmt.Sprintf("p := new(options§)\nc := &cli.Command{Name: %q, Action: func(_ context.Context, c *cli.Command) error { args := c.Args().Slice(); %s; return nil }}\n", name, hook("p", g.oneOf("c.NArg()", "c.Args().Len()", "len(c.Args().Tail())"))) +
				fields(`c.Flags = append(c.Flags, &cli.StringFlag{Name: "f#", Destination: &p.F#})`) +
				g.oneOf("", "", "c.Before = func(ctx context.Context, c *cli.Command) (context.Context, error) { if c.NArg() < 2 { return ctx, os.ErrInvalid }; return ctx, nil }\n") +
				"root.Commands = append(root.Commands, c)"
		}) + "_ = root.Run(context.Background(), words)"
	},
	"flag": func(_ *inputs, hook func(options, count string) string) string { // it takes either name for itself
		return "p, set := new(options§), flag.NewFlagSet(\"\", 0)\n" + fields(`set.StringVar(&p.F#, "f#", "", "")`) +
			"_ = set.Parse(words[1:])\nargs := set.Args()\n" + hook("p", "set.NArg()")
	},
}

// each returns a block for each of the two commands.
func (g *inputs) each(code func(name string) string) string {
	return "{\n" + code("a") + "\n}\n{\n" + code("b") + "\n}\n"
}

// fields repeats a line for each field of the options, with its number in place of #.
func fields(line string) (lines string) {
	for _, n := range []string{"0", "1", "2"} {
		lines += strings.ReplaceAll(line, "#", n) + "\n"
	}
	return lines
}

// dispatch writes the function build§, which runs a command line.
func (g *inputs) dispatch(write dispatcher) string {
	g.decls.WriteString("type options§ struct {\n" + fields("F# string `name:\"f#\" long:\"f#\" ff:\"long=f#\"`") + "}\n")
	body := write(g, func(options, count string) string {
		code := "{ o := " + options + "; if o == nil { panic(o == nil) }\n"
		for i := range 3 {
			if g.IntN(2) == 0 {
				code += g.readField(fmt.Sprint("F", i), g.IntN(3)) + "\n"
			}
		}
		if count != "" {
			code += "func() { " + g.index(count) + " }()\n"
		}
		return code + "seen.Out() }"
	})
	return g.decls.String() + "func build§(words []string) {\n" + body + "\n}\n"
}
