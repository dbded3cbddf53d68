package binding

import "slices"

// Tree is a tree of commands: cobra's own at run time, and the model of it in the linter.
// The zero C stands for no command.
//
// A placeholder is a command that exists only because a projection's path goes through it.
type Tree[C comparable] interface {
	// Child returns the child of parent that has word as its name or as an alias.
	Child(parent C, word string) C
	// Describe says what a command is called, and whether it is a placeholder. It leaves Segment unset.
	Describe(command C) Sibling
	// AddPlaceholder makes a placeholder for one segment of a path, and adds it to parent.
	AddPlaceholder(parent C, path []string, segment int) C
	// Remove takes a placeholder from its parent, and gives its children to heir.
	Remove(parent, placeholder, heir C)
	// Add makes child a child of parent.
	Add(parent, child C)
}

// Route is how far a projection's path leads through the commands that exist.
type Route[C comparable] struct {
	// Nearest is the projection's nearest existing ancestor, and Depth the number of segments that lead to it.
	Nearest C
	Depth   int
	// Siblings are the commands that share a spelling with the projection, for [Site].
	// Commands has the same ones, in the same order.
	Siblings []Sibling
	Commands []C
	// Placeholder is the one that stands where the projection's command belongs, if there is one.
	Placeholder C
}

// Survey follows a path down from parent, and changes nothing. The aliases are those of the last segment.
func Survey[C comparable](tree Tree[C], parent C, path, aliases []string) Route[C] {
	var none C
	route := Route[C]{Nearest: parent}
	for i, segment := range path {
		words, last := path[i:i+1], i == len(path)-1
		if last && len(aliases) > 0 {
			words = slices.Concat(words, aliases)
		}
		next, placeholder := none, false
		for _, word := range words {
			command := tree.Child(route.Nearest, word)
			if command == none {
				continue
			}
			sibling := tree.Describe(command)
			sibling.Segment = i
			route.Siblings, route.Commands = append(route.Siblings, sibling), append(route.Commands, command)
			if sibling.Name == segment {
				next, placeholder = command, sibling.Placeholder
			}
		}
		if last && placeholder {
			route.Placeholder = next
		}
		if last || next == none {
			break
		}
		route.Nearest, route.Depth = next, i+1
	}
	return route
}

// Attach adds a command at the end of the path that was surveyed, below placeholders for the segments that are missing.
// "job" replaces the placeholder that "job list" left, so the order of mounting does not matter.
func (r Route[C]) Attach(tree Tree[C], path []string, command C) {
	var none C
	parent := r.Nearest
	for segment := r.Depth; segment < len(path)-1; segment++ {
		parent = tree.AddPlaceholder(parent, path, segment)
	}
	if r.Placeholder != none {
		tree.Remove(parent, r.Placeholder, command)
	}
	tree.Add(parent, command)
}
