package inventory

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/jsonv"
)

// Merge joins surfaces. One declaration is evaluated in its own package and again in its importers,
// and of those views the best informed one is kept.
func Merge(surfaces []*Surface) *Surface {
	all := new(Surface)
	for _, s := range surfaces {
		if s != nil {
			all.Operations = append(all.Operations, s.Operations...)
			all.Commands = append(all.Commands, s.Commands...)
			all.Unresolved = append(all.Unresolved, s.Unresolved...)
		}
	}
	slices.SortFunc(all.Unresolved, func(a, b Unresolved) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Why, b.Why)) })
	merged := &Surface{mergeOperations(all.Operations), mergeCommands(all.Commands), slices.Compact(all.Unresolved)}
	merged.findSurfaces()
	return merged
}

type identity struct {
	at   finding.Position
	name string
}

func rank(flags ...bool) (n int) {
	for _, flag := range flags {
		if n *= 2; flag {
			n++
		}
	}
	return n
}

func mergeOperations(all []*Operation) (kept []*Operation) {
	score := func(o *Operation) int { return rank(o.Reached, o.Registered) }
	slices.SortStableFunc(all, func(a, b *Operation) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Compare(b.Position), score(b)-score(a), len(a.Unresolved)-len(b.Unresolved))
	})
	named := make(map[finding.Position]bool, len(all))
	for _, o := range all {
		named[o.Site] = named[o.Site] || o.Name != ""
	}
	variants, described := make(map[identity][]*Operation, len(all)), make(map[identity]*Operation, len(all))
	for _, o := range all {
		id := identity{o.Position, o.Name}
		if o.Description.Known() && described[id] == nil {
			described[id] = o
		}
		// Views that are equally well informed and still differ are variants of the tool.
		repeats := slices.ContainsFunc(variants[id], func(best *Operation) bool {
			return score(best) > score(o) || len(o.Unresolved) > 0 || slices.Equal(best.Input.Compact(), o.Input.Compact())
		})
		if wrapper := o.Name == "" && !o.Reached && named[o.Site]; !repeats && !wrapper {
			variants[id], kept = append(variants[id], o), append(kept, o)
		}
	}
	// Prose that goes through a translator is often known on only one of the ways to a tool.
	for _, o := range kept {
		if other := described[identity{o.Position, o.Name}]; other != nil && o.Description.Is(jsonv.Unknown) {
			if o.Description = other.Description; !o.Annotations.Known() {
				o.Annotations = other.Annotations
			}
		}
	}
	return kept
}

func mergeCommands(roots []*Command) (kept []*Command) {
	sizes := map[*Command]int{}
	for _, root := range roots {
		for c := range root.Tree() {
			sizes[root] += 1 + len(c.Flags)
		}
	}
	score := func(c *Command) int { return rank(c.Executed && c.Reached, c.Executed, c.Reached) }
	slices.SortStableFunc(roots, func(a, b *Command) int { return cmp.Or(score(b)-score(a), sizes[b]-sizes[a], a.Compare(b.Position)) })
	seen, sites := map[identity][]*Command{}, map[finding.Position]bool{}
	inProgram := map[finding.Position]bool{}
	for _, root := range roots {
		for c := range root.Tree() {
			inProgram[c.Site] = inProgram[c.Site] || root.Reached
			sites[c.Site] = sites[c.Site] || c != root || c.Name != ""
		}
	}
	for _, root := range roots {
		// Two programs may build different trees on one root.
		repeats := slices.ContainsFunc(seen[identity{root.Position, root.Name}], func(other *Command) bool {
			return !root.Executed || !root.Reached || sizes[other] == sizes[root]
		})
		// A group that a projection's path makes in a library gives way to the program's own command.
		group := !root.Executed && len(root.Commands) > 0 && !slices.ContainsFunc(root.Commands, func(c *Command) bool {
			return c.Site != root.Site || seen[identity{c.Position, c.Name}] == nil
		})
		// A constructor that was evaluated for its own sake tells nothing that its uses do not.
		wrapper := !root.Reached && (root.Name == "" && sites[root.Site] || !root.Executed && inProgram[root.Site])
		if repeats || wrapper || group {
			continue
		}
		kept = append(kept, root)
		for c := range root.Tree() {
			seen[identity{c.Position, c.Name}] = append(seen[identity{c.Position, c.Name}], c)
		}
	}
	slices.SortStableFunc(kept, func(a, b *Command) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Compare(b.Position)) })
	return kept
}
