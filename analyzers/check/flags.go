package check

import (
	"iter"
	"slices"
	"strings"

	"github.com/opvet/opvet/model"
)

// Input is a flag at its place on the command line of a program.
type Input struct {
	model.Entry
	Set *model.FlagSet
	// Command is the one that has it, or nil for a set that the program parses by itself.
	Command *model.Command
}

// Spelling is the flag as users type it, with its command if it has one.
func (in Input) Spelling() string {
	if in.Command == nil || !in.Command.Name.Given() {
		return in.Set.Dialect.Dashes + in.Name.Text
	}
	return in.Set.Dialect.Dashes + in.Name.Text + ` of "` + in.Command.Path() + `"`
}

// Inputs yields the flags of a program that are written in its own code, and whose reads are all seen.
func (p *Pass) Inputs() iter.Seq[Input] {
	return func(yield func(Input) bool) {
		outOfSteps := p.OutOfBudget()
		if !p.Program.Main || p.AnyTime == nil || outOfSteps {
			return
		}
		for _, set := range p.FlagSets {
			owner := set.Owner
			if set.Global {
				if i := slices.IndexFunc(p.Commands, func(c *model.Command) bool { return c.Adopted == set && c.Executed }); i >= 0 {
					owner = p.Commands[i]
				}
			}
			if set.Exposed || owner == nil && (set.Intake == nil || len(set.Open) > 0) || owner != nil && slices.ContainsFunc(owner.Lineage(), exposed) {
				continue
			}
			for _, entry := range set.Entries {
				if entry.Value != nil && entry.Name.Given() && !entry.Late && p.editable(entry.Name.At) && p.editable(entry.Name.Site()) && !yield(Input{entry, set, owner}) {
					return
				}
			}
		}
	}
}

func exposed(c *model.Command) bool { return c.Local.Exposed || c.Persistent.Exposed }

// Intakes returns what is read by each command that the flag can be given to. That is nil for one that is not known.
func (in Input) Intakes() []*model.Intake {
	switch c := in.Command; {
	case c == nil:
		return []*model.Intake{in.Set.Intake}
	case in.Set == c.Local && !c.LendsFlags:
		return []*model.Intake{c.Intake}
	}
	return IntakesBelow(in.Command)
}

// IntakesBelow returns the intakes of a command and of all below it. There is a nil among them if any is not known.
func IntakesBelow(c *model.Command) (all []*model.Intake) {
	seen := map[*model.Command]bool{c: true}
	for next := []*model.Command{c}; len(next) > 0; next = next[1:] {
		in := next[0].Intake
		if all = append(all, in); in == nil || len(next[0].ChildrenOpen) > 0 && !in.Sealed || exposed(next[0]) || next[0].Mount != nil {
			return append(all, nil)
		}
		for _, link := range next[0].Children {
			if !seen[link.Child] {
				seen[link.Child], next = true, append(next, link.Child)
			}
		}
	}
	return all
}

// Read reports whether the program may read the flag, other than through a binding to viper, in one of the intakes.
func (p *Pass) Read(entry model.Entry, intakes []*model.Intake) bool {
	return p.AnyTime.Reads(entry) || slices.ContainsFunc(intakes, func(in *model.Intake) bool { return in.Reads(entry) }) ||
		p.skippedMayRead(p.AnyTime, entry, false) || slices.ContainsFunc(intakes, func(in *model.Intake) bool { return p.skippedMayRead(in, entry, true) })
}

// Bound reports whether a flag is bound to viper, and if all of its bindings are replaced by later ones, returns one such pair.
func (p *Pass) Bound(entry model.Entry) (bound bool, own, later *model.Binding) {
	for i := range p.Bindings {
		if value := p.Bindings[i].Value; value != entry.Value {
			if value != nil && value.Sharing != nil && value.Sharing == entry.Value.Sharing { // viper reads the variable of both
				return true, nil, nil
			}
			continue
		}
		bound, own, later = true, &p.Bindings[i], nil
		for j := i + 1; j < len(p.Bindings); j++ {
			if b := &p.Bindings[j]; b.Store == own.Store && strings.EqualFold(b.Key.Text, own.Key.Text) && b.Thread == own.Thread && p.Logic.Assures(own.When, b.When) {
				later = b
			}
		}
		if later == nil || later.Value == entry.Value {
			return true, nil, nil
		}
	}
	return bound, own, later
}

// HiddenFrom reports whether the hook that c's own takes the place of is the only code to read a flag for c and those below it.
func (p *Pass) HiddenFrom(c *model.Command, in Input) bool {
	if c.HiddenHook == nil || in.Command == nil || in.Set == in.Command.Local || !slices.Contains(c.HiddenHook.Of.Lineage(), in.Command) {
		return false
	}
	bound, _, _ := p.Bound(in.Entry)
	return !bound && c.HiddenHook.Intake.Reads(in.Entry) && !p.Read(in.Entry, IntakesBelow(c))
}
