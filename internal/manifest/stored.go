package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Version 2 stores an entry so that a small change to it is a small change to the file: a variant is
// its difference from the entry, and a parameter lists its own unresolved parts, which therefore do not
// move when another is added. In memory, as in version 1, variants are whole and the entry has every pointer.

// namedLists are the lists of an entry whose items have names, with the member that holds the name.
var namedLists = map[string]string{"params": "name", "options": "option", "arguments": "name"}

// splitPointers separates the pointers into the items of a list, by index, from the others.
func splitPointers(pointers []string, list string) (others []string, ofItems map[int][]string) {
	ofItems = map[int][]string{}
	for _, pointer := range pointers {
		if tokens := jsonv.Tokens(pointer); len(tokens) > 1 && "/"+tokens[0] == list {
			if i, err := strconv.Atoi(tokens[1]); err == nil {
				ofItems[i] = append(ofItems[i], jsonv.Pointer(tokens[2:]...))
				continue
			}
		}
		others = append(others, pointer)
	}
	return others, ofItems
}

// lowerPointers moves the unresolved pointers of a form onto the named items that they point into.
func lowerPointers(form *jsonv.Node) *jsonv.Node {
	pointers := form.Get("unresolved").Strings()
	if pointers == nil {
		return form
	}
	form = form.Without("unresolved")
	for i, list := range form.Members {
		if namedLists[list.Key] == "" {
			continue
		}
		var ofItems map[int][]string
		pointers, ofItems = splitPointers(pointers, "/"+list.Key)
		items := slices.Clone(list.Value.Items)
		for j, item := range items {
			items[j] = builder{item.Without()}.set("unresolved", ofItems[j]).Node
		}
		form.Members[i].Value = jsonv.NewArray(items...)
	}
	return builder{form}.set("unresolved", pointers).Node
}

// raisePointers undoes lowerPointers, in place.
func raisePointers(form *jsonv.Node) {
	var pointers []string
	for _, list := range form.Fields() {
		if namedLists[list.Key] != "" {
			for i, item := range list.Value.Elems() {
				pointers = append(pointers, under("/"+list.Key, i, item.Get("unresolved").Strings())...)
			}
		}
	}
	if pointers != nil {
		form.Set("unresolved", jsonv.NewStrings(append(form.Get("unresolved").Strings(), pointers...)...))
	}
}

// differenceOf returns what to remove from an entry, and to set in it, to get another form of it.
func differenceOf(entry, form *jsonv.Node) *jsonv.Node {
	var removed []string
	set := object()
	var compare func(path []string, from, to *jsonv.Node)
	compare = func(path []string, from, to *jsonv.Node) {
		a, aNamed := namedMembers(path, from)
		b, bNamed := namedMembers(path, to)
		switch fromAbsent, toAbsent := from == nil || from.Is(jsonv.Unknown), to == nil || to.Is(jsonv.Unknown); {
		case fromAbsent && toAbsent:
		case toAbsent:
			removed = append(removed, jsonv.Pointer(path...))
		case aNamed && bNamed:
			pair(a, b, func(key string, from, to *jsonv.Node) { compare(append(slices.Clip(path), key), from, to) })
		case fromAbsent || !bytes.Equal(from.Compact(), to.Compact()):
			set.put(jsonv.Pointer(path...), to)
		}
	}
	compare(nil, entry, form)
	return object().set("remove", removed).filled("set", set.Node).Node
}

// namedMembers returns the members of an object, or the items of a named list unless two share a name.
func namedMembers(path []string, n *jsonv.Node) (members []jsonv.Member, named bool) {
	if len(path) != 1 || namedLists[path[0]] == "" {
		return n.Fields(), n.Is(jsonv.Object)
	}
	names := map[string]bool{}
	for _, item := range n.Elems() {
		name := item.Get(namedLists[path[0]]).Str()
		names[name], members = true, append(members, jsonv.Member{Key: name, Value: item})
	}
	return members, n.Is(jsonv.Array) && len(names) == len(members)
}

// expandEntries brings the entries of a version 2 document into the form that they have in memory.
// It reports whether there were variants.
func (t *Text) expandEntries() (expanded bool) {
	size := len(t.data)
	for _, list := range []*jsonv.Node{t.Root.Get("operations"), t.Root.At("cli", "commands"), t.Root.Get("prompts"), t.Root.Get("resources")} {
		for _, entry := range list.Elems() {
			if variants := entry.Get("variants").Elems(); len(variants) > 0 {
				first := entry.Without("variants")
				if size += len(variants) * len(first.Compact()); size > jsonv.MaxSize {
					t.Report(entry, CodeInvalid, "with its variants in full, the manifest is larger than the limit of %d MiB", jsonv.MaxSize>>20)
					return false
				}
				for i, difference := range variants {
					variants[i] = t.apply(difference, first.Clone())
				}
				expanded = true
			}
			for _, form := range forms(entry) {
				raisePointers(form)
			}
		}
	}
	t.locator = jsonv.Locator{Root: t.Root}
	return expanded
}

// apply changes a form as a difference says. A parameter or an option that it adds comes last.
func (t *Text) apply(difference, form *jsonv.Node) *jsonv.Node {
	if difference.Get("remove") == nil && difference.Get("set") == nil {
		t.Report(difference, CodeInvalid, `a variant must have "set" or "remove"`)
	}
	for _, pointer := range difference.Get("remove").Elems() {
		if !edit(form, jsonv.Tokens(pointer.Text), nil) {
			t.Report(pointer, CodeInvalid, "%s points at nothing in its entry", pointer)
		}
	}
	for _, m := range difference.Get("set").Fields() {
		if !edit(form, jsonv.Tokens(m.Key), m.Value) {
			t.Report(m.Value, CodeInvalid, "%q points into nothing in its entry", m.Key)
		}
	}
	form.Offset = difference.Offset
	return form
}

// edit sets the value at a path of a form, or with nil removes it. It reports whether the path leads anywhere.
func edit(form *jsonv.Node, path []string, value *jsonv.Node) bool {
	if len(path) == 0 {
		return false
	}
	if by := namedLists[path[0]]; by != "" && len(path) > 1 {
		list := cmp.Or(form.Get(path[0]), &jsonv.Node{})
		i := slices.IndexFunc(list.Items, func(item *jsonv.Node) bool { return item.Get(by).Str() == path[1] })
		switch {
		case i >= 0 && len(path) > 2:
			form, path = list.Items[i], path[2:]
		case i >= 0 && value == nil:
			list.Items = slices.Delete(list.Items, i, i+1)
			return true
		case i < 0 && len(path) == 2 && value != nil && list.Is(jsonv.Array):
			list.Items = append(list.Items, value)
			return true
		default:
			return false
		}
	}
	parent, key := form.At(path[:len(path)-1]...), path[len(path)-1]
	switch {
	case !parent.Is(jsonv.Object), value == nil && parent.Get(key) == nil:
		return false
	case value == nil:
		parent.Delete(key)
	default:
		parent.Set(key, value)
	}
	return true
}
