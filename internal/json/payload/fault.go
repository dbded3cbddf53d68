package payload

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Fault is one way in which a payload breaks its schema.
type Fault struct {
	Path    []string // keys and indexes from the payload's root; a missing or unknown property is the last of them
	Keyword string   // the schema keyword that failed, or "json", "depth" or [Limit] for a payload that was not checked
	Message string   // completes a sentence about the value, such as "must be at least 1, not 0"
	// Redacted is Message without any value of the payload, for when that may be a secret.
	Redacted string
	Because  string // for dependentRequired, the sibling property whose presence demands this one
}

// Limit is the keyword of a fault that says nothing of the payload, except that checking it would take too long.
const Limit = "limit"

var escaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON pointer of a path.
func Pointer(path ...string) string {
	var b strings.Builder
	for _, token := range path {
		b.WriteString("/" + escaper.Replace(token))
	}
	return b.String()
}

// Pointer is the JSON pointer of the faulty value; "" is the whole payload.
func (f Fault) Pointer() string { return Pointer(f.Path...) }

// String reads like "/limit must be at least 1, not 0".
func (f Fault) String() string { return cmp.Or(f.Pointer(), "the value") + " " + f.Message }

// Faults are a payload's faults, sorted by path.
type Faults []Fault

// Error lists the first ten faults on one line.
func (fs Faults) Error() string { return fs.Join(Fault.String) }

// Join lists the first ten faults on one line, each worded by describe.
func (fs Faults) Join(describe func(Fault) string) string {
	const most = 10
	var parts []string
	for _, f := range fs[:min(len(fs), most)] {
		parts = append(parts, describe(f))
	}
	if len(fs) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(fs)-most))
	}
	return strings.Join(parts, "; ")
}

// Refused reports whether the check was given up, so that the payload may be valid after all.
func (fs Faults) Refused() bool { return len(fs) == 1 && fs[0].Keyword == Limit }

// Sorted puts the faults in order, in place, and drops those that repeat another.
func (fs Faults) Sorted() Faults {
	slices.SortFunc(fs, Compare)
	return slices.CompactFunc(fs, func(a, b Fault) bool { return Compare(a, b) == 0 })
}

// Compare orders faults by their paths, and then by their messages.
func Compare(a, b Fault) int {
	return cmp.Or(slices.CompareFunc(a.Path, b.Path, compareTokens), cmp.Compare(a.Message, b.Message))
}

// compareTokens puts indexes first, and 2 before 10.
func compareTokens(a, b string) int {
	index := func(s string) uint64 {
		if n, err := strconv.ParseUint(s, 10, 32); err == nil {
			return n
		}
		return 1 << 32
	}
	return cmp.Or(cmp.Compare(index(a), index(b)), cmp.Compare(a, b))
}
