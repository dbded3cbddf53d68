package difftest

import (
	"slices"
	"strings"
)

// command is the plan of a command, in no library's terms.
type command struct {
	name, alias string
	parent      *command
	flags       []*option
	reads       []option
	children    []*command
	dropped     bool // it is declared, and never added
}

type option struct {
	name, short, alias string
	kind               string // as in the libraries' functions: String, Bool and so on
	inherited          bool
}

var (
	kinds = []string{"String", "Bool", "Int", "Int64", "Uint", "Float64", "Duration", "StringSlice"}
	words = strings.Fields("addr all config debug dry-run force format host level limit log-file name output port quiet region since tag token user wait zone")
	verbs = strings.Fields("add apply build check clean copy edit fetch get init list move pull push run show start stop sync")
)

// sample returns an expression of a kind that is not the zero value, and that reads as 1 where it can.
func sample(kind string) string {
	switch kind {
	case "String":
		return `"1"`
	case "Bool":
		return "true"
	case "Duration":
		return "time.Second"
	case "StringSlice":
		return `[]string{"1"}`
	}
	return "1"
}

func (c *command) all() []*command {
	all := []*command{c}
	for _, child := range c.children {
		all = append(all, child.all()...)
	}
	return all
}

// visible returns the flags of c and those that its ancestors pass down.
func (c *command) visible() []*option {
	visible := slices.Clone(c.flags)
	for above := c.parent; above != nil; above = above.parent {
		visible = append(visible, slices.DeleteFunc(slices.Clone(above.flags), func(o *option) bool { return !o.inherited })...)
	}
	return visible
}

func shuffled(p *program, list []string) []string {
	list = slices.Clone(list)
	p.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// plan returns a sound tree. Siblings share spellings freely, but no command has one of its ancestors'.
func (p *program) plan(levels int) *command {
	var grow func(c *command, names, letters []string, levels int)
	grow = func(c *command, names, letters []string, levels int) {
		names, letters = shuffled(p, names), shuffled(p, letters)
		n := 1 + p.IntN(4)
		for i := range n {
			o := &option{name: names[i], kind: pick(p, kinds...), inherited: p.oneIn(2)}
			if p.oneIn(2) {
				o.short = letters[i]
			}
			if p.oneIn(4) {
				o.alias = "also-" + o.name
			}
			c.flags = append(c.flags, o)
		}
		for range p.IntN(3) {
			c.reads = append(c.reads, *pick(p, c.visible()...))
		}
		for _, verb := range shuffled(p, verbs)[:p.IntN(levels+1)+levels/2] {
			child := &command{name: verb, parent: c}
			if p.oneIn(3) {
				child.alias = verb + "2"
			}
			c.children = append(c.children, child)
			grow(child, names[n:], letters[n:], levels-1)
		}
	}
	root := &command{name: "app"}
	grow(root, words, strings.Split("abcdefgijklmnopq", ""), levels)
	return root
}

// slip makes one change of the kind that people make. Whether that is a fault depends on the library.
func (p *program) slip(root *command, drops bool) {
	c := pick(p, root.all()...)
	o := pick(p, c.flags...)
	near := slices.Clone(c.flags)
	for above := c.parent; above != nil; above = above.parent {
		near = append(near, above.flags...)
	}
	switch other := pick(p, near...); p.IntN(9) {
	case 0:
		if o.name = other.name; slices.Contains(c.flags, other) {
			o.inherited = other.inherited
		}
	case 1, 2:
		o.short, other.short = "z", "z"
	case 3:
		o.short = pick(p, "h", "h", "v", "xy")
	case 4:
		c.reads = append(c.reads, option{name: other.name + "s", kind: other.kind})
	case 5:
		c.reads = append(c.reads, option{name: other.name, kind: pick(p, "String", "Bool", "Int", "StringSlice")})
	case 6:
		c.reads = append(c.reads, *other)
	case 7:
		if c.parent != nil {
			if sibling := pick(p, c.parent.children...); sibling != c && p.oneIn(2) {
				c.name = sibling.name
			} else if sibling != c {
				c.alias = sibling.name
			}
		}
	case 8:
		c.dropped = drops && c.parent != nil
	}
}

// tree returns a plan, with a slip in it half of the time.
func (p *program) tree(levels int, drops bool) *command {
	root := p.plan(levels)
	if p.oneIn(2) {
		p.slip(root, drops)
	}
	p.declared = len(root.all())
	return root
}

// subcommands returns the code for the children of c, whose type is t, and declares those that are dropped.
func (p *program) subcommands(c *command, t string, write func(*command) string) (children []code) {
	for _, child := range c.children {
		if child.dropped {
			p.declare("func dropped%s() %s {\nreturn %s\n}", p.ident(), t, write(child))
		} else {
			children = append(children, func() string { return p.value(t, func() string { return write(child) }) })
		}
	}
	return children
}

// builder declares the function that the probe and main call.
func (p *program) builder(t, body string) string {
	name := "build" + p.ident()
	p.declare("func %s() %s {\n%s\n}", name, t, body)
	return name
}
