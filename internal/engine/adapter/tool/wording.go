package tool

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// describe fills in what the fields of the tool value s say. If the program picks one of several phrases for some
// text of it, the tool also gets a wording for each. Those are not tools of their own, since its handler is the same for all.
func (k *Tracker) describe(t *model.Tool, dialect Dialect, s *eval.Struct, typed *ir.Type) {
	blank := *t
	fill := func(t *model.Tool) {
		description := k.Field(s, "Description", nil)
		t.Description, k.Phrases = k.Name(description), eval.Phrases(description)
		if title := k.Field(s, "Title", nil); title != (eval.Nil{}) {
			if t.Title = k.JSON(title); t.Title.Is(jsonv.String) && t.Title.Text == "" {
				t.Title = nil
			}
		}
		dialect.Describe(t, s, typed)
	}
	if fill(t); k.Phrases == nil {
		return
	}
	observed := len(k.Model.Observations)
	k.Do(k.Phrases, func(eval.Value) {
		t.Wordings = append(t.Wordings, new(blank))
		fill(t.Wordings[len(t.Wordings)-1])
	})
	k.Model.Observations = k.Model.Observations[:observed]
}

// Meta returns the JSON form of the map that is a tool's _meta, or nil if it is empty.
func (k *Tracker) Meta(v eval.Value) *jsonv.Node {
	if v == (eval.Nil{}) {
		return nil
	}
	if meta := k.NewEncoder().Object(v, nil); len(meta.Members) > 0 {
		return meta
	} else if !meta.Known() {
		return new(jsonv.Node)
	}
	return nil
}
