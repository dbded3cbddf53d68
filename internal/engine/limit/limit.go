// Package limit holds every limit of the analysis that can change a result.
//
// Limits count steps and sizes, never time, so that every machine gets the same result. Reaching
// one makes a value unknown. That may cost a finding, and never adds one. Where the value is
// needed, the evaluator records a gap that names the limit.
package limit

import "github.com/opvet/opvet/internal/engine/ir"

// Limit is one bound. Only tests change its value.
type Limit struct {
	Name  string
	Value int
	// Reached is what users read where the limit has hidden something.
	Reached string
}

var (
	// RootSteps bounds the time and memory of one root or callback, whose calls may multiply without end.
	RootSteps = &Limit{"RootSteps", 10_000_000, "this function takes too many steps to evaluate"}
	// PackageSteps bounds all the roots of a package together, because each may start any number of callbacks.
	PackageSteps = &Limit{"PackageSteps", 40_000_000, "the functions of this package take too many steps to evaluate"}
	// Depth bounds the nesting of calls, values and types, which may be endless.
	Depth = &Limit{"Depth", 500, "calls or values are nested too deeply here"}
	// Size bounds the items of a slice, the turns of a loop and the nodes of a schema, which may double
	// at every step. A string may have TextBytes bytes for each item.
	Size = &Limit{"Size", 1 << 16, "a value grows too large here"}

	// HelperSteps bounds a call of code that uses no library. Such code may be a long computation.
	HelperSteps = &Limit{"HelperSteps", 20_000, "a helper takes too many steps to evaluate"}
	// HelperBranches bounds the conditions that such a call cannot decide. Code with many of them
	// is the program's real work, and computes no name.
	HelperBranches = &Limit{"HelperBranches", 16, "a helper depends on too much that is not known"}
	// RepeatSteps is the cost from which a call that declared nothing and returned nothing known is not
	// evaluated again for the same arguments. Without it, a logger that reads a flag multiplies all work.
	RepeatSteps = &Limit{"RepeatSteps", 300, "a call is evaluated only once for the same arguments"}
	// Wrapping bounds the structs and pointers through which a call's arguments are searched, at every call.
	Wrapping = &Limit{"Wrapping", 5, "a value is wrapped in too many others"}
	// Turns bounds the turns of a loop, and the levels of a recursion, whose end is not known.
	Turns = &Limit{"Turns", 10, "it is not known when this loop or recursion ends"}
	// Alternatives bounds the values that one variable may have on different paths. Each operation is done for all of them.
	Alternatives = &Limit{"Alternatives", 64, "a variable may have too many values here"}

	// ConditionWork bounds one operation on conditions, whose cost may be exponential.
	ConditionWork = &Limit{"ConditionWork", 160, "the conditions here are too intricate"}
	// ConditionNodes bounds the condition of one branch. A path that many large ones narrow grows exponentially.
	ConditionNodes = &Limit{"ConditionNodes", 24, "the condition here is too large"}

	// Rivals bounds the earlier holders of a name that a new one is compared with, since the pairs grow with the square.
	Rivals = &Limit{"Rivals", 32, "this name is declared too often to compare each pair"}
	// Repeats bounds how often, in all, a tree lists a command that it has listed under another parent.
	// Without it, n levels that share their commands would give 2^n nodes.
	Repeats = &Limit{"Repeats", 10_000, "too many commands are shared between parents to list them under each"}
)

// All lists the limits.
var All = []*Limit{
	RootSteps, PackageSteps, Depth, Size, HelperSteps, HelperBranches, RepeatSteps, Wrapping, Turns, Alternatives, ConditionWork, ConditionNodes,
	Rivals, Repeats,
}

// TextBytes is how many bytes of text count as one item, or as one step.
const TextBytes = 16

// Budget reports whether l is one that ordinary programs never reach, so that reaching it in code which
// touches a library is a finding. The others only make one value unknown, and are reached all the time.
func (l *Limit) Budget() bool { return l == RootSteps || l == PackageSteps || l == Depth || l == Size }

// Cutoff is a place where a limit was reached.
type Cutoff struct {
	Limit *Limit
	At    ir.Loc
}
