package opcobra

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/binding"
)

// The annotations that mark what Mount has added to a tree.
const (
	operationKey = "opvet.operation"
	groupKey     = "opvet.group"
)

// survey describes the place where a projection would be mounted, and changes nothing.
func survey(parent *cobra.Command, operation string, p binding.Projection) binding.Site {
	site := binding.Site{Parent: parent.CommandPath()}
	if other := projected(parent.Root(), operation); other != nil {
		site.Projected = other.CommandPath()
	}
	path := p.Segments(operation)
	nearest := parent
	for i, segment := range path {
		wanted := func(word string) bool { return word == segment || slices.Contains(p.Aliases, word) }
		var next *cobra.Command
		for _, c := range nearest.Commands() {
			if name := c.Name(); wanted(name) || slices.ContainsFunc(c.Aliases, wanted) {
				site.Siblings = append(site.Siblings, binding.Sibling{Segment: i, Name: name, Aliases: c.Aliases, Group: isGroup(c)})
				if name == segment && next == nil {
					next = c
				}
			}
		}
		if next == nil || i == len(path)-1 {
			break
		}
		nearest = next
	}
	for c := nearest; c != nil; c = c.Parent() {
		c.PersistentFlags().VisitAll(func(f *pflag.Flag) {
			site.Inherited = append(site.Inherited, binding.InheritedFlag{Name: f.Name, Short: f.Shorthand, Type: f.Value.Type(), Owner: c.CommandPath()})
		})
	}
	return site
}

func projected(c *cobra.Command, operation string) *cobra.Command {
	if name, ok := c.Annotations[operationKey]; ok && name == operation {
		return c
	}
	if c.HasSubCommands() {
		for _, child := range c.Commands() {
			if found := projected(child, operation); found != nil {
				return found
			}
		}
	}
	return nil
}

func isGroup(c *cobra.Command) bool { return c.Annotations[groupKey] != "" }

func child(parent *cobra.Command, name string) *cobra.Command {
	for _, c := range parent.Commands() {
		if c.Name() == name {
			return c
		}
	}
	return nil
}

// attach adds cmd at a path that binding has accepted.
func attach(parent *cobra.Command, path []string, cmd *cobra.Command) {
	last := len(path) - 1
	for _, segment := range path[:last] {
		next := child(parent, segment)
		if next == nil {
			next = group(segment)
			parent.AddCommand(next)
		}
		parent = next
	}
	// "job" takes the place of the group that "job list" made, so the order of mounting does not matter.
	if placeholder := child(parent, path[last]); placeholder != nil {
		parent.RemoveCommand(placeholder)
		cmd.AddCommand(placeholder.Commands()...)
	}
	parent.AddCommand(cmd)
}

// group makes a command that only holds others. It is runnable because cobra answers a mistyped
// subcommand of any other with help and success.
func group(name string) *cobra.Command {
	return &cobra.Command{
		Use:         name,
		Annotations: map[string]string{groupKey: "true"},
		Run:         func(*cobra.Command, []string) {},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return pflag.ErrHelp
			}
			return usageError{cobra.NoArgs(cmd, args)}
		},
	}
}
