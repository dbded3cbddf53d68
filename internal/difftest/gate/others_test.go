package gate

import (
	"cmp"
	"fmt"
	"strings"
)

// otherLibraries are like libraries, but only TestLines uses them.
var otherLibraries = map[string]func(*command) string{
	"urfave1": urfave1Command, "urfave2": urfave2Command, "kingpin": kingpinCommand, "goflags": goFlagsCommand,
	"ffcli": ffcliCommand, "ff4": ff4Command, "hashicorp": hashicorpCommand, "flag": flagCommand, "pflag": pflagCommand,
}

// imports are those of a file of trees.
var imports = map[string]string{
	"cobra": "github.com/spf13/cobra", "urfave": "context github.com/urfave/cli/v3", "urfave1": "github.com/urfave/cli", "urfave2": "github.com/urfave/cli/v2",
	"kingpin": "github.com/alecthomas/kingpin/v2", "goflags": "github.com/jessevdk/go-flags", "ffcli": "context flag github.com/peterbourgon/ff/v3/ffcli",
	"ff4": "context github.com/peterbourgon/ff/v4", "hashicorp": "flag github.com/hashicorp/cli", "flag": "flag", "pflag": "github.com/spf13/pflag",
}

func standalone(library string) bool { return library == "flag" || library == "pflag" }

func when(cond bool, format string, args ...any) string {
	if cond {
		return fmt.Sprintf(format, args...)
	}
	return ""
}

func each[T any](list []T, write func(T) string) (text string) {
	for _, item := range list {
		text += write(item)
	}
	return text
}

func (o *option) zero() string {
	return map[string]string{"String": `""`, "Int": "0", "Bool": "false"}[o.kind]
}

func (o *option) letter() string { return cmp.Or(when(o.short != "", "'%s'", o.short), "0") }

func urfave1Command(c *command) string {
	return fmt.Sprintf("cli.Command{Name: %q, Aliases: []string{%s}, Flags: []cli.Flag{\n%s},\n%s%s}", c.name, quoted(c.aliases),
		each(c.flags, func(o *option) string {
			return fmt.Sprintf("cli.%sFlag{Name: %q, Required: %t},\n", o.kind, o.name+when(o.short != "", ", %s", o.short), o.required)
		}),
		when(c.runs, "Action: func(c *cli.Context) error { return ran(%q, c.Args()) },\n", c.id),
		when(c.children != nil, "Subcommands: []cli.Command{\n%s},\n", each(c.children, func(c *command) string { return urfave1Command(c) + ",\n" })))
}

func urfave2Command(c *command) string {
	return fmt.Sprintf("&cli.Command{Name: %q, Aliases: []string{%s}, Flags: []cli.Flag{\n%s},\n%sSubcommands: []*cli.Command{\n%s}}", c.name, quoted(c.aliases),
		each(c.flags, func(o *option) string {
			return fmt.Sprintf("&cli.%sFlag{Name: %q, Aliases: []string{%s}, Required: %t},\n", o.kind, o.name, quoted(strings.Fields(o.short)), o.required)
		}),
		when(c.runs, "Action: func(c *cli.Context) error { return ran(%q, c.Args().Slice()) },\n", c.id),
		each(c.children, func(c *command) string { return urfave2Command(c) + ",\n" }))
}

func kingpinCommand(root *command) string {
	var write func(*command) string
	write = func(c *command) string {
		body := fmt.Sprintf("{\nx := x.Command(%q, \"\")%s\n", c.name, each(c.aliases, func(alias string) string { return fmt.Sprintf(".Alias(%q)", alias) }))
		body += each(c.flags, func(o *option) string {
			return fmt.Sprintf("x.Flag(%q, \"\").Short(%s)%s.%s\n", o.name, o.letter(), when(o.required, ".Required()"), cmp.Or(when(o.choices != nil, "Enum(%s)", quoted(o.choices)), o.kind+"()"))
		})
		for i := range max(c.minArgs, c.maxArgs) {
			body += fmt.Sprintf("x.Arg(\"arg%d\", \"\")%s.String()\n", i, when(i < c.minArgs, ".Required()"))
		}
		return body + when(c.maxArgs < 0 && c.children == nil, "x.Arg(\"rest\", \"\").Strings()\n") + each(c.children, write) + "}\n"
	}
	return "func(x *kingpin.Application) {\n" + write(root) + "}"
}

func goFlagsCommand(root *command) string {
	var write func(*command) string
	write = func(c *command) string {
		body := each(c.flags, func(o *option) string {
			choices := each(o.choices, func(choice string) string { return fmt.Sprintf(" choice:%q", choice) })
			return fmt.Sprintf("X%s %s `long:%[1]q short:%[3]q%s%s`\n", o.name, strings.ToLower(o.kind), o.short, when(o.required, ` required:"yes"`), choices)
		})
		body += when(c.minArgs > 0, "Args struct { First string } `positional-args:\"yes\" required:\"yes\"`\n")
		return "struct {\n" + body + each(c.children, func(c *command) string {
			return fmt.Sprintf("X%s %s `command:%q%s`\n", c.id, write(c), c.name, each(c.aliases, func(alias string) string { return fmt.Sprintf(" alias:%q", alias) }))
		}) + "}"
	}
	return fmt.Sprintf("func(p *flags.Parser) { _, _ = p.AddCommand(%q, \"\", \"\", &%s{}) }", root.name, write(root))
}

// standardFlags defines the flags of a command in the set x of the standard package.
func standardFlags(c *command) string {
	return each(c.flags, func(o *option) string {
		return each(strings.Fields(o.name+" "+o.short), func(name string) string { return fmt.Sprintf("x.%s(%q, %s, \"\")\n", o.kind, name, o.zero()) })
	})
}

func flagCommand(c *command) string { return "func(x *flag.FlagSet) {\n" + standardFlags(c) + "}" }

func pflagCommand(c *command) string {
	return "func(x *pflag.FlagSet) {\n" + each(c.flags, func(o *option) string {
		return fmt.Sprintf("x.%sP(%q, %q, %s, \"\")\n", o.kind, o.name, o.short, o.zero())
	}) + "}"
}

func execField(c *command) string {
	return when(c.runs, "Exec: func(_ context.Context, args []string) error { return ran(%q, args) },", c.id)
}

func ffcliCommand(c *command) string {
	return fmt.Sprintf("func() *ffcli.Command {\nx := flag.NewFlagSet(%q, flag.ContinueOnError)\n%sreturn &ffcli.Command{Name: %[1]q, FlagSet: x, %[3]s Subcommands: []*ffcli.Command{\n%s}}\n}()",
		c.name, standardFlags(c), execField(c), each(c.children, func(c *command) string { return ffcliCommand(c) + ",\n" }))
}

func ff4Command(c *command) string {
	flags := each(c.flags, func(o *option) string {
		return fmt.Sprintf("x.%s(%s, %q, %s\"\")\n", o.kind, o.letter(), o.name, when(o.kind != "Bool", "%s, ", o.zero()))
	})
	return fmt.Sprintf("func(parent *ff.FlagSet) *ff.Command {\nx := ff.NewFlagSet(%q).SetParent(parent)\n%sreturn &ff.Command{Name: %[1]q, Flags: x, %[3]s Subcommands: []*ff.Command{\n%s}}\n}",
		c.name, flags, execField(c), each(c.children, func(c *command) string { return ff4Command(c) + "(x),\n" }))
}

func hashicorpCommand(root *command) string {
	var write func(*command, string) string
	write = func(c *command, path string) string {
		path = strings.TrimSpace(path + " " + c.name)
		return when(c.runs, "m[%q] = func() (cli.Command, error) { return &command{%q, func(x *flag.FlagSet) {\n%s}}, nil }\n", path, c.id, standardFlags(c)) +
			each(c.children, func(c *command) string { return write(c, path) })
	}
	return "func(m map[string]cli.CommandFactory) {\n" + write(root, "") + "}"
}
