package diff

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

// offered is an option that a command accepts, and how many levels above the command it is declared.
type offered struct {
	manifest.Option
	above int
}

// offers returns a command's own options, and then those that it inherits, the nearest first.
func (t tree) offers(c *manifest.Command) []offered {
	var options []offered
	for _, o := range c.Options {
		options = append(options, offered{o, 0})
	}
	for i := range slices.Backward(c.Path) {
		nearer := len(options)
		for _, ancestor := range t.byPath[key(c.Path[:i]...)] {
			for _, o := range ancestor.Options {
				if o.Persistent && !slices.ContainsFunc(options[:nearer], func(p offered) bool { return p.Option.Option == o.Option }) {
					options = append(options, offered{o, len(c.Path) - i})
				}
			}
		}
	}
	return options
}

func label(o manifest.Option) string {
	if o.Positional != nil {
		return "<" + o.Option + ">"
	}
	return "--" + o.Option
}

func names(o manifest.Option) []string { return append([]string{o.Option}, o.Aliases...) }

// counterpart returns the index among others of the option that takes what is typed for o, or -1.
// A positional's name is never typed, so one that is only renamed is found by its place.
func counterpart(o manifest.Option, own []manifest.Option, others []offered) int {
	for _, matches := range []func(manifest.Option) bool{
		func(p manifest.Option) bool { return p.Option == o.Option && sameOption(o, p) },
		func(p manifest.Option) bool { return p.Option == o.Option },
		func(p manifest.Option) bool { return slices.Contains(p.Aliases, o.Option) },
		func(p manifest.Option) bool {
			return o.Positional != nil && p.Positional != nil && *o.Positional == *p.Positional &&
				!slices.ContainsFunc(own, func(q manifest.Option) bool { return q.Option == p.Option })
		},
	} {
		if i := slices.IndexFunc(others, func(p offered) bool { return matches(p.Option) }); i >= 0 {
			return i
		}
	}
	return -1
}

// sameOption tells apart the definitions that one name can have on exclusive paths.
func sameOption(a, b manifest.Option) bool {
	var d differ
	d.option(a, b)
	return d.changes == nil
}

// options compares what two commands accept. An option that both inherit from the same ancestor is reported there.
func (d *differ) options(old, cur *manifest.Command, oldTree, newTree tree) {
	available, hasSubcommands := newTree.offers(cur), oldTree.parents[key(old.Path...)]
	kept := make([]bool, len(available))
	for _, o := range oldTree.offers(old) {
		i := counterpart(o.Option, old.Options, available)
		if i < 0 {
			if o.above == 0 {
				d.removed(label(o.Option), newly(manifest.MoreOptions, old.Unresolved, cur.Unresolved))
			}
			continue
		}
		p, where := available[i], label(o.Option)
		switch kept[i] = true; {
		case o.above > 0 && p.above == o.above:
			continue
		case o.above == 0 && p.above > 0:
			d.add(Compatible, where, "is now inherited from a parent")
		case o.above > 0 && p.above == 0:
			d.add(Compatible, where, "is now its own, not inherited")
		}
		f := d.option(o.Option, p.Option)
		if o.above == 0 || p.above == 0 && !p.Persistent && hasSubcommands {
			// Subcommands lose an option that is no longer passed on, and must give a required one that now is.
			broken := hasSubcommands && o.above == 0 && (o.Persistent || p.Required)
			f.report(o.Persistent != p.Persistent && p.above == 0, breaksIf(broken), "/persistent", "is %s passed on to subcommands", compat.Now(p.Persistent))
		}
	}
	for i, o := range cur.Options {
		if !kept[i] {
			d.added(label(o), o.Required, o.Unresolved, newly(manifest.MoreOptions, cur.Unresolved, old.Unresolved))
		}
	}
}

func (d *differ) option(old, cur manifest.Option) fields {
	f := d.fields(label(old), old.Unresolved, cur.Unresolved)
	switch a, b := old.Positional, cur.Positional; {
	case a == nil && b == nil:
		f.spellings("--", names(old), names(cur))
	case a == nil || b == nil:
		f.report(true, Breaking, "/positional", "is %s positional", compat.Now(b != nil))
	default:
		f.report(*a != *b, Breaking, "/positional", "moved from position %d to %d", *a+1, *b+1)
		f.report(old.Option != cur.Option, Compatible, "/option", "renamed to %s", label(cur))
	}
	f.text("description", old.Description, cur.Description)
	f.standing(old.Hidden, cur.Hidden, old.Deprecated, cur.Deprecated)
	f.report(old.Short != "" && old.Short != cur.Short, Breaking, "/short", "shorthand -%s removed", old.Short)
	f.report(cur.Short != "" && old.Short != cur.Short, Compatible, "/short", "shorthand -%s added", cur.Short)
	takesMore := old.Positional != nil && cur.Type == old.Type+"Slice" // an argument that becomes a list of the same
	f.report(old.Type != cur.Type, breaksIf(!takesMore), "/type", "type changed from %q to %q", old.Type, cur.Type)
	f.report(old.Key != cur.Key, Breaking, "/key", "key changed from %q to %q", old.Key, cur.Key)
	f.report(old.Required != cur.Required, breaksIf(cur.Required), "/required", "is %s required", compat.Now(cur.Required))
	f.report(old.Repeated != cur.Repeated, breaksIf(old.Repeated), "/repeated", "can %s be repeated", compat.Now(cur.Repeated))
	f.report(!jsonv.Equal(old.Default, cur.Default), breaksIf(!old.Required), "/default", "default changed from %s to %s", old.Default, cur.Default)
	switch a, b := old.Implied, cur.Implied; {
	case a == nil && b != nil:
		f.report(true, Breaking, "/implied", "its value is now optional, so one that follows a space is taken for an argument")
	case a != nil && b == nil:
		f.report(true, Breaking, "/implied", "now needs a value")
	default:
		f.report(!jsonv.Equal(a, b), Breaking, "/implied", "without a value it meant %s, and now means %s", a, b)
	}
	for _, name := range slices.Concat(old.Env, cur.Env) {
		was, is := slices.Contains(old.Env, name), slices.Contains(cur.Env, name)
		f.report(was != is, breaksIf(was), "/env", "is %s set by $%s", compat.Now(is), name)
	}
	if !d.acrossVersions || old.Choices != nil { // version 1 knew the choices of only some libraries
		f.choices("/choices", old.Choices.Elems(), cur.Choices.Elems())
	}
	f.stillKnown("required", "choices", "implied")
	return f
}

// groups reports the rules on options that are new or gone. A new one breaks unless the old rules imply it.
func (d *differ) groups(old, cur *manifest.Command, oldTree tree) {
	if len(old.Groups)+len(cur.Groups) == 0 {
		return
	}
	f := fields{d, "", old.Unresolved, cur.Unresolved}
	rules := optionRules{groups: old.Groups, existing: map[string]bool{}, required: map[string]bool{}}
	for _, o := range oldTree.offers(old) {
		rules.existing[o.Option.Option], rules.required[o.Option.Option] = true, o.Required
	}
	has := func(groups []manifest.Group, g manifest.Group) bool {
		return slices.ContainsFunc(groups, func(h manifest.Group) bool { return g.Rule == h.Rule && slices.Equal(g.Options, h.Options) })
	}
	for _, g := range cur.Groups {
		f.report(!has(old.Groups, g), breaksIf(!rules.imply(g)), manifest.MoreGroups, "now takes %s", describeGroup(g))
	}
	for _, g := range old.Groups {
		f.report(!has(cur.Groups, g), Compatible, manifest.MoreGroups, "the rule that it takes %s is gone", describeGroup(g))
	}
}

func describeGroup(g manifest.Group) string {
	amount := map[manifest.GroupRule]string{manifest.Exclusive: "at most one", manifest.Together: "all or none", manifest.OneRequired: "at least one"}
	return amount[g.Rule] + " of --" + strings.Join(g.Options, ", --")
}

// optionRules is what a command demands of the options on a command line.
type optionRules struct {
	groups             []manifest.Group
	existing, required map[string]bool
}

// imply reports whether every command line that follows the rules satisfies a group too.
func (r optionRules) imply(g manifest.Group) bool {
	related := func(rule manifest.GroupRule, a, b string) bool {
		return slices.ContainsFunc(r.groups, func(h manifest.Group) bool {
			return h.Rule == rule && slices.Contains(h.Options, a) && slices.Contains(h.Options, b)
		})
	}
	if g.Rule == manifest.OneRequired {
		outside := func(name string) bool { return !slices.Contains(g.Options, name) }
		return slices.ContainsFunc(g.Options, func(name string) bool { return r.required[name] }) ||
			slices.ContainsFunc(r.groups, func(h manifest.Group) bool { return h.Rule == g.Rule && !slices.ContainsFunc(h.Options, outside) })
	}
	for _, given := range g.Options {
		for _, other := range g.Options {
			// An option that is new is never given, and one that is required always is.
			settled := g.Rule == manifest.Exclusive && !r.existing[other] || g.Rule == manifest.Together && r.required[other]
			if given != other && r.existing[given] && !settled && !related(g.Rule, given, other) {
				return false
			}
		}
	}
	return true
}
