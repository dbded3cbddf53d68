package tool

import "github.com/opvet/opvet/internal/engine/eval"

// OnlySeemsUnset reports whether a field of a tool, which is unset on the current paths, is set on others
// that the evaluator cannot tell from these. The program may then never have the tool without it.
func (k *Tracker) OnlySeemsUnset(s *eval.Struct, name string) bool {
	field := s.Field(name)
	if field == nil {
		return false
	}
	_, varies := field.Value.(*eval.Choice)
	return varies && !k.Logic.Proves(k.Guard, k.Given)
}
