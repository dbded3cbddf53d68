package opcobra

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
)

// The annotations that mark what Mount has added to a tree.
const (
	placeholderKey = "opvet.group"    // on a command that exists only because a path goes through it
	mountedKey     = "opvet.mounted." // on the root, followed by an operation's name: the path of its projection
)

// survey describes the place where a projection would be mounted, and changes nothing.
func survey(parent *cobra.Command, operation string, p binding.Projection) (binding.Site, binding.Route[*cobra.Command]) {
	route := binding.Survey(tree{}, parent, p.Segments(operation), p.Aliases)
	site := binding.Site{Parent: parent.CommandPath(), Projected: projected(parent.Root(), operation), Siblings: route.Siblings}
	for c := route.Nearest; c != nil; c = c.Parent() {
		c.PersistentFlags().VisitAll(func(f *pflag.Flag) {
			site.Inherited = append(site.Inherited, binding.InheritedFlag{Name: f.Name, Short: f.Shorthand, Type: f.Value.Type(), Owner: c.CommandPath()})
		})
	}
	return site, route
}

// projected returns the command path of the operation's projection in a tree, or "".
func projected(root *cobra.Command, operation string) string {
	path, ok := root.Annotations[mountedKey+operation]
	if !ok {
		return ""
	}
	c := root
	for word := range strings.FieldsSeq(path) {
		if c = (tree{}).Child(c, word); c == nil {
			return "" // it has been removed
		}
	}
	return c.CommandPath()
}

// tree is cobra's commands as a binding.Tree.
type tree struct{}

// Child returns the child of parent that has word as its name or an alias, or nil.
//
// Commands would sort the children anew after every mount, which is the larger part of starting a program with
// hundreds. Traverse only scans them, and with flag parsing off it leaves the flag sets alone.
func (tree) Child(parent *cobra.Command, word string) *cobra.Command {
	defer func(was bool) { parent.DisableFlagParsing = was }(parent.DisableFlagParsing)
	parent.DisableFlagParsing = true
	c, _, _ := parent.Traverse([]string{word})                // only parsing flags can fail
	if c == parent || c.Name() != word && !c.HasAlias(word) { // cobra may be set to match prefixes
		return nil
	}
	return c
}

func (tree) Describe(c *cobra.Command) binding.Sibling {
	return binding.Sibling{Name: c.Name(), Aliases: c.Aliases, Placeholder: c.Annotations[placeholderKey] != ""}
}

// AddPlaceholder makes a runnable command, because cobra answers a mistyped subcommand of any other with help and success.
func (tree) AddPlaceholder(parent *cobra.Command, path []string, segment int) *cobra.Command {
	placeholder := &cobra.Command{
		Use:         path[segment],
		Annotations: map[string]string{placeholderKey: "true"},
		Run:         func(*cobra.Command, []string) {},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return pflag.ErrHelp
			}
			return usageError{cobra.NoArgs(cmd, args)}
		},
	}
	parent.AddCommand(placeholder)
	return placeholder
}

func (tree) Remove(parent, placeholder, heir *cobra.Command) {
	parent.RemoveCommand(placeholder)
	heir.AddCommand(placeholder.Commands()...)
}

func (tree) Add(parent, child *cobra.Command) { parent.AddCommand(child) }

// record notes where an operation is projected, for projected to find.
func record(cmd *cobra.Command, operation string) {
	path, root := cmd.Name(), cmd.Parent()
	for ; root.HasParent(); root = root.Parent() {
		path = root.Name() + " " + path
	}
	if root.Annotations == nil {
		root.Annotations = map[string]string{}
	}
	root.Annotations[mountedKey+operation] = path
}
