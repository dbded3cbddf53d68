package diff

import (
	"cmp"
	"slices"
)

// maxVariantPairs bounds the comparisons for one name.
const maxVariantPairs = 4096

// variants compares the declarations of one name. A caller meets one of them, and the manifest does
// not say which, so each is compared with the one on the other side that it is most like.
func variants[T any](d *differ, old, cur []*T, compare func(old, cur *T)) {
	if len(old) == 1 && len(cur) == 1 {
		compare(old[0], cur[0])
		return
	}
	if len(old)*len(cur) > maxVariantPairs {
		d.add(CannotTell, "", "has too many variants to compare: %d, and now %d", len(old), len(cur))
		return
	}
	type pairing struct {
		old, cur int
		changes  []Change
		failing  int
	}
	var pairings []pairing
	start := len(d.changes)
	for i := range old {
		for j := range cur {
			compare(old[i], cur[j])
			p := pairing{old: i, cur: j, changes: slices.Clone(d.changes[start:])}
			p.failing = len(slices.DeleteFunc(d.changes[start:], func(c Change) bool { return !c.Fails() }))
			d.changes, pairings = d.changes[:start], append(pairings, p)
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int {
		return cmp.Or(cmp.Compare(min(a.failing, 1), min(b.failing, 1)), cmp.Compare(len(a.changes), len(b.changes)), cmp.Compare(a.failing, b.failing))
	})
	oldPaired, newPaired := make([]bool, len(old)), make([]bool, len(cur))
	for _, p := range pairings {
		if !oldPaired[p.old] && !newPaired[p.cur] {
			oldPaired[p.old], newPaired[p.cur], d.changes = true, true, append(d.changes, p.changes...)
		}
	}
	paired := slices.Clone(d.changes[start:])
	for _, p := range pairings {
		// The callers of a variant that is gone now meet another one. Whether anyone is sent to a new one is not known.
		remark, most := " (for the callers of a variant that is gone)", Breaking
		if !newPaired[p.cur] {
			remark, most = " (in a new variant)", CannotTell
		} else if oldPaired[p.old] {
			continue
		}
		oldPaired[p.old], newPaired[p.cur] = true, true
		for _, c := range p.changes {
			if !slices.ContainsFunc(paired, func(other Change) bool { return other.Where == c.Where && other.Message == c.Message }) {
				c.Verdict, c.Message = min(c.Verdict, most), c.Message+remark
				d.changes = append(d.changes, c)
			}
		}
	}
}
