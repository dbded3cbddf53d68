// Package diff calls each change between two manifests breaking or compatible, for those who depend on the old one.
package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

// Verdict says what a change does to those who depend on the old manifest.
type Verdict = compat.Verdict

// The verdicts, from the mildest.
const (
	Compatible = compat.Compatible
	CannotTell = compat.CannotTell
	Breaking   = compat.Breaking
)

// Change is one classified difference.
type Change struct {
	Verdict  Verdict     `json:"verdict"`
	Program  string      `json:"program,omitempty"` // set by [CompareProgram]
	Subject  string      `json:"subject"`           // such as `operation "jobs.list"`
	Where    string      `json:"where"`             // such as request.limit or --lane; "" for the subject itself
	Message  string      `json:"message"`
	Example  *jsonv.Node `json:"example,omitempty"`  // a value at Where that shows the break, if it took one to be sure
	Accepted string      `json:"accepted,omitempty"` // the reason, if the change is on record

	detail string // see [compat.Text]
}

// Fails reports whether a change fails the gate. What cannot be told does, until it is accepted.
func (c Change) Fails() bool { return c.Verdict != Compatible && c.Accepted == "" }

// Compare returns the changes from old to cur, the gravest first.
func Compare(old, cur *manifest.Document) []Change {
	d := &differ{schemas: compat.NewComparer(old.Links, cur.Links), acrossVersions: old.Version != cur.Version, version1: min(old.Version, cur.Version) == 1}
	d.old, d.cur = &old.Manifest, forgetUnrecorded(old, &cur.Manifest)
	if d.version1 {
		d.old, d.cur = asVersion1(d.old), asVersion1(d.cur)
	}
	d.unanalysed()
	d.operations()
	d.prompts()
	d.resources()
	d.commands()
	return Sort(d.changes)
}

// CompareProgram is [Compare] for a named program. One of its manifests may be nil, if it is new or gone.
func CompareProgram(name string, old, cur *manifest.Document) []Change {
	exposes := func(d *manifest.Document) bool { return !d.Empty() || len(d.Unanalysed) > 0 }
	var changes []Change
	switch {
	case old != nil && cur != nil:
		changes = Compare(old, cur)
	case old != nil && exposes(old):
		changes = []Change{{Verdict: Breaking, Subject: wholeProgram, Message: "removed"}}
	case cur != nil && exposes(cur):
		changes = []Change{{Verdict: Compatible, Subject: wholeProgram, Message: "added"}}
	}
	for i := range changes {
		changes[i].Program = name
	}
	return changes
}

const wholeProgram = "the program"

// Sort puts the gravest changes first, and drops repeats.
func Sort(changes []Change) []Change {
	byPlace := func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Where, b.Where),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.detail, b.detail))
	}
	byGravity := func(a, b Change) int { return cmp.Compare(b.Verdict, a.Verdict) }
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(byPlace(a, b), byGravity(a, b)) })
	changes = slices.CompactFunc(changes, func(a, b Change) bool { return byPlace(a, b) == 0 })
	slices.SortStableFunc(changes, byGravity)
	return changes
}

type differ struct {
	old, cur *manifest.Manifest
	schemas  *compat.Comparer
	// version1 says that a side is of that version, and acrossVersions that the other one is not.
	version1, acrossVersions bool

	subject string
	changes []Change
}

// asVersion1 returns what version 1 could record of a manifest.
func asVersion1(m *manifest.Manifest) *manifest.Manifest {
	recorded := func(pointers []string, fields ...string) []string {
		return slices.DeleteFunc(slices.Clone(pointers), func(p string) bool { return p != manifest.Conditional && !hasField([]string{p}, fields...) })
	}
	v1 := &manifest.Manifest{Source: m.Source, Operations: slices.Clone(m.Operations), Schemas: m.Schemas, Errors: m.Errors, Unresolved: m.Unresolved}
	for i := range v1.Operations {
		o := &v1.Operations[i]
		o.ParamStructure, o.Title, o.Meta = "", nil, nil
	}
	for _, c := range m.Commands {
		command := manifest.Command{
			Path: c.Path, Aliases: c.Aliases, Description: c.Description, Operation: c.Operation, Projection: c.Projection,
			Unresolved: recorded(c.Unresolved, "/path", "/aliases", "/description", manifest.MoreOptions, manifest.MoreSubcommands),
		}
		for _, o := range c.Options {
			if !o.Builtin {
				o.Description, o.Implied, o.Env, o.Hidden, o.Deprecated = "", nil, nil, false, ""
				o.Unresolved = recorded(o.Unresolved, "/short", "/aliases", "/type", "/default", "/required", "/positional")
				command.Options = append(command.Options, o)
			}
		}
		v1.Commands = append(v1.Commands, command)
	}
	return v1
}

func (d *differ) add(v Verdict, where, format string, args ...any) {
	text := compat.Textf(format, args...)
	d.changes = append(d.changes, Change{Verdict: v, Subject: d.subject, Where: where, Message: text.Message, detail: text.Detail})
}

// unanalysed reports new reasons why code was not analysed, since that code may hold any change.
func (d *differ) unanalysed() {
	d.subject = wholeProgram
	for _, reason := range d.cur.Unanalysed {
		if !slices.Contains(d.old.Unanalysed, reason) {
			d.add(CannotTell, "", "more of it is not analysed: %s", reason)
		}
	}
}

// removed reports something that is gone, unless it may only have slipped out of sight.
func (d *differ) removed(where string, hidden bool) {
	if hidden {
		d.add(CannotTell, where, "removed, or no longer statically known")
	} else {
		d.add(Breaking, where, "removed")
	}
}

// newly reports whether a pointer is unresolved now, and was not before.
func newly(pointer string, old, cur []string) bool {
	return slices.Contains(cur, pointer) && !slices.Contains(old, pointer)
}

// hasField reports whether any of the pointers is at or below one of the fields.
func hasField(pointers []string, fields ...string) bool {
	return slices.ContainsFunc(pointers, func(p string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(p+"/", field+"/") })
	})
}

// fields compares the fields of two declarations, given what is unresolved in each.
type fields struct {
	*differ
	where    string
	was, now []string
}

func (d *differ) fields(where string, old, cur []string) fields {
	if newly(manifest.Conditional, old, cur) {
		d.add(CannotTell, where, "now exists only under some conditions")
	}
	return fields{d, where, old, cur}
}

// report adds a change of a field if there is one. It is not certain if the field is unresolved on either side.
func (f fields) report(differs bool, v Verdict, field, format string, args ...any) {
	switch {
	case !differs, f.acrossVersions && hasField(f.was, field) && !hasField(f.now, field): // a later opvet sees more
	case v == Breaking && hasField(slices.Concat(f.was, f.now), field):
		f.add(CannotTell, f.where, format, args...)
	default:
		f.add(v, f.where, format, args...)
	}
}

// remark reports a change to a field that breaks nobody, if both of its values are known.
func (f fields) remark(differs bool, field, format string, args ...any) {
	f.report(differs && !hasField(slices.Concat(f.was, f.now), field), Compatible, field, format, args...)
}

// text is remark for a field of prose.
func (f fields) text(name, old, cur string) {
	f.remark(old != cur, "/"+name, "%s changed", strings.ReplaceAll(name, "_", " "))
}

// stillKnown reports the fields that have become unresolved, since they may have changed in any way.
func (f fields) stillKnown(names ...string) {
	for _, name := range names {
		if hasField(f.now, "/"+name) && !hasField(f.was, "/"+name) && !f.acrossVersions {
			f.add(CannotTell, f.where, "%q is no longer statically known", name)
		}
	}
}

func breaksIf(broken bool) Verdict {
	if broken {
		return Breaking
	}
	return Compatible
}

// keys returns the keys of both maps, in order.
func keys[V any](old, cur map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(cur))
	slices.Sort(all)
	return slices.Compact(all)
}

// entries compares the declarations of each name. more is the pointer that says that the new manifest may have others.
func entries[T any](d *differ, noun, more string, old, cur map[string][]*T, compare func(old, cur *T)) {
	for _, name := range keys(old, cur) {
		switch d.subject = noun + " " + strconv.Quote(name); {
		case old[name] == nil:
			d.add(Compatible, "", "added")
		case cur[name] == nil:
			d.removed("", newly(more, d.old.Unresolved, d.cur.Unresolved))
		default:
			variants(d, old[name], cur[name], compare)
		}
	}
}
