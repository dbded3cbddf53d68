package adapter

import "github.com/opvet/opvet/internal/engine/eval"

// Rewrites reports whether the words that a program hands its library may be an edited form of the user's.
func (e *Env) Rewrites(words eval.Value) bool {
	if u, ok := words.(*eval.Unknown); ok {
		_, untouched := u.Watcher.(dispatch)
		return !untouched
	}
	_, fixed := e.Exact(words)
	return !fixed
}
