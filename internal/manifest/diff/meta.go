package diff

import (
	"bytes"
	"slices"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

// forgetUnrecorded returns cur without its tools' titles, or their _meta, if the file old has none at all.
// They are optional parts of version 2, so its writer may not have known of them.
func forgetUnrecorded(old *manifest.Document, cur *manifest.Manifest) *manifest.Manifest {
	if old.Fresh {
		return cur
	}
	without := *cur
	without.Operations = slices.Clone(cur.Operations)
	for _, part := range []func(*manifest.Operation) **jsonv.Node{
		func(o *manifest.Operation) **jsonv.Node { return &o.Title },
		func(o *manifest.Operation) **jsonv.Node { return &o.Meta },
	} {
		if !slices.ContainsFunc(old.Operations, func(o manifest.Operation) bool { return *part(&o) != nil }) {
			for i := range without.Operations {
				*part(&without.Operations[i]) = nil
			}
		}
	}
	return &without
}

// meta compares the _meta of a tool. Only an MCP App's ui.visibility is known to decide who may call it.
func (d *differ) meta(old, cur *jsonv.Node) {
	if was, known := audiences(old); known {
		is, stillKnown := audiences(cur)
		for _, audience := range was {
			if stillKnown && !slices.Contains(is, audience) {
				d.add(Breaking, "_meta", "is no longer visible to the %s", audience)
			} else if !stillKnown {
				d.add(CannotTell, "_meta", "who may see the tool is no longer statically known")
			}
		}
	}
	d.members("_meta", old, cur)
}

// audiences returns who may call a tool with the given _meta.
func audiences(meta *jsonv.Node) (list []string, known bool) {
	ui := meta.Get("ui")
	switch visibility := ui.Get("visibility"); {
	case meta.Is(jsonv.Unknown), ui.Is(jsonv.Unknown), visibility != nil && !visibility.Known():
		return nil, false
	case visibility != nil:
		return visibility.Strings(), true
	}
	return []string{"model", "app"}, true
}

// members reports each place in which two values differ, as far as both are known.
func (d *differ) members(where string, old, cur *jsonv.Node) {
	object := func(n *jsonv.Node) bool { return n == nil || n.Is(jsonv.Object) }
	switch {
	case old.Is(jsonv.Unknown) || cur.Is(jsonv.Unknown):
	case object(old) && object(cur):
		for _, m := range old.Fields() {
			d.members(where+compat.Member(m.Key), m.Value, cur.Get(m.Key))
		}
		for _, m := range cur.Fields() {
			if old.Get(m.Key) == nil {
				d.members(where+compat.Member(m.Key), nil, m.Value)
			}
		}
	case old == nil || cur == nil || !bytes.Equal(old.Compact(), cur.Compact()):
		d.add(Compatible, where, "changed from %s to %s", old, cur)
	}
}
