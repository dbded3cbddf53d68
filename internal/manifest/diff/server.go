package diff

import (
	"slices"

	"github.com/opvet/opvet/internal/json/compat"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
)

func (d *differ) operations() {
	entries(d, "operation", manifest.MoreOperations, d.old.Methods(), d.cur.Methods(), d.operation)
}

func (d *differ) operation(old, cur *manifest.Operation) {
	f := d.fields("", old.Unresolved, cur.Unresolved)
	f.text("title", old.Title.Str(), cur.Title.Str())
	f.text("description", old.Description, cur.Description)
	d.meta(old.Meta, cur.Meta)
	d.annotations(old.Annotations, cur.Annotations)
	d.schema("request", old.Request, cur.Request, compat.Input)
	if d.old.Source.Format == manifest.FormatOpenRPC {
		d.passing(old, cur)
	}
	switch {
	case old.Result != nil && cur.Result == nil:
		d.add(Breaking, "result", "removed")
	case old.Result == nil && cur.Result != nil:
		d.add(Compatible, "result", "added")
	case old.Result != nil:
		d.schema("result", old.Result, cur.Result, compat.Output)
	}
	d.errors(errorsByCode(d.old, old), errorsByCode(d.cur, cur))
}

func (d *differ) schema(where string, old, cur *jsonv.Node, dir compat.Direction) {
	for _, c := range d.schemas.Compare(old, cur, dir) {
		d.changes = append(d.changes, Change{Verdict: c.Verdict, Subject: d.subject, Where: where + c.Where, Message: c.Message, Example: c.Example, detail: c.Detail})
	}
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
		if a, b := old.Get(m.Key), cur.Get(m.Key); m.Key != readOnly && !jsonv.Equal(a, b) && !a.Is(jsonv.Unknown) && !b.Is(jsonv.Unknown) {
			d.add(Compatible, "", "annotation %s changed from %s to %s", m.Key, a, b)
		}
	}
}

// passing compares how an OpenRPC method takes its parameters: by name, by position or either way.
func (d *differ) passing(old, cur *manifest.Operation) {
	if was, is := old.ParamStructure, cur.ParamStructure; was != is {
		way := map[string]string{"": "by name or by position", manifest.ByName: "only by name", manifest.ByPosition: "only by position"}
		d.add(breaksIf(is != ""), "request", "took its parameters %s, and now takes them %s", way[was], way[is])
	}
	if old.ParamStructure == manifest.ByName {
		return
	}
	verdict := Breaking
	if d.version1 { // which does not say whether the method allows such callers
		verdict = CannotTell
	}
	for i, p := range old.Params {
		if i < len(cur.Params) && cur.Params[i].Name == p.Name {
			continue
		}
		if j := slices.IndexFunc(cur.Params, func(q manifest.Param) bool { return q.Name == p.Name }); j >= 0 {
			d.add(verdict, "request"+compat.Member(p.Name), "moved from position %d to %d, which breaks callers that pass parameters by position", i+1, j+1)
			return
		}
	}
}

func errorsByCode(m *manifest.Manifest, o *manifest.Operation) map[string]*manifest.Error {
	byCode := map[string]*manifest.Error{}
	for _, e := range o.Errors {
		if e.Ref != "" {
			e = m.Errors[e.Ref]
		}
		byCode[compat.Show(e.Code)] = &e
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
			d.schema(where+" data", x, y, compat.Output)
		case a.Data == nil && b.Data != nil:
			d.add(Compatible, where+" data", "added")
		case x != nil && b.Data == nil:
			d.add(Breaking, where+" data", "removed")
		case !jsonv.Equal(a.Data, b.Data):
			d.add(CannotTell, where, "data changed from %s to %s", a.Data, b.Data)
		}
	}
}

func (d *differ) prompts() {
	entries(d, "prompt", manifest.MorePrompts, d.old.PromptsByName(), d.cur.PromptsByName(), d.prompt)
}

func (d *differ) prompt(old, cur *manifest.Prompt) {
	f := d.fields("", old.Unresolved, cur.Unresolved)
	f.text("title", old.Title, cur.Title)
	f.text("description", old.Description, cur.Description)
	byName := func(p *manifest.Prompt) map[string]*manifest.Argument {
		named := map[string]*manifest.Argument{}
		for i, a := range p.Arguments {
			named[a.Name] = &p.Arguments[i]
		}
		return named
	}
	before, after := byName(old), byName(cur)
	for _, name := range keys(before, after) {
		switch where, a, b := "arguments"+compat.Member(name), before[name], after[name]; {
		case b == nil:
			d.removed(where, newly(manifest.MoreArguments, old.Unresolved, cur.Unresolved))
		case a == nil:
			d.added(where, b.Required, b.Unresolved, newly(manifest.MoreArguments, cur.Unresolved, old.Unresolved))
		default:
			f := d.fields(where, a.Unresolved, b.Unresolved)
			f.text("description", a.Description, b.Description)
			f.report(a.Required != b.Required, breaksIf(b.Required), "/required", "is %s required", compat.Now(b.Required))
			f.stillKnown("required")
		}
	}
}

// added reports a new argument or option. hiddenBefore says that it may only have come into sight.
func (d *differ) added(where string, required bool, unresolved []string, hiddenBefore bool) {
	switch {
	case hasField(unresolved, "/required"):
		d.add(CannotTell, where, "added, and whether it is required is not statically known")
	case required && hiddenBefore:
		d.add(CannotTell, where, "is required, and was not statically known before")
	case required:
		d.add(Breaking, where, "added, and required")
	default:
		d.add(Compatible, where, "added")
	}
}

func (d *differ) resources() {
	entries(d, "resource", manifest.MoreResources, d.old.ResourcesByURI(), d.cur.ResourcesByURI(), func(old, cur *manifest.Resource) {
		f := d.fields("", old.Unresolved, cur.Unresolved)
		f.text("name", old.Name, cur.Name)
		f.text("title", old.Title, cur.Title)
		f.text("description", old.Description, cur.Description)
		f.report(old.Template != cur.Template, Breaking, "/template", "is %s a template", compat.Now(cur.Template))
		f.report(old.MIMEType != cur.MIMEType, breaksIf(old.MIMEType != ""), "/mime_type", "MIME type changed from %q to %q", old.MIMEType, cur.MIMEType)
	})
}
