package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/manifest"
)

// tree is one manifest's commands.
type tree struct {
	byPath  map[string][]*manifest.Command
	aliases map[string]string // from the path with an alias as its last word, to the name
	parents map[string]bool
}

func key(path ...string) string { return strings.Join(append(slices.Clip(path), ""), "\x00") }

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

// has reports whether a command has a subcommand of that name.
func (t tree) has(parent []string, name string) bool {
	return t.byPath[key(append(slices.Clip(parent), name)...)] != nil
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
			d.command(a, b, old, cur)
			d.options(a, b, old, cur)
			d.groups(a, b, old)
		})
	}
	for path, after := range cur.byPath {
		if d.subject = after[0].Name(); !kept[path] {
			d.add(Compatible, "", "added")
		}
	}
}

// spellings compares the names that something answers to, the first of each list being its own.
func (f fields) spellings(prefix string, old, cur []string) {
	for _, name := range old {
		f.report(!slices.Contains(cur, name), Breaking, "/aliases", "alias %q removed", prefix+name)
	}
	for _, name := range cur[1:] {
		f.report(!slices.Contains(old, name), Compatible, "/aliases", "alias %q added", prefix+name)
	}
	if old[0] != cur[0] {
		f.add(Compatible, f.where, "renamed to %q; the old name remains as an alias", prefix+cur[0])
	}
}

// standing compares whether something is hidden and whether it is deprecated. It works either way.
func (f fields) standing(wasHidden, isHidden bool, oldNotice, newNotice string) {
	f.remark(wasHidden != isHidden, "/hidden", "is %s hidden", compat.Now(isHidden))
	f.remark(oldNotice == "" && newNotice != "", "/deprecated", "is now deprecated: %s", newNotice)
	f.remark(oldNotice != "" && newNotice == "", "/deprecated", "is no longer deprecated")
	f.remark(oldNotice != "" && newNotice != "" && oldNotice != newNotice, "/deprecated", "deprecation notice changed")
}

func (d *differ) command(old, cur *manifest.Command, oldTree, newTree tree) {
	f := d.fields("", old.Unresolved, cur.Unresolved)
	if last := len(old.Path) - 1; last >= 0 {
		f.spellings("", slices.Concat(old.Path[last:], old.Aliases), slices.Concat(cur.Path[last:], cur.Aliases))
		for _, alias := range old.Aliases {
			taken := newTree.has(cur.Path[:last], alias) && alias != cur.Path[last] && !oldTree.has(old.Path[:last], alias)
			f.report(taken && slices.Contains(cur.Aliases, alias), Breaking, "/aliases", "alias %q is now the name of another command", alias)
		}
	}
	f.text("description", old.Description, cur.Description)
	f.remark(old.Usage != cur.Usage, "/usage", "usage changed from %q to %q", old.Usage, cur.Usage)
	f.standing(old.Hidden, cur.Hidden, old.Deprecated, cur.Deprecated)
	f.report(old.Runs != cur.Runs, breaksIf(old.Runs), "/runs", "%s runs by itself", compat.Now(cur.Runs))
	if old.Runs {
		f.stillKnown("runs")
	}
	if mayRun := func(c *manifest.Command) bool { return c.Runs || hasField(c.Unresolved, "/runs") }; mayRun(old) && mayRun(cur) {
		f.args(old.Args, cur.Args)
		for _, word := range old.Args.Choices.Strings() {
			f.report(newTree.has(cur.Path, word) && !oldTree.has(old.Path, word), Breaking, "/commands", "the argument %q is now a subcommand", word)
		}
		f.report(old.RawArgs != cur.RawArgs, Breaking, "/raw_args", "%s parses options", compat.Now(!cur.RawArgs))
		f.report(old.UnknownOptions != cur.UnknownOptions, breaksIf(old.UnknownOptions), "/unknown_options", "%s accepts unknown options", compat.Now(cur.UnknownOptions))
		f.report(old.OptionsFirst != cur.OptionsFirst, Breaking, "/options_first", "%s parses options after its first argument", compat.Now(!cur.OptionsFirst))
		f.stillKnown("args", "groups", "raw_args", "options_first")
	}
	f.projection(old, cur)
}

func (f fields) projection(old, cur *manifest.Command) {
	v := Breaking
	if old.Operation == "" || cur.Operation == "" {
		v = CannotTell // the manifest does not say what a hand-written command prints
	}
	f.report(old.Operation != cur.Operation, v, "/operation", "operation changed from %q to %q", old.Operation, cur.Operation)
	a, b := cmp.Or(old.Projection, &manifest.Projection{}), cmp.Or(cur.Projection, &manifest.Projection{})
	f.report(a.Confirm != b.Confirm, Breaking, "/projection/confirm", "confirmation changed: it %s demands --yes", compat.Now(b.Confirm))
	f.report(a.ExitCode != b.ExitCode, Breaking, "/projection/exit_code", "exit policy changed: the result %s decides the exit status", compat.Now(b.ExitCode))
	f.report(a.MapInput != b.MapInput, CannotTell, "/projection/map_input", "%s maps its input before the operation runs", compat.Now(b.MapInput))
}

func (f fields) args(old, cur manifest.Args) {
	// A validator that is unresolved may refuse more than is listed, never less. So only the old one casts doubt.
	if !hasField(f.was, "/args") || hasField(f.now, "/args") && counts(old) != counts(manifest.Args{}) {
		f.was, f.now = nil, nil
	}
	// Which counts are allowed changes only at these.
	edges := slices.Concat([]int{old.Min, cur.Min - 1}, cur.Except)
	if cur.Max != nil {
		edges = append(edges, *cur.Max+1)
	}
	for _, refused := range old.Except {
		edges = append(edges, refused-1, refused+1)
	}
	lost := slices.ContainsFunc(edges, func(n int) bool { return allows(old, n) && !allows(cur, n) })
	f.report(counts(old) != counts(cur), breaksIf(lost), "/args", "took %s, and now takes %s", counts(old), counts(cur))
	if old.Max == nil || *old.Max > 0 {
		f.where = "arguments"
		f.choices("/args", old.Choices.Elems(), cur.Choices.Elems())
	}
}

func allows(a manifest.Args, count int) bool {
	return count >= a.Min && (a.Max == nil || count <= *a.Max) && !slices.Contains(a.Except, count)
}

// counts says how many arguments a command takes.
func counts(a manifest.Args) string {
	var text string
	last := *cmp.Or(a.Max, &a.Min)
	switch {
	case a.Max == nil && a.Min == 0:
		text = "any number of"
	case a.Max == nil:
		text = fmt.Sprintf("at least %d", a.Min)
	case last == 0:
		text = "no"
	case last == a.Min:
		text = fmt.Sprintf("exactly %d", last)
	case a.Min == 0:
		text = fmt.Sprintf("at most %d", last)
	default:
		text = fmt.Sprintf("%d to %d", a.Min, last)
	}
	if text += " argument"; last != 1 {
		text += "s"
	}
	for _, refused := range a.Except {
		text += fmt.Sprintf(", but not %d", refused)
	}
	return text
}

// choices compares the values that something is limited to. An empty list allows any.
func (f fields) choices(field string, old, cur compat.Values) {
	if was, is := len(old) > 0, len(cur) > 0; was != is {
		f.report(true, breaksIf(is), field, "is %s limited to %s", compat.Now(is), slices.Concat(old, cur))
		return
	}
	gone, added := old.Without(cur), cur.Without(old)
	f.report(len(gone) > 0, Breaking, field, "no longer allows %s", gone)
	f.report(len(added) > 0, Compatible, field, "now allows %s", added)
}
