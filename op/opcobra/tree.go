package opcobra

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
)

// The annotations that mark what Mount has added to a tree.
const (
	groupKey   = "opvet.group"    // on a command that a path made
	mountedKey = "opvet.mounted." // on the root, followed by an operation's name: the path of its projection
)

// survey describes the place where a projection would be mounted, and changes nothing.
func survey(parent *cobra.Command, operation string, p binding.Projection) binding.Site {
	site := binding.Site{Parent: parent.CommandPath(), Projected: projected(parent.Root(), operation)}
	path := p.Segments(operation)
	nearest := parent
	for i, segment := range path {
		words, last := path[i:i+1], i == len(path)-1
		if last {
			words = slices.Concat(words, p.Aliases)
		}
		var next *cobra.Command
		for _, word := range words {
			if c := reached(nearest, word); c != nil {
				site.Siblings = append(site.Siblings, binding.Sibling{Segment: i, Name: c.Name(), Aliases: c.Aliases, Group: isGroup(c)})
				next = c
			}
		}
		if last || next == nil || next.Name() != segment {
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

// projected returns the command path of the operation's projection in a tree, or "".
func projected(root *cobra.Command, operation string) string {
	path, ok := root.Annotations[mountedKey+operation]
	if !ok {
		return ""
	}
	c := root
	for word := range strings.FieldsSeq(path) {
		if c = reached(c, word); c == nil {
			return "" // it has been removed
		}
	}
	return c.CommandPath()
}

func isGroup(c *cobra.Command) bool { return c.Annotations[groupKey] != "" }

// reached returns the child of parent that has word as its name or an alias, or nil.
//
// Commands would sort the children anew after every mount, which is the larger part of starting a program with
// hundreds. Traverse only scans them, and with flag parsing off it leaves the flag sets alone.
func reached(parent *cobra.Command, word string) *cobra.Command {
	defer func(was bool) { parent.DisableFlagParsing = was }(parent.DisableFlagParsing)
	parent.DisableFlagParsing = true
	c, _, _ := parent.Traverse([]string{word})                // only parsing flags can fail
	if c == parent || c.Name() != word && !c.HasAlias(word) { // cobra may be set to match prefixes
		return nil
	}
	return c
}

// attach adds cmd at a path that binding has accepted.
func attach(parent *cobra.Command, site binding.Site, path []string, cmd *cobra.Command) {
	last := len(path) - 1
	for _, segment := range path[:last] {
		next := reached(parent, segment)
		if next == nil {
			next = group(segment)
			parent.AddCommand(next)
		}
		parent = next
	}
	// "job" takes the place of the group that "job list" made, so the order of mounting does not matter.
	if slices.ContainsFunc(site.Siblings, func(s binding.Sibling) bool { return s.Segment == last }) {
		placeholder := reached(parent, path[last])
		parent.RemoveCommand(placeholder)
		cmd.AddCommand(placeholder.Commands()...)
	}
	parent.AddCommand(cmd)
}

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
