package payload

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// The functions of this file word a fault for someone who typed the value. Its message is demand followed
// by got, and only got may quote the payload, so demand alone is the redacted message.

// mostListed is how many choices or alternatives a message names.
const mostListed = 20

// Some joins phrases, and only counts those that would make a message too long.
func Some(phrases []string, separator string) string {
	if len(phrases) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(phrases[:mostListed], separator), len(phrases)-mostListed)
	}
	return strings.Join(phrases, separator)
}

// WrongType is for a value whose JSON type is none of want.
func WrongType(want []string, typeName string) (demand, got string) {
	return fmt.Sprintf("must be of type %s, not %s", strings.Join(want, " or "), typeName), ""
}

// NotAmong is for a value that an enum does not list.
func NotAmong(want []any, value any) (demand, got string) {
	choices := make([]string, len(want))
	for i, choice := range want[:min(len(want), mostListed)] {
		choices[i] = Show(choice)
	}
	return "must be one of " + Some(choices, ", "), ", not " + Show(value)
}

// NotEqual is for a value that differs from a constant.
func NotEqual(want, value any) (demand, got string) {
	return "must be " + Show(want), ", not " + Show(value)
}

// NoMatch is for a string that a pattern refuses.
func NoMatch(pattern, value string) (demand, got string) {
	return "must match " + pattern, ", which " + Show(value) + " does not"
}

// OutOfBounds is for a number that does not stand in a relation, such as "at least", to want.
func OutOfBounds(relation string, want, value *big.Rat) (demand, got string) {
	decimal := func(r *big.Rat) string {
		digits, _ := r.FloatPrec()
		return Clip(r.FloatString(digits))
	}
	return "must be " + relation + " " + decimal(want), ", not " + decimal(value)
}

// WrongSize is for a string or an array with too few or too many units, such as "item".
func WrongSize(relation, unit string, want, length int) (demand, got string) {
	if want == 1 && length == 0 {
		return "must not be empty", ""
	}
	if want != 1 {
		unit += "s"
	}
	return fmt.Sprintf("must have %s %d %s", relation, want, unit), ", not " + strconv.Itoa(length)
}

// Show writes a value for a message, cut short if it is long.
func Show(value any) string {
	if s, ok := value.(string); ok {
		return strconv.Quote(Clip(s))
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	return Clip(string(text))
}

// Clip cuts a text to a length that suits a message.
func Clip(s string) string {
	if short := fmt.Sprintf("%.80s", s); short != s {
		return short + "..."
	}
	return s
}
