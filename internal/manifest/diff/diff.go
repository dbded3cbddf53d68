// Package diff calls each change between two manifests breaking or compatible, for those who depend on the old one.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

// Verdict says what a change does to those who depend on the old manifest.
type Verdict uint8

// The verdicts, from the mildest.
const (
	Compatible Verdict = iota
	CannotTell
	Breaking
)

func (v Verdict) String() string { return [...]string{"compatible", "cannot tell", "breaking"}[v] }

// MarshalText writes the verdict as it is printed.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Change is one classified difference.
type Change struct {
	Verdict Verdict `json:"verdict"`
	Subject string  `json:"subject"` // such as `operation "jobs.list"`
	Where   string  `json:"where"`   // such as request.limit or --lane; "" for the subject itself
	Message string  `json:"message"`
}

// Compare returns the changes from old to new, the gravest first.
func Compare(old, cur *manifest.Document) []Change {
	d := &differ{old: old, cur: cur}
	d.operations()
	d.commands()
	slices.SortFunc(d.changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(d.changes)
}

type differ struct {
	old, cur *manifest.Document
	subject  string
	changes  []Change
}

func (d *differ) add(v Verdict, where, format string, args ...any) {
	d.changes = append(d.changes, Change{v, d.subject, where, fmt.Sprintf(format, args...)})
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

// variants compares the declarations of one name. Those that have an equal on the other side are set aside.
func variants[T any](d *differ, old, cur []*T, compare func(old, cur *T)) {
	if len(old) > 1 || len(cur) > 1 {
		old, cur = unmatched(old, cur, func(a, b *T) bool {
			before := len(d.changes)
			compare(a, b)
			defer func() { d.changes = d.changes[:before] }()
			return len(d.changes) == before
		})
	}
	if len(old) == 1 && len(cur) == 1 {
		compare(old[0], cur[0])
	} else if len(old)+len(cur) > 0 {
		d.add(CannotTell, "", "its variants changed (%d gone, %d new), and the manifest does not say when each is in use", len(old), len(cur))
	}
}

// unmatched returns the items of each list that are left when matching ones are taken out in pairs.
func unmatched[T any](old, cur []T, match func(a, b T) bool) (onlyOld, onlyNew []T) {
	onlyNew = slices.Clone(cur)
	for _, a := range old {
		if i := slices.IndexFunc(onlyNew, func(b T) bool { return match(a, b) }); i >= 0 {
			onlyNew = slices.Delete(onlyNew, i, i+1)
		} else {
			onlyOld = append(onlyOld, a)
		}
	}
	return onlyOld, onlyNew
}

// keys returns the keys of both maps, in order.
func keys[V any](old, cur map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(cur))
	slices.Sort(all)
	return slices.Compact(all)
}

func (d *differ) operations() {
	old, cur := d.old.Methods(), d.cur.Methods()
	for _, method := range keys(old, cur) {
		switch d.subject = "operation " + strconv.Quote(method); {
		case old[method] == nil:
			d.add(Compatible, "", "added")
		case cur[method] == nil:
			d.removed("", newly(manifest.MoreOperations, d.old.Unresolved, d.cur.Unresolved))
		default:
			variants(d, old[method], cur[method], d.operation)
		}
	}
}

func (d *differ) operation(old, cur *manifest.Operation) {
	if newly("", old.Unresolved, cur.Unresolved) {
		d.add(CannotTell, "", "now exists only under some conditions")
	}
	if old.Description != cur.Description {
		d.add(Compatible, "", "description changed")
	}
	d.annotations(old.Annotations, cur.Annotations)
	d.schemas("request", old.Request, cur.Request, input)
	if d.old.Source.Format == manifest.FormatOpenRPC {
		d.order(old.Params, cur.Params)
	}
	switch {
	case old.Result != nil && cur.Result == nil:
		d.add(Breaking, "result", "removed")
	case old.Result == nil && cur.Result != nil:
		d.add(Compatible, "result", "added")
	case old.Result != nil:
		d.schemas("result", old.Result, cur.Result, output)
	}
	d.errors(errorsByCode(d.old, old), errorsByCode(d.cur, cur))
}

func (d *differ) annotations(old, cur *jsonv.Node) {
	const readOnly = "readOnlyHint"
	before, after := old.Member(readOnly), cur.Member(readOnly)
	switch was, is := old.Get(readOnly).IsTrue(), cur.Get(readOnly).IsTrue(); {
	case was && !is && (after != nil && after.Value.Is(jsonv.Unknown) || after == nil && cur != nil && (cur.Open || cur.Is(jsonv.Unknown))),
		was && is && after.Maybe && !before.Maybe:
		d.add(CannotTell, "", "whether it is still read-only is not statically known")
	case was && !is:
		d.add(Breaking, "", "is no longer read-only")
	case is && !was:
		d.add(Compatible, "", "is now read-only")
	}
	for _, m := range slices.Concat(old.Fields(), cur.Fields()) {
		if a, b := old.Get(m.Key), cur.Get(m.Key); m.Key != readOnly && !jsonv.Equal(a, b) {
			d.add(Compatible, "", "annotation %s", changed(m.Key, a, b))
		}
	}
}

// order reports parameters that moved. OpenRPC lets callers pass them by position, unless the method forbids it.
func (d *differ) order(old, cur []manifest.Param) {
	for i, p := range old {
		if i < len(cur) && cur[i].Name == p.Name {
			continue
		}
		if j := slices.IndexFunc(cur, func(q manifest.Param) bool { return q.Name == p.Name }); j >= 0 {
			d.add(CannotTell, member("request", p.Name), "moved from position %d to %d, which breaks callers that pass parameters by position", i+1, j+1)
			return
		}
	}
}

func errorsByCode(doc *manifest.Document, o *manifest.Operation) map[string]*manifest.Error {
	byCode := map[string]*manifest.Error{}
	for _, e := range o.Errors {
		if e.Ref != "" {
			e = doc.Errors[e.Ref]
		}
		byCode[show(e.Code)] = &e
	}
	return byCode
}

func (d *differ) errors(old, cur map[string]*manifest.Error) {
	for _, code := range keys(old, cur) {
		where, a, b := "error "+code, old[code], cur[code]
		if a == nil {
			d.add(Compatible, where, "added")
			continue
		}
		if b == nil {
			d.add(Compatible, where, "removed")
			continue
		}
		if a.Exit != b.Exit {
			d.add(Breaking, where, "exit status changed from %d to %d", a.Exit, b.Exit)
		}
		if a.Message != b.Message {
			d.add(Compatible, where, "message changed")
		}
		switch x, y := a.DataSchema(), b.DataSchema(); {
		case x != nil && y != nil:
			d.schemas(where+" data", x, y, output)
		case a.Data == nil && b.Data != nil:
			d.add(Compatible, where+" data", "added")
		case x != nil && b.Data == nil:
			d.add(Breaking, where+" data", "removed")
		case !jsonv.Equal(a.Data, b.Data):
			d.add(CannotTell, where, "%s", changed("data", a.Data, b.Data))
		}
	}
}

func show(n *jsonv.Node) string {
	switch {
	case n == nil:
		return "none"
	case n.Is(jsonv.Unknown):
		return "unknown"
	}
	return n.String()
}

func changed(what string, old, cur *jsonv.Node) string {
	return fmt.Sprintf("%s changed from %s to %s", what, show(old), show(cur))
}

// member extends a place, such as request.filter, by a key.
func member(where, key string) string {
	if jsonv.IsIdentifier(key) {
		return where + "." + key
	}
	return where + "[" + strconv.Quote(key) + "]"
}
