package adapter

import "github.com/opvet/opvet/internal/engine/eval"

// Typed reports whether u is words of the command line, or one of them, as the user has typed it.
func Typed(u *eval.Unknown) bool {
	_, untouched := u.Watcher.(dispatch)
	return untouched
}

// Rewrites reports whether the words that a program hands its library may be an edited form of the user's.
func (e *Env) Rewrites(words eval.Value) bool {
	if u, ok := words.(*eval.Unknown); ok {
		return !Typed(u)
	}
	_, fixed := e.Exact(words)
	return !fixed
}
