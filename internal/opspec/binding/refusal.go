package binding

import "strings"

// Reason is a kind of refusal. Its text is the code that starts the message of Mount's panic, so that
// a user can look it up with opvet explain.
type Reason string

// The reasons why a projection does not bind.
const (
	ContractBroken     Reason = "OP201" // it departs from its operation's contract
	Unspellable        Reason = "OP202" // it names a key that does not exist, or spells one in a way that cannot work
	NameTaken          Reason = "OP301" // two flags have one name
	ShorthandTaken     Reason = "OP302" // two of its own flags have one shorthand
	ShorthandInherited Reason = "OP303" // an ancestor's persistent flag has the shorthand
	Reserved           Reason = "OP304" // an automatic flag has the name or the shorthand
	BadShorthand       Reason = "OP305" // a shorthand is not one letter or digit
	CommandTaken       Reason = "OP308" // another command has the name or the alias
)

// Part names a part of an op.Command literal. The zero Part is the whole literal.
//
// The part need not be written in the source: a key that Flags does not mention has a Name all the same.
type Part struct {
	Field     string // of the op.Command, such as Path or Flags
	Key       string // in Flags
	FlagField string // of that key's op.Flag; "" is the key itself
	Index     int    // in a list, such as Path
}

// Refusal is one thing that keeps a projection from binding.
type Refusal struct {
	Reason  Reason
	Message string
	At      Part

	// At most one of these is set, to say what the part collides with.
	Other     *Part
	Inherited *InheritedFlag
	Sibling   *Sibling
	Projected bool // the projection that Site.Projected names
}

// Refusals are all that is wrong with one projection, in an order that depends only on the input.
type Refusals []Refusal

// Error gives one line for each refusal: its code, then its message.
func (rs Refusals) Error() string {
	lines := make([]string, len(rs))
	for i, r := range rs {
		lines[i] = string(r.Reason) + " " + r.Message
	}
	return strings.Join(lines, "\n")
}
