package gate

import (
	"fmt"
	"slices"
	"strings"
)

// libraries write a tree as a Go expression, or for kong as a type. What a library cannot say is left out.
var libraries = map[string]func(*command) string{"cobra": cobraCommand, "urfave": urfaveCommand, "kong": kongCommand}

func quoted(texts []string) string {
	var parts []string
	for _, text := range texts {
		parts = append(parts, fmt.Sprintf("%q", text))
	}
	return strings.Join(parts, ", ")
}

func cobraCommand(c *command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "func() *cobra.Command {\nc := &cobra.Command{Use: %q, Aliases: []string{%s}, Hidden: %t", c.name, quoted(c.aliases), c.hidden)
	if c.runs {
		fmt.Fprintf(&b, ", Run: func(_ *cobra.Command, args []string) { ran(%q, args) }", c.id)
	}
	count := fmt.Sprintf("cobra.RangeArgs(%d, %d)", c.minArgs, c.maxArgs)
	if c.maxArgs < 0 {
		count = fmt.Sprintf("cobra.MinimumNArgs(%d)", c.minArgs)
	} else if c.minArgs == c.maxArgs {
		count = fmt.Sprintf("exactly(%d)", c.minArgs)
	}
	if c.validArgs != nil {
		fmt.Fprintf(&b, ", ValidArgs: []string{%s}, Args: cobra.MatchAll(%s, cobra.OnlyValidArgs)", quoted(c.validArgs), count)
	} else if c.children == nil {
		fmt.Fprintf(&b, ", Args: %s", count)
	}
	b.WriteString("}\n")
	for _, o := range c.flags {
		set := map[bool]string{false: "c.Flags()", true: "c.PersistentFlags()"}[o.persistent]
		if len(o.choices) > 0 {
			fmt.Fprintf(&b, "%s.VarP(&enum{choices: []string{%s}}, %q, %q, %q)\n", set, quoted(o.choices), o.name, o.short, o.usage)
		} else {
			zero := map[string]string{"String": `""`, "Int": "0", "Bool": "false"}[o.kind]
			fmt.Fprintf(&b, "%s.%sP(%q, %q, %s, %q)\n", set, o.kind, o.name, o.short, zero, o.usage)
		}
		if o.required {
			fmt.Fprintf(&b, "_ = cobra.MarkFlagRequired(%s, %q)\n", set, o.name)
		}
		if o.hidden {
			fmt.Fprintf(&b, "_ = %s.MarkHidden(%q)\n", set, o.name)
		}
		if o.implied {
			fmt.Fprintf(&b, "%s.Lookup(%q).NoOptDefVal = \"red\"\n", set, o.name)
		}
	}
	if names := c.group(c.exclusive); names != nil {
		fmt.Fprintf(&b, "c.MarkFlagsMutuallyExclusive(%s)\n", quoted(names))
	}
	if names := c.group(c.jointly); names != nil {
		fmt.Fprintf(&b, "c.MarkFlagsRequiredTogether(%s)\n", quoted(names))
	}
	for _, child := range c.children {
		fmt.Fprintf(&b, "c.AddCommand(%s)\n", cobraCommand(child))
	}
	return b.String() + "return c\n}()"
}

func urfaveCommand(c *command) string {
	var b, flags, exclusive strings.Builder
	fmt.Fprintf(&b, "&cli.Command{Name: %q, Aliases: []string{%s}, Hidden: %t,\n", c.name, quoted(c.aliases), c.hidden)
	if c.runs {
		fmt.Fprintf(&b, "Action: func(_ context.Context, c *cli.Command) error { return ran(%q, c.Args().Slice()) },\n", c.id)
	}
	for _, o := range c.flags {
		flag := fmt.Sprintf("&cli.%sFlag{Name: %q, Aliases: []string{%s}, Usage: %q, Required: %t, Local: %t, Hidden: %t}",
			o.kind, o.name, quoted(strings.Fields(o.short)), o.usage, o.required, !o.persistent, o.hidden)
		if slices.Contains(c.group(c.exclusive), o.name) {
			fmt.Fprintf(&exclusive, "{%s},\n", flag)
		} else {
			flags.WriteString(flag + ",\n")
		}
	}
	fmt.Fprintf(&b, "Flags: []cli.Flag{\n%s},\n", &flags)
	if exclusive.Len() > 0 {
		fmt.Fprintf(&b, "MutuallyExclusiveFlags: []cli.MutuallyExclusiveFlags{{Flags: [][]cli.Flag{\n%s}}},\n", &exclusive)
	}
	b.WriteString("Commands: []*cli.Command{\n")
	for _, child := range c.children {
		b.WriteString(urfaveCommand(child) + ",\n")
	}
	return b.String() + "}}"
}

func kongCommand(c *command) string {
	var b strings.Builder
	b.WriteString("struct {\n")
	field := func(name, goType string, tags map[string]bool) {
		var items []string
		for tag, present := range tags {
			if present {
				items = append(items, tag)
			}
		}
		slices.Sort(items)
		fmt.Fprintf(&b, "X%s %s `%s`\n", name, goType, strings.Join(items, " "))
	}
	tag := func(key string, values ...string) string { return fmt.Sprintf("%s:%q", key, strings.Join(values, ",")) }
	for _, o := range c.flags {
		field(o.name, strings.ToLower(o.kind), map[string]bool{
			tag("name", o.name): true, tag("short", o.short): o.short != "", tag("help", o.usage): true, tag("required"): o.required, tag("hidden"): o.hidden,
			tag("enum", o.choices...): len(o.choices) > 0, tag("default", words[0]): len(o.choices) > 0 && !o.required,
			tag("xor", c.id): slices.Contains(c.group(c.exclusive), o.name), tag("and", c.id): slices.Contains(c.group(c.jointly), o.name),
		})
	}
	for i := range max(c.minArgs, c.maxArgs) {
		field(fmt.Sprint("arg", i), "string", map[string]bool{tag("arg"): true, tag("optional"): i >= c.minArgs})
	}
	if c.maxArgs < 0 && c.children == nil {
		field("rest", "[]string", map[string]bool{tag("arg"): true, tag("optional"): true})
	}
	for _, child := range c.children {
		field(child.id, kongCommand(child), map[string]bool{
			tag("cmd"): true, tag("name", child.name): true, tag("id", child.id): true, tag("aliases", child.aliases...): child.aliases != nil, tag("hidden"): child.hidden,
		})
	}
	return b.String() + "}"
}

// program returns the source of the trees, and of the two things that the files in testdata use: all the
// trees in one program, which opvet reads, and each by itself, which the runner builds anew for every line.
func program(library string, trees []string) string {
	var declarations, all, each strings.Builder
	for i, tree := range trees {
		switch library {
		case "kong":
			fmt.Fprintf(&declarations, "type tree%d %s\n", i, tree)
			fmt.Fprintf(&all, "X%d tree%[1]d `cmd:\"\" name:\"t%[1]d\"`\n", i)
			fmt.Fprintf(&each, "func() any { return &struct{ X tree%d `cmd:\"\" name:\"t%[1]d\"` }{} },\n", i)
		default:
			fmt.Fprintf(&declarations, "func tree%d() tree {\nreturn %s\n}\n", i, tree)
			fmt.Fprintf(&all, "tree%d(),\n", i)
			fmt.Fprintf(&each, "tree%d,\n", i)
		}
	}
	whole := "func allTrees() []tree {\nreturn []tree{\n%s}\n}\nfunc eachTree() []func() tree {\nreturn []func() tree{\n%s}\n}\n"
	if library == "kong" {
		whole = "type allTrees struct {\n%s}\nfunc eachTree() []func() any {\nreturn []func() any{\n%s}\n}\n"
	}
	return fmt.Sprintf("package main\nimport (\n%s\n)\n%s"+whole, strings.ReplaceAll(quoted(strings.Fields(imports[library])), ", ", "\n"), &declarations, &all, &each)
}
