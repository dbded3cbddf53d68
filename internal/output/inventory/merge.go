package inventory

import (
	"cmp"
	"slices"
	"sync"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Merge joins surfaces. One declaration is evaluated in its own package and again in its importers,
// and of those views the best informed one is kept.
func Merge(surfaces []*Surface) *Surface {
	all := new(Surface)
	for _, s := range surfaces {
		if s != nil {
			all.Operations = append(all.Operations, s.Operations...)
			all.Prompts, all.Resources = append(all.Prompts, s.Prompts...), append(all.Resources, s.Resources...)
			all.Commands = append(all.Commands, s.Commands...)
			all.Unresolved = append(all.Unresolved, s.Unresolved...)
		}
	}
	slices.SortFunc(all.Unresolved, func(a, b Unresolved) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Why, b.Why)) })
	merged := &Surface{
		Operations: mergeOperations(all.Operations), Commands: mergeCommands(all.Commands), Unresolved: slices.Compact(all.Unresolved),
		Prompts:   mergePrimitives(all.Prompts, func(p *Primitive) string { return p.Name }),
		Resources: mergePrimitives(all.Resources, func(p *Primitive) string { return p.URI }),
	}
	merged.findSurfaces()
	return merged
}

type identity struct {
	at   finding.Position
	name string
}

func (c *Command) identity() identity { return identity{c.Position, c.Name} }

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
	named := map[finding.Position]bool{} // of the sites of unnamed tools, which come first
	for _, o := range all {
		if _, asked := named[o.Site]; asked || o.Name == "" {
			named[o.Site] = o.Name != ""
		}
	}
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].Name == all[0].Name && all[n].Position == all[0].Position {
			n++
		}
		views, first := all[:n], len(kept)
		for _, o := range views {
			// Views that are equally well informed and still differ are variants of the tool.
			repeats := slices.ContainsFunc(kept[first:], func(best *Operation) bool {
				return score(best) > score(o) || len(o.Unresolved) > 0 || slices.Equal(best.Input.Compact(), o.Input.Compact())
			})
			if wrapper := o.Name == "" && !o.Reached && named[o.Site]; !repeats && !wrapper {
				kept = append(kept, o)
			}
		}
		describe(kept[first:], views)
		var surfaces []string // each program may have built another one for an operation of op
		for _, view := range views {
			surfaces = append(surfaces, view.Surfaces...)
		}
		for _, o := range kept[first:] {
			o.Surfaces = surfaces
		}
		all = all[n:]
	}
	return kept
}

// describe gives the variants of a tool the prose of another view, where they lack it.
// Prose that goes through a translator is often known on only one of the ways to a tool.
func describe(variants, views []*Operation) {
	i := slices.IndexFunc(views, func(o *Operation) bool { return o.Description.Known() })
	for _, o := range variants {
		if i >= 0 && o.Description.Is(jsonv.Unknown) {
			if o.Description = views[i].Description; !o.Annotations.Known() {
				o.Annotations = views[i].Annotations
			}
		}
	}
}

func mergeCommands(roots []*Command) (kept []*Command) {
	sizes := map[*Command]int{}
	for _, root := range roots {
		for c := range root.Tree() {
			sizes[root] += 1 + len(c.Flags)
			if slices.ContainsFunc(c.Flags, func(f *Flag) bool { return f.Builtin }) {
				sizes[root]-- // a program that only adds a version has the same tree
			}
		}
	}
	score := func(c *Command) int { return rank(c.Executed && c.Reached, c.Executed, c.Reached) }
	slices.SortStableFunc(roots, func(a, b *Command) int { return cmp.Or(score(b)-score(a), sizes[b]-sizes[a], a.Compare(b.Position)) })
	sites, mounted := sitesOf(roots), mountedFlags(roots)
	// Of the commands in the trees that are kept, only the namesakes of roots and of their groups matter.
	seen := make(map[identity][]*Command, len(roots))
	for _, root := range roots {
		seen[root.identity()] = nil
		for _, c := range root.Commands {
			if c.Site == root.Site {
				seen[c.identity()] = nil
			}
		}
	}
	for _, root := range roots {
		// Two programs may build different trees on one root.
		repeats := slices.ContainsFunc(seen[root.identity()], func(other *Command) bool {
			return !root.Executed || !root.Reached || sizes[other] == sizes[root]
		})
		// A group that a projection's path makes in a library gives way to the program's own command.
		group := !root.Executed && len(root.Commands) > 0 && !slices.ContainsFunc(root.Commands, func(c *Command) bool {
			return c.Site != root.Site || seen[c.identity()] == nil
		})
		// A constructor that was evaluated for its own sake tells nothing that its uses do not.
		wrapper := !root.Reached && (root.Name == "" && sites[root.Site].used || !root.Executed && sites[root.Site].inProgram)
		// A set that a library's function parses is that of a command of the program, if that has all its flags.
		borrowed := !root.Reached && root.Executed && len(root.Commands) == 0 && len(root.Flags) > 0 &&
			!slices.ContainsFunc(root.Flags, func(f *Flag) bool { return !mounted()[f.Position] })
		if repeats || wrapper || group || borrowed {
			continue
		}
		kept = append(kept, root)
		for c := range root.Tree() {
			if namesakes, matters := seen[c.identity()]; matters {
				seen[c.identity()] = append(namesakes, c)
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b *Command) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Compare(b.Position)) })
	return kept
}

// mountedFlags returns a function that says where the flags of the programs with subcommands are defined.
func mountedFlags(roots []*Command) func() map[finding.Position]bool {
	return sync.OnceValue(func() map[finding.Position]bool {
		mounted := map[finding.Position]bool{}
		for _, root := range roots {
			for c := range root.Tree() {
				for _, f := range c.Flags {
					mounted[f.Position] = mounted[f.Position] || root.Reached && len(root.Commands) > 0
				}
			}
		}
		return mounted
	})
}

// A site is code that makes commands.
type site struct {
	used      bool // one of them has a name or a parent
	inProgram bool
}

// sitesOf returns the sites of the roots.
func sitesOf(roots []*Command) map[finding.Position]*site {
	sites := make(map[finding.Position]*site, len(roots))
	for _, root := range roots {
		sites[root.Site] = new(site)
	}
	for _, root := range roots {
		for c := range root.Tree() {
			if s := sites[c.Site]; s != nil {
				s.used, s.inProgram = s.used || c != root || c.Name != "", s.inProgram || root.Reached
			}
		}
	}
	return sites
}
