package model

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/logic"
)

// Command is one command.
type Command struct {
	Dialect *Dialect
	Name    Name
	Aliases []Name
	// MoreAliases is set when there may be others.
	MoreAliases bool
	Summary     Name
	Contract
	Parsing
	Place // of its declaration
	logic.Moment
	Claim
	// StandIn commands came from unknown code. They are here for what known code does to them.
	StandIn bool
	// Reached is set when main, or initialisation, declares it.
	Reached bool

	Local, Persistent *FlagSet
	// Adopted is a process-wide set whose flags every command inherits.
	Adopted  *FlagSet
	Reserved []Reserved
	// Positionals are the arguments that the library knows by name, in order.
	Positionals []Positional

	Parents, Children []*Link
	ChildrenOpen      Openings
	Executed          bool
	// Nested is set on a root that is executed only after another command line has been parsed, such as that of a server's sessions.
	Nested bool
	Runs   logic.Guard // when it is executed, where that is known
	// Intake is what its hooks read when it runs, or nil if that is not known.
	Intake *Intake
	// LendsFlags is set when the commands below it can read its local flags.
	LendsFlags bool
	HiddenHook *HiddenHook
	Overrun    *Overrun
	// Mount is set on the command of a projection.
	Mount *Mount

	Group      Name
	Groups     []Name
	GroupsOpen bool
	// HelpGroup is the group of the help command that the library adds below a root.
	HelpGroup Name
	// HelpAlias is the alias of the help command that the library adds below it, where a subcommand must not have that too.
	HelpAlias string
	// OwnFlagHelp is set when its help, and that of the commands below it, may list flags in another way than the library's.
	OwnFlagHelp bool
	// FoldsCase is set when its subcommands are found without regard to case.
	FoldsCase bool
}

// Positional is an argument that is told by its place. It has a flag's description, but no spellings.
type Positional struct {
	*Flag
	When     logic.Guard
	Repeated bool
}

// Link makes one command the child of another. Links never form a ring.
type Link struct {
	Parent, Child *Command
	When          logic.Guard
	Place
}

// Reserved is a flag that the library adds to a command by itself.
type Reserved struct {
	Name, Short string
	// Retyped is the effect of a flag of the program's with that name and a type other than Type.
	// Without a Type, any flag of that name has it.
	Type, Retyped string
	// Taken is the effect of another flag that has the shorthand; %s is the command.
	Taken string
	// Yields is set when the program's own flag of that name replaces it, shorthand and all.
	Yields bool
}

// Parent returns the link to the command's last parent, or nil.
func (c *Command) Parent() *Link {
	if len(c.Parents) == 0 {
		return nil
	}
	return c.Parents[len(c.Parents)-1]
}

// Lineage returns the command and all that may be its ancestors, nearest first.
func (c *Command) Lineage() []*Command {
	all := append(make([]*Command, 0, 4), c)
	for len(all[len(all)-1].Parents) == 1 { // the usual case, in which none can come twice
		all = append(all, all[len(all)-1].Parent().Parent)
	}
	if len(all[len(all)-1].Parents) == 0 {
		return all
	}
	seen := map[*Command]bool{}
	for i := len(all) - 1; i < len(all); i++ {
		for _, link := range slices.Backward(all[i].Parents) {
			if !seen[link.Parent] {
				seen[link.Parent], all = true, append(all, link.Parent)
			}
		}
	}
	return all
}

// Ancestry returns the links from the command up to its root, through each one's last parent.
func (c *Command) Ancestry() []*Link {
	var links []*Link
	for link := c.Parent(); link != nil; link = link.Parent.Parent() {
		links = append(links, link)
	}
	return links
}

// UnknownName ends the path of a command whose name is empty or not known.
const UnknownName = "…"

// Path is the command as users type it, as far as that is known.
func (c *Command) Path() string {
	var words []string
	for _, link := range c.Ancestry() {
		if link.Parent.Name.Given() {
			words = append(words, link.Parent.Name.Text)
		}
	}
	slices.Reverse(words)
	if !c.Name.Given() {
		return strings.Join(append(words, UnknownName), " ")
	}
	return strings.Join(append(words, c.Name.Text), " ")
}
