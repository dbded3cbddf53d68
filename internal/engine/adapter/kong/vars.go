package kong

import (
	"maps"
	"regexp"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// vars are the variables that tags may refer to.
type vars map[string]model.Name

// with returns v and the variables that a tag sets.
func (v vars) with(t adapter.Tags) vars {
	if !t.Has("set") {
		return v
	}
	all := vars{}
	maps.Copy(all, v)
	for _, set := range t["set"] {
		name, text, _ := strings.Cut(set, "=")
		all[name] = model.Name{Text: text, Known: true}
	}
	return all
}

// addVars models the option Vars.
func (g *grammar) addVars(option eval.Value) {
	open := g.Entries(option, func(name *eval.Const, v eval.Value) {
		text := g.Name(v)
		text.Known = text.Known && g.Guard == g.root.When
		g.vars[name.Text] = text
	})
	g.moreVars = g.moreVars || open
}

var reference = regexp.MustCompile(`\$\$|\$\{([[:alpha:]_]\w*)(?:=([^}]+))?\}`)

// expand returns the value of a key of f's tag, with its variables filled in.
func (g *grammar) expand(name model.Name, f part, key string) model.Name {
	known := true
	text := reference.ReplaceAllStringFunc(f.tag.First(key), func(ref string) string {
		if ref == "$$" {
			return "$"
		}
		match := reference.FindStringSubmatch(ref)
		variable, fallback := match[1], match[2]
		value, set := f.vars[variable]
		switch {
		case key == "help" && (variable == "default" || variable == "enum"):
			value = g.expand(name, f, variable)
		case key == "help" && variable == "env", !set && g.moreVars:
			value.Known = false
		case !set:
			if value, set = g.vars[variable]; !set {
				value = model.Name{Text: fallback, Known: fallback != ""}
			}
		}
		// A variable that refers to another is left unknown.
		known = known && value.Known && !strings.Contains(value.Text, "$")
		return value.Text
	})
	return model.Name{Text: text, Known: known, Place: name.Place}
}
