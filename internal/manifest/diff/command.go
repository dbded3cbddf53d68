package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

// tree is one manifest's commands.
type tree struct {
	byPath  map[string][]*manifest.Command
	aliases map[string]string // from the path with an alias as its last word, to the name
	parents map[string]bool
}

func key(path ...string) string { return fmt.Sprintf("%q", path) }

func newTree(commands []manifest.Command) tree {
	t := tree{map[string][]*manifest.Command{}, map[string]string{}, map[string]bool{}}
	for i := range commands {
		c := &commands[i]
		t.byPath[key(c.Path...)] = append(t.byPath[key(c.Path...)], c)
		if last := len(c.Path) - 1; last >= 0 {
			t.parents[key(c.Path[:last]...)] = true
			for _, alias := range c.Aliases {
				t.aliases[key(append(c.Path[:last:last], alias)...)] = c.Path[last]
			}
		}
	}
	return t
}

// find returns the path of the command that runs when these words are typed.
func (t tree) find(words []string) []string {
	path := slices.Clone(words)
	for i := range path {
		if typed := key(path[:i+1]...); t.byPath[typed] == nil {
			path[i] = cmp.Or(t.aliases[typed], path[i])
		}
	}
	return path
}

// inherited returns the persistent options of a path's ancestors, the nearest first.
func (t tree) inherited(path []string) []manifest.Option {
	var options []manifest.Option
	for i := range slices.Backward(path) {
		for _, c := range t.byPath[key(path[:i]...)] {
			for _, o := range c.Options {
				if o.Persistent {
					options = append(options, o)
				}
			}
		}
	}
	return options
}

// open reports whether an ancestor of a path may have subcommands that are not listed.
func (t tree) open(path []string) bool {
	for i := range path {
		for _, c := range t.byPath[key(path[:i]...)] {
			if slices.Contains(c.Unresolved, manifest.MoreSubcommands) {
				return true
			}
		}
	}
	return false
}

func (d *differ) commands() {
	old, cur := newTree(d.old.Commands), newTree(d.cur.Commands)
	kept := map[string]bool{}
	for _, before := range old.byPath {
		d.subject = before[0].Name()
		path := cur.find(before[0].Path)
		if kept[key(path...)] = true; cur.byPath[key(path...)] == nil {
			d.removed("", newly(manifest.MoreCommands, d.old.Unresolved, d.cur.Unresolved) || cur.open(path) && !old.open(before[0].Path))
			continue
		}
		variants(d, before, cur.byPath[key(path...)], func(a, b *manifest.Command) {
			d.command(a, b)
			d.options(a, b, old, cur)
		})
	}
	for path, after := range cur.byPath {
		if d.subject = after[0].Name(); !kept[path] {
			d.add(Compatible, "", "added")
		}
	}
}

// judge returns v, unless the field is unresolved on either side.
func judge(v Verdict, field string, unresolved ...[]string) Verdict {
	if slices.ContainsFunc(slices.Concat(unresolved...), func(p string) bool { return strings.HasPrefix(p+"/", field+"/") }) {
		return CannotTell
	}
	return v
}

func breaksIf(broken bool) Verdict {
	if broken {
		return Breaking
	}
	return Compatible
}

// spellings compares the names that something answers to, the first of each list being its own.
func (d *differ) spellings(where, prefix string, old, cur []string, gone Verdict) {
	for _, name := range old {
		if !slices.Contains(cur, name) {
			d.add(gone, where, "alias %q removed", prefix+name)
		}
	}
	for _, name := range cur[1:] {
		if !slices.Contains(old, name) {
			d.add(Compatible, where, "alias %q added", prefix+name)
		}
	}
	if old[0] != cur[0] {
		d.add(Compatible, where, "renamed to %q; the old name remains as an alias", prefix+cur[0])
	}
}

func (d *differ) command(old, cur *manifest.Command) {
	breaking := func(field string) Verdict { return judge(Breaking, field, old.Unresolved, cur.Unresolved) }
	if last := len(old.Path) - 1; last >= 0 {
		d.spellings("", "", slices.Concat(old.Path[last:], old.Aliases), slices.Concat(cur.Path[last:], cur.Aliases), breaking("/aliases"))
	}
	if newly("", old.Unresolved, cur.Unresolved) {
		d.add(CannotTell, "", "now exists only under some conditions")
	}
	if old.Description != cur.Description {
		d.add(Compatible, "", "description changed")
	}
	if old.Operation != cur.Operation {
		v := breaking("/operation")
		if old.Operation == "" || cur.Operation == "" {
			v = CannotTell // the manifest does not say what a hand-written command prints
		}
		d.add(v, "", "operation changed from %q to %q", old.Operation, cur.Operation)
	}
	a, b := cmp.Or(old.Projection, &manifest.Projection{}), cmp.Or(cur.Projection, &manifest.Projection{})
	if a.Confirm != b.Confirm {
		d.add(breaking("/projection/confirm"), "", "confirmation changed: it %s demands --yes", now(b.Confirm))
	}
	if a.ExitCode != b.ExitCode {
		d.add(breaking("/projection/exit_code"), "", "exit policy changed: the result %s decides the exit status", now(b.ExitCode))
	}
	if a.MapInput != b.MapInput {
		d.add(CannotTell, "", "%s maps its input before the operation runs", now(b.MapInput))
	}
}

func now(holds bool) string {
	if holds {
		return "now"
	}
	return "no longer"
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
func counterpart(o manifest.Option, own, others []manifest.Option) int {
	for _, matches := range []func(manifest.Option) bool{
		func(p manifest.Option) bool { return p.Option == o.Option && sameOption(o, p) },
		func(p manifest.Option) bool { return p.Option == o.Option },
		func(p manifest.Option) bool { return slices.Contains(p.Aliases, o.Option) },
		func(p manifest.Option) bool {
			return o.Positional != nil && p.Positional != nil && *o.Positional == *p.Positional &&
				!slices.ContainsFunc(own, func(q manifest.Option) bool { return q.Option == p.Option })
		},
	} {
		if i := slices.IndexFunc(others, matches); i >= 0 {
			return i
		}
	}
	return -1
}

// sameOption tells apart the definitions that one name can have on exclusive paths.
func sameOption(a, b manifest.Option) bool {
	var d differ
	d.option(a, b, true)
	return d.changes == nil
}

func (d *differ) options(old, cur *manifest.Command, oldTree, newTree tree) {
	available := append(slices.Clone(cur.Options), newTree.inherited(cur.Path)...)
	kept := make([]bool, len(available))
	for _, o := range old.Options {
		i := counterpart(o, old.Options, available)
		if i < 0 {
			d.removed(label(o), newly(manifest.MoreOptions, old.Unresolved, cur.Unresolved))
			continue
		}
		if kept[i] = true; i >= len(cur.Options) {
			d.add(Compatible, label(o), "is now inherited from a parent")
		}
		d.option(o, available[i], oldTree.parents[key(old.Path...)])
	}
	inherited := oldTree.inherited(old.Path)
	for i, o := range cur.Options {
		if kept[i] {
			continue
		}
		switch j := slices.IndexFunc(inherited, func(p manifest.Option) bool { return p.Option == o.Option }); {
		case j >= 0:
			d.add(Compatible, label(o), "is now its own, not inherited")
			d.option(inherited[j], o, oldTree.parents[key(old.Path...)])
		case o.Required && newly(manifest.MoreOptions, cur.Unresolved, old.Unresolved):
			d.add(CannotTell, label(o), "is required, and was not statically known before")
		case o.Required:
			d.add(judge(Breaking, "/required", o.Unresolved), label(o), "added, and required")
		default:
			d.add(Compatible, label(o), "added")
		}
	}
}

func (d *differ) option(old, cur manifest.Option, hasSubcommands bool) {
	where := label(old)
	report := func(differs bool, v Verdict, field, format string, args ...any) {
		if differs {
			d.add(judge(v, field, old.Unresolved, cur.Unresolved), where, format, args...)
		}
	}
	switch a, b := old.Positional, cur.Positional; {
	case a == nil && b == nil:
		d.spellings(where, "--", names(old), names(cur), judge(Breaking, "/aliases", cur.Unresolved))
	case a == nil || b == nil:
		report(true, Breaking, "/positional", "is %s positional", now(b != nil))
	default:
		report(*a != *b, Breaking, "/positional", "moved from position %d to %d", *a+1, *b+1)
		report(old.Option != cur.Option, Compatible, "/option", "renamed to %s", label(cur))
	}
	if newly("", old.Unresolved, cur.Unresolved) {
		d.add(CannotTell, where, "now exists only under some conditions")
	}
	report(old.Short != "" && old.Short != cur.Short, Breaking, "/short", "shorthand -%s removed", old.Short)
	report(cur.Short != "" && old.Short != cur.Short, Compatible, "/short", "shorthand -%s added", cur.Short)
	report(old.Type != cur.Type, Breaking, "/type", "type changed from %q to %q", old.Type, cur.Type)
	report(old.Key != cur.Key, Breaking, "/key", "key changed from %q to %q", old.Key, cur.Key)
	report(old.Required != cur.Required, breaksIf(cur.Required), "/required", "is %s required", now(cur.Required))
	report(old.Repeated != cur.Repeated, breaksIf(old.Repeated), "/repeated", "can %s be repeated", now(cur.Repeated))
	report(old.Persistent != cur.Persistent, breaksIf(old.Persistent && hasSubcommands), "/persistent", "is %s passed on to subcommands", now(cur.Persistent))
	report(!jsonv.Equal(old.Default, cur.Default), breaksIf(!old.Required), "/default", "%s", changed("default", old.Default, cur.Default))

	gone, added := unmatched(old.Choices.Elems(), cur.Choices.Elems(), jsonv.Equal)
	if was, is := len(old.Choices.Elems()) > 0, len(cur.Choices.Elems()) > 0; was != is {
		report(true, breaksIf(is), "/choices", "is %s limited to %s", now(is), list(append(gone, added...)))
	} else {
		report(len(gone) > 0, Breaking, "/choices", "no longer allows %s", list(gone))
		report(len(added) > 0, Compatible, "/choices", "now allows %s", list(added))
	}
}

// list joins the first few values, and counts the rest.
func list(values []*jsonv.Node) string {
	const most = 8
	var texts []string
	for _, v := range values[:min(len(values), most)] {
		texts = append(texts, v.String())
	}
	if len(values) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(texts, ", ")
}
