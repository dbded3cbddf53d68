package gate

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// command is a generated command, before it is written for a library. id stays the same through every edit.
type command struct {
	id, name           string
	aliases            []string
	runs, hidden       bool
	minArgs, maxArgs   int // maxArgs is -1 for no limit
	validArgs          []string
	exclusive, jointly []string // groups of its flags
	flags              []*option
	children           []*command
}

type option struct {
	name, short, kind, usage     string
	required, persistent, hidden bool
	choices                      []string
	implied                      bool // its value is optional
}

var words = []string{"red", "green", "blue"}

type generator struct {
	*rand.Rand
	library string
	names   int
	letters string // those that are still free as shorthands
}

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) letter() string {
	letter := g.letters[:min(1, len(g.letters))]
	g.letters = g.letters[len(letter):]
	return letter
}

func (g *generator) option() *option {
	o := &option{name: g.name("flag"), kind: pick(g, "String", "String", "Int", "Bool"), persistent: g.oneIn(4)}
	if g.oneIn(2) {
		o.short = g.letter()
	}
	if o.kind == "String" && g.oneIn(2) {
		o.choices = words[:2]
	}
	o.implied = o.kind == "String" && o.choices == nil && g.oneIn(3)
	return o
}

func (g *generator) command(levels int) *command {
	c := &command{name: g.name("cmd"), runs: levels == 0 || g.oneIn(2), maxArgs: -1}
	if c.id = c.name; g.oneIn(2) {
		c.aliases = []string{g.name("alias")}
	}
	for range 2 + g.IntN(2) {
		c.flags = append(c.flags, g.option())
	}
	c.flags[0].required = g.oneIn(4) && c.flags[0].kind != "Bool"
	if g.oneIn(4) {
		c.exclusive = c.lastFlags()
	}
	if levels == 0 {
		c.minArgs = g.IntN(2)
		if c.maxArgs = pick(g, -1, c.minArgs, c.minArgs+1); g.oneIn(4) {
			c.validArgs = words[:2]
		}
	}
	for range min(levels, 1) * (1 + g.IntN(2)) {
		c.children = append(c.children, g.command(levels-1))
	}
	return c
}

func (c *command) lastFlags() []string {
	return []string{c.flags[len(c.flags)-2].name, c.flags[len(c.flags)-1].name}
}

func (c *command) all() []*command {
	all := []*command{c}
	for _, child := range c.children {
		all = append(all, child.all()...)
	}
	return all
}

// line returns a command line that the tree is likely to accept.
func (g *generator) line(root *command) (line []string) {
	c, offered := root, slices.Clone(root.flags)
	for len(c.children) > 0 && (!c.runs || !g.oneIn(3)) {
		c = pick(g, c.children...)
		offered = append(slices.DeleteFunc(offered, func(o *option) bool { return !o.persistent && g.library != "kong" }), c.flags...)
		line = append(line, pick(g, append([]string{c.name}, c.aliases...)...))
	}
	for _, o := range offered {
		if !o.required && !g.oneIn(3) {
			continue
		}
		spelling, value := "--"+o.name, pick(g, words...)
		if o.kind == "Int" {
			value = "7"
		}
		switch {
		case o.kind == "Bool" || o.implied && g.library == "cobra" && g.oneIn(2):
			line = append(line, spelling)
		case o.short != "" && g.oneIn(2):
			line = append(line, "-"+o.short, value)
		case g.oneIn(2):
			line = append(line, spelling, value)
		default:
			line = append(line, spelling+"="+value)
		}
	}
	if len(c.children) == 0 {
		for range c.minArgs + g.IntN(3)*g.IntN(2) {
			line = append(line, pick(g, words...))
		}
	}
	return line
}

// edit changes a command or one of its flags. Whether it did is seen from the source that results.
type edit func(g *generator, c *command, o *option)

var harmlessEdits = []edit{
	func(g *generator, c *command, _ *option) { c.flags = append(c.flags, g.option()) },
	func(g *generator, c *command, _ *option) { c.aliases = append(c.aliases, g.name("alias")) },
	func(g *generator, c *command, _ *option) {
		c.name, c.aliases = g.name("cmd"), append(c.aliases, c.name)
	},
	func(g *generator, c *command, _ *option) {
		if c.children != nil {
			c.children = append(c.children, g.command(0))
		}
	},
	func(_ *generator, c *command, _ *option) { c.runs = true },
	func(_ *generator, c *command, _ *option) { c.hidden = true },
	func(_ *generator, c *command, _ *option) { c.minArgs = 0 },
	func(_ *generator, c *command, _ *option) { c.maxArgs = -1 },
	func(_ *generator, c *command, _ *option) { c.validArgs = nil },
	func(_ *generator, c *command, _ *option) { c.exclusive = nil },
	func(_ *generator, _ *command, o *option) { o.required = false },
	func(_ *generator, _ *command, o *option) { o.hidden = true },
	func(_ *generator, _ *command, o *option) { o.usage = "new words" },
	func(_ *generator, _ *command, o *option) { o.persistent = o.persistent || !o.required },
	func(_ *generator, _ *command, o *option) { o.choices = words[:3*min(len(o.choices), 1)] },
	func(g *generator, _ *command, o *option) {
		if o.short == "" {
			o.short = g.letter()
		}
	},
}

var riskyEdits = []edit{
	func(g *generator, c *command, _ *option) { c.name = g.name("cmd") },
	func(_ *generator, c *command, _ *option) { c.aliases = nil },
	func(_ *generator, c *command, _ *option) { c.runs = c.children == nil },
	func(_ *generator, c *command, _ *option) { c.children = c.children[max(len(c.children)-1, 0):] },
	func(_ *generator, c *command, _ *option) { c.flags = c.flags[:len(c.flags)-1] },
	func(_ *generator, c *command, _ *option) { c.exclusive = c.lastFlags() },
	func(_ *generator, c *command, _ *option) { c.jointly = c.lastFlags() },
	func(g *generator, c *command, _ *option) {
		if c.children == nil {
			c.minArgs = g.IntN(3)
			c.maxArgs = c.minArgs + g.IntN(2)
		}
	},
	func(_ *generator, c *command, _ *option) {
		if c.children == nil {
			c.validArgs = words[:1]
		}
	},
	func(g *generator, _ *command, o *option) { o.name = g.name("flag") },
	func(_ *generator, _ *command, o *option) { o.short = "" },
	func(_ *generator, _ *command, o *option) { o.required = o.kind != "Bool" },
	func(_ *generator, _ *command, o *option) { o.persistent = !o.persistent },
	func(_ *generator, _ *command, o *option) {
		o.implied = !o.implied && o.kind == "String" && o.choices == nil
	},
	func(_ *generator, _ *command, o *option) {
		if o.kind == "String" {
			o.choices, o.implied = words[:1], false
		}
	},
	func(g *generator, _ *command, o *option) {
		o.kind, o.choices, o.implied = pick(g, "Int", "Bool"), nil, false
	},
}

// group returns the names if the command still has all of those flags, and nil otherwise.
func (c *command) group(names []string) []string {
	for _, name := range names {
		if !slices.ContainsFunc(c.flags, func(o *option) bool { return o.name == name }) {
			return nil
		}
	}
	return names
}
