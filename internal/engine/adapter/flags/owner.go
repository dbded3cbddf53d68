package flags

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// This file serves the libraries that have no flags of their own, and leave those to a set of the program's.

// Standard returns the model of the standard flag package.
func Standard(env *adapter.Env) *Library { return env.Libraries[library.Flag].(*Library) }

// ParseFor records that a command parses its words with the set.
func (s *Set) ParseFor(c *model.Command) {
	if s.describeParser(); s.Owner == nil {
		s.Owner = c
	}
	s.use()
	s.Parsed, s.Final = true, func() bool { return true }
	c.FlagsFirst, c.UnknownFlags = s.FlagsFirst, s.UnknownFlags
}

// DescribeValue asks a Value of the program's for its default, the words that it takes, and whether it needs one.
func DescribeValue(env *adapter.Env, flag *model.Flag, value eval.Value) {
	Standard(env).describeValue(flag, value)
	env.Escape(value)
}
