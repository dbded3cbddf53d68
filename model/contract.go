package model

// Truth is the answer to a question about a declaration, which the source may leave open.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Yes
	Unsure
)

// NoText is text that is known to be absent. The zero Name is text that is not known.
var NoText = Name{Known: true}

// Contract is what a command promises to those who run it, besides its names, flags and subcommands.
type Contract struct {
	// Usage is the usage line as it is declared, Help the long description, and Example the examples.
	Usage, Help, Example Name
	// Deprecated is the message that the users of a deprecated command get.
	Deprecated Name
	// Runnable says whether it does something itself, rather than only hold subcommands.
	Runnable Truth
	Hidden   Truth
	// RawArgs says whether every word is an argument, since no flag is parsed.
	RawArgs Truth
	// UnknownFlags says whether it accepts flags that it does not define.
	UnknownFlags Truth
	// FlagsFirst says whether flags are parsed only up to the first argument.
	FlagsFirst Truth
	// Versioned says whether the library gives it VersionFlag.
	Versioned   Truth
	VersionFlag *Flag

	Args       Arity
	FlagGroups []FlagGroup
}

// NewContract returns the contract of a command that says nothing about itself.
func NewContract() Contract {
	return Contract{Usage: NoText, Help: NoText, Example: NoText, Deprecated: NoText, Args: AnyArgs}
}

// Arity says which positional arguments a command accepts.
type Arity struct {
	// Min and Max bound their number. Max is Unlimited if any number will do.
	Min, Max int
	// Except lists the numbers between the two that are refused.
	Except []int
	// Values are the only words that it takes, if it checks that.
	Values []Name
	// Partial is set when it may refuse more than the other fields say.
	Partial bool
	// Place is where the validator is given, if there is one.
	Place
}

// Unlimited is the Max of an Arity without an upper bound.
const Unlimited = -1

// Limit returns Max, or nil if that is Unlimited.
func (a Arity) Limit() *int {
	if a.Max == Unlimited {
		return nil
	}
	return &a.Max
}

// AnyArgs accepts all arguments.
var AnyArgs = Arity{Max: Unlimited}

// FlagGroup is a rule on some of the flags that a command accepts.
type FlagGroup struct {
	Rule  GroupRule
	Flags []Name
	// Partial is set when there may be more flags in it, or fewer.
	Partial bool
	When    Guard
	Place
}

// GroupRule says how many flags of a group may be given.
type GroupRule string

// The rules of a group.
const (
	Exclusive   GroupRule = "exclusive"    // at most one
	Together    GroupRule = "together"     // all or none
	OneRequired GroupRule = "one_required" // at least one
)
