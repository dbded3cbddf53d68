package eval

import (
	"slices"
	"strings"
)

// isPhrase reports whether v is known text of several words. Such text describes something, whereas a single word may be a name.
func isPhrase(v Value) bool {
	text, ok := v.(*Const)
	return ok && strings.Contains(text.Text, " ")
}

// Phrases returns v if it is a choice among phrases, and otherwise nil.
func Phrases(v Value) *Choice {
	choice, ok := v.(*Choice)
	if !ok || slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return !isPhrase(Unbox(alt.Value)) }) {
		return nil
	}
	return choice
}

// defaultProse returns the phrase, or the choice of phrases, among args that a helper gives back unless something unknown
// overrides it, as a translator does, or nil. The default then stands for the text.
func defaultProse(result Value, args []Value) Value {
	choice, ok := result.(*Choice)
	if !ok {
		return nil
	}
	var known []string
	for _, alt := range choice.Alts {
		if text, isText := alt.Value.(*Const); isText && isPhrase(text) {
			known = append(known, text.Text)
		} else if _, unknown := alt.Value.(*Unknown); !unknown {
			return nil
		}
	}
	overridden := len(known) < len(choice.Alts)
	slices.Sort(known)
	known = slices.Compact(known)
	for _, arg := range args {
		alts := []Alt{{Value: arg}}
		if given, ok := arg.(*Choice); ok && overridden {
			alts = slices.Clone(given.Alts)
		}
		var texts []string
		for i, alt := range alts {
			if given, ok := alt.Value.(*Const); ok {
				soft := *given
				soft.Soft = true
				alts[i].Value, texts = &soft, append(texts, given.Text)
			}
		}
		switch slices.Sort(texts); {
		case len(texts) < len(alts) || !slices.Equal(slices.Compact(texts), known):
		case len(alts) == 1:
			return alts[0].Value
		default:
			return &Choice{alts}
		}
	}
	return nil
}
