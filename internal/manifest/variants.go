package manifest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// entryOf makes one entry of the declarations of a name. The shortest is written in full, so that an
// edit seldom makes another one the first, and the others as their differences from it.
func entryOf(forms []*jsonv.Node) *jsonv.Node {
	forms = variants(forms)
	for i, form := range forms {
		forms[i] = lowerPointers(form)
	}
	if len(forms) == 1 {
		return forms[0]
	}
	first := slices.MinFunc(forms, func(a, b *jsonv.Node) int { return cmp.Compare(len(a.Compact()), len(b.Compact())) })
	var differences []*jsonv.Node
	for _, form := range forms {
		if d := differenceOf(first, form); len(d.Members) > 0 {
			differences = append(differences, d)
		}
	}
	return builder{first.Without()}.filled("variants", jsonv.NewArray(distinct(differences)...)).Node
}

// variants returns the different forms of one entry, in the order of their bytes.
//
// A declaration that main reaches in several ways is often known better on one of them. A form that
// differs from another only where it is unresolved is no variant: the other takes over its pointers.
func variants(forms []*jsonv.Node) []*jsonv.Node {
	if len(forms) == 1 {
		return forms
	}
	forms = distinct(forms)
	var kept []*jsonv.Node
	for _, form := range forms {
		var pointers []string
		outdone := false
		for _, other := range forms {
			if vaguer(other, form) {
				pointers = append(pointers, other.Get("unresolved").Strings()...)
			} else if vaguer(form, other) {
				outdone = true
			}
		}
		if !outdone {
			kept = append(kept, builder{form.Without("unresolved")}.set("unresolved", pointers).Node)
		}
	}
	return distinct(kept)
}

func distinct(forms []*jsonv.Node) []*jsonv.Node {
	texts := make(map[*jsonv.Node][]byte, len(forms))
	for _, form := range forms {
		texts[form] = form.Indented()
	}
	slices.SortFunc(forms, func(a, b *jsonv.Node) int { return slices.Compare(texts[a], texts[b]) })
	return slices.CompactFunc(forms, func(a, b *jsonv.Node) bool { return slices.Equal(texts[a], texts[b]) })
}

// vaguer reports whether the entry b says all that a does, and more only where a lists a value as unknown.
func vaguer(a, b *jsonv.Node) bool {
	unknown := a.Get("unresolved").Strings()
	var within func(a, b *jsonv.Node, at string) bool
	within = func(a, b *jsonv.Node, at string) bool {
		absent := func(n *jsonv.Node) bool { return n == nil || n.Kind == jsonv.Unknown }
		switch {
		case at == "/unresolved":
			return true
		case absent(a):
			return absent(b) || slices.Contains(unknown, at)
		case absent(b) || a.Kind != b.Kind || a.Text != b.Text || len(a.Items) != len(b.Items):
			return false
		}
		for i := range a.Items {
			if !within(a.Items[i], b.Items[i], at+"/"+strconv.Itoa(i)) {
				return false
			}
		}
		differs := func(m jsonv.Member) bool { return !within(a.Get(m.Key), b.Get(m.Key), at+jsonv.Pointer(m.Key)) }
		return !slices.ContainsFunc(a.Members, differs) &&
			!slices.ContainsFunc(b.Members, func(m jsonv.Member) bool { return a.Member(m.Key) == nil && differs(m) })
	}
	return within(a, b, "")
}
