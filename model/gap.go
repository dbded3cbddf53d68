package model

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
)

// Gap is code that may declare or read a part of the surface, and that was not analysed.
type Gap struct {
	Place
	// Why is a sentence for users, without a position.
	Why string
	// Tools and Commands say what the model may lack because of it. With neither, it lacks only what code reads.
	Tools, Commands bool
	// Limit is the limit that caused it, or nil.
	Limit *limit.Limit
}

// GapOf returns the gap that a cutoff leaves.
func GapOf(cutoff *limit.Cutoff) Gap {
	budget := cutoff.Limit.Budget()
	return Gap{Place: Place{At: cutoff.At}, Why: "not fully analysed: " + cutoff.Limit.Reached, Tools: budget, Commands: budget, Limit: cutoff.Limit}
}

// OutOfBudget reports whether a budget ran out in code that touches a library, which may then do anything.
func (m *Model) OutOfBudget() bool {
	return slices.ContainsFunc(m.Gaps, func(gap Gap) bool { return gap.Limit != nil && gap.Limit.Budget() })
}

// AllGaps returns the gaps of the evaluation, and those that have since kept a rule from a proof.
func (m *Model) AllGaps() []Gap {
	gaps := slices.Clip(m.Gaps)
	if m.Logic != nil {
		for _, cutoff := range m.Logic.Blocked() {
			gaps = append(gaps, GapOf(cutoff))
		}
	}
	return gaps
}
