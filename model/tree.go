package model

import (
	"iter"
	"path"
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
)

// CommandLine is the commands of a model as users meet them. inspect and the manifest both show it.
type CommandLine struct {
	Roots []*Node
	// Incomplete is set when the program may have commands that are under none of the roots with InProgram.
	Incomplete bool
}

// Node is a command at one place in a tree. A command that has several parents is a node under each.
type Node struct {
	*Command
	// Words are what users type to reach it, without the program's name.
	Words []string
	// InProgram is set on a root that main declares and runs, or hands to code that may run it.
	InProgram bool
	// Standalone is set on a root that stands for a flag set which the program parses by itself.
	Standalone bool
	// Conditional is set when the command is missing on some of the paths that have its parent.
	Conditional bool
	// Flags are its own flags, each name once, and Arguments its positional arguments in order.
	Flags, Arguments []Listed
	Subcommands      []*Node
	// Groups are the groups of flags that it surely has. MoreGroups is set when there may be others.
	Groups     []FlagGroup
	MoreGroups bool
	// MoreFlags and MoreCommands say why it may have more than are listed.
	MoreFlags, MoreCommands []Opening

	above *Node
	given Guard // when it is there to be run
}

// All yields every node, parents first.
func (c *CommandLine) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for queue := slices.Clone(c.Roots); len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Subcommands...)
		}
	}
}

// CommandLine walks the model's command trees, once.
func (m *Model) CommandLine() *CommandLine {
	if m.commandLine != nil {
		return m.commandLine
	}
	line := &CommandLine{Roots: m.commandRoots()}
	hasTree := slices.ContainsFunc(line.Roots, func(n *Node) bool { return n.InProgram })
	line.Incomplete = slices.ContainsFunc(m.Commands, (*Command).adrift)
	for _, set := range m.FlagSets {
		adopted := func(n *Node) bool { return n.InProgram && n.Adopted == set }
		if set.Owner == nil && set.Parsed && len(set.Entries) > 0 && (m.Program.Main || !set.Global) && !slices.ContainsFunc(line.Roots, adopted) {
			n := m.standalone(set)
			// Nothing says how a set that is parsed beside a tree of commands fits into that tree.
			n.InProgram, line.Incomplete = n.Reached && !hasTree, line.Incomplete || n.Reached && hasTree
			line.Roots = append(line.Roots, n)
		}
	}
	// All goes level by level, so that what limit.Repeats cuts off is the deepest.
	w := walker{Model: m, listed: make(map[*Command]bool, len(m.Commands))}
	for n := range line.All() {
		w.expand(n)
	}
	m.commandLine = line
	return line
}

// commandRoots returns the commands that head a tree worth showing.
func (m *Model) commandRoots() (roots []*Node) {
	inProgram := func(c *Command) bool { return c.Reached && !c.StandIn && len(c.Parents) == 0 && c.Claimed && !c.Nested }
	// If no tree was seen to run, the program hands its tree to code that is not followed.
	runs := slices.ContainsFunc(m.Commands, func(c *Command) bool { return inProgram(c) && c.Executed })
	for _, c := range m.Commands {
		n := Node{Command: c, Words: []string{}, InProgram: inProgram(c) && (c.Executed || !runs), given: c.Runs}
		if n.given == Never {
			n.given = c.When
		}
		heads := c.known() && !slices.ContainsFunc(c.Parents, func(link *Link) bool { return link.Parent.known() || len(link.Parent.Parents) > 0 })
		blank := c.Name.Is("") && !c.Executed && len(c.Children) == 0
		// A dependency's command that the program neither attaches nor runs is no part of it.
		ours := c.At.Valid() && (c.At.Decl.Pkg == m.Program.Pkg || m.Program.Main && !c.At.Decl.Pkg.ThirdParty)
		if n.InProgram || heads && !blank && (c.Executed || ours || m.Program.Main && (len(c.Parents) > 0 || !c.At.Valid())) {
			roots = append(roots, new(n))
		}
	}
	return roots
}

// known reports whether enough is known of a command to show it.
func (c *Command) known() bool { return !c.StandIn && (c.Name.Known || c.Executed) }

// adrift reports whether the program may have the command, at a path that is not known.
func (c *Command) adrift() bool {
	return c.Executed && (!c.Reached || c.Nested) ||
		c.Reached && !c.StandIn && len(c.Parents) > 0 && !slices.ContainsFunc(c.Parents, func(link *Link) bool { return !link.Parent.StandIn })
}

// standalone returns a flag set that the program parses by itself as a command without subcommands.
func (m *Model) standalone(set *FlagSet) *Node {
	c := &Command{
		Dialect: set.Dialect, Name: Name{Text: set.Name, Known: true}, Summary: NoText, Contract: NewContract(), Place: set.Place,
		Local: set, Persistent: new(FlagSet), Executed: true, Reached: set.Reached || set.Global,
	}
	c.Runnable, c.FlagsFirst, c.UnknownFlags = Yes, set.FlagsFirst, set.UnknownFlags
	if set.Global {
		c.Place = Place{At: m.Program.Clause}
	}
	if set.Global || set.Name == "" && m.Program.Main {
		c.Name.Text = path.Base(m.Program.Pkg.Path)
	}
	n := &Node{Command: c, Words: []string{}, Standalone: true, given: Never}
	for _, entry := range set.Entries {
		n.given = m.Logic.Or(n.given, entry.When)
	}
	return n
}

type walker struct {
	*Model
	listed  map[*Command]bool
	repeats int
	words   int // in all paths, which grow with the square of a tree's depth
}

// expand gives a node its flags, its arguments and its subcommands.
func (w *walker) expand(n *Node) {
	w.addInputs(n)
	w.addSubcommands(n)
}

func (w *walker) addInputs(n *Node) {
	w.addFlags(n, n.Local, false)
	w.addFlags(n, n.Persistent, true)
	if n.InProgram && n.Adopted != nil {
		w.addFlags(n, n.Adopted, true)
	}
	if n.Versioned != No {
		n.Flags = append(n.Flags, Listed{Flag: n.VersionFlag, Key: n.VersionFlag.Name.Text, Conditional: n.Versioned == Unsure})
	}
	for _, group := range n.FlagGroups {
		switch {
		case !w.Logic.Compatible(n.given, group.When):
		case group.Partial || !w.Logic.Assures(n.given, group.When):
			n.MoreGroups = true
		default:
			n.Groups = append(n.Groups, group)
		}
	}
	for _, p := range n.Positionals {
		n.Arguments = append(n.Arguments, Listed{
			Flag: p.Flag, Key: p.Name.Text, Repeated: p.Repeated, Conditional: !w.Logic.Assures(n.given, p.When),
		})
	}
}

func (w *walker) addSubcommands(n *Node) {
	n.MoreCommands = n.ChildrenOpen.explained()
	more := func(why string, place Place) {
		if !slices.ContainsFunc(n.MoreCommands, func(o Opening) bool { return o.Why == why }) {
			n.MoreCommands = append(n.MoreCommands, Opening{Place: place, Why: why})
		}
	}
	for _, link := range n.Children {
		switch child := link.Child; {
		case !w.Logic.Compatible(n.given, link.When), w.listed[child] && n.below(child):
		case child.StandIn:
			if len(n.MoreCommands) == 0 {
				more("a command that is added to it is not known", link.Place)
			}
		case !child.Name.Known:
			more("the name of one is not known", child.Place)
		case w.listed[child] && w.repeats == limit.Repeats.Value:
			more(limit.Repeats.Reached, link.Place)
		case w.words > limit.Size.Value*limit.TextBytes:
			more(limit.Size.Reached, link.Place)
		default:
			if w.words += len(n.Words); w.listed[child] {
				w.repeats++
			}
			w.listed[n.Command], w.listed[child] = true, true
			n.Subcommands = append(n.Subcommands, &Node{
				Command: child, Words: append(slices.Clip(n.Words), child.Name.Text), Conditional: !w.Logic.Assures(n.given, link.When),
				above: n, given: w.Logic.And(n.given, link.When),
			})
		}
	}
}

// below reports whether c is the node's own command, or that of a node above it.
func (n *Node) below(c *Command) bool {
	for ; n != nil; n = n.above {
		if n.Command == c {
			return true
		}
	}
	return false
}

func (w *walker) addFlags(n *Node, set *FlagSet, persistent bool) {
	for _, flag := range w.list(set, n.given) {
		flag.Persistent = persistent && !flag.Local
		n.Flags = append(n.Flags, flag)
	}
	n.MoreFlags = append(n.MoreFlags, set.Open.explained()...)
	if i := slices.IndexFunc(set.Entries, func(e Entry) bool { return !e.Name.Known && !e.Late }); i >= 0 {
		n.MoreFlags = append(n.MoreFlags, Opening{Place: set.Entries[i].Name.Place, Why: "the name of a flag is not known"})
	}
}

// explained returns the first opening that has a reason to show, if there is one.
func (o Openings) explained() []Opening {
	if i := slices.IndexFunc(o, func(opening Opening) bool { return opening.Why != "" }); i >= 0 {
		return []Opening{o[i]}
	}
	return nil
}
