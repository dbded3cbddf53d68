package opcobra

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/op/internal/core"
)

// input takes a line that has been read through every step before the dependencies are opened.
func (c *command[D, In, Out]) input(ctx context.Context, confirm bool) (in In, err error) {
	operation := c.Op().Core()
	if err := operation.Compile(); err != nil {
		return in, usageError{err}
	}
	args, err := c.arguments()
	if err != nil {
		return in, err
	}
	if confirm && !interactive(c.cmd) {
		return in, usagef("%q needs confirmation and there is no terminal to ask on; pass --yes", c.cmd.CommandPath())
	}
	var missing validate.Faults
	for _, o := range c.bound.Options {
		switch _, given := args[o.Key]; {
		case given:
		case o.Default != nil:
			args[o.Key] = core.Clone(o.Default)
		case o.Required:
			missing = append(missing, validate.Fault{Path: []string{o.Key}, Message: "is required"})
		}
	}
	core.Fill(c.shape, args)
	if missing != nil {
		return in, c.invalid(missing)
	}
	if confirm {
		if err := ask(ctx, c.line); err != nil {
			return in, usageError{err}
		}
	}
	if c.Command().MapInput != nil {
		if err := c.mapInput(ctx, args); err != nil {
			return in, err
		}
	}
	in, faults := operation.Decode(args)
	if faults != nil {
		return in, c.invalid(faults)
	}
	return in, nil
}

// arguments turns the line's words into JSON values under their canonical keys.
func (c *command[D, In, Out]) arguments() (map[string]any, error) {
	args := map[string]any{}
	for i := range c.line.slots {
		s := &c.line.slots[i]
		words := c.line.given(s)
		if words == nil || len(words) == 0 && !s.inherited {
			continue
		}
		value, err := convert(s.option, c.Command().Flags[s.option.Key].Parse, words)
		if err != nil {
			return nil, usagef("%s %w", s.spelling(), err)
		}
		args[s.option.Key] = value
	}
	return args, nil
}

// mapInput calls MapInput, and writes the keys that it changed back to args. Writing all of them would
// turn an absent key into a zero value, and an explicit zero into an absent key.
func (c *command[D, In, Out]) mapInput(ctx context.Context, args map[string]any) error {
	in, faults := core.Unmarshal[In](args)
	if faults != nil {
		return c.invalid(faults)
	}
	before, err := c.object(&in)
	if err != nil {
		return err
	}
	if err := c.Command().MapInput(ctx, &in); err != nil {
		return usageError{err}
	}
	after, err := c.object(&in)
	if err != nil {
		return err
	}
	for key, value := range after {
		if old, had := before[key]; !had || !reflect.DeepEqual(old, value) {
			args[key], _ = core.Denull(c.shape.Member(key), value)
		}
	}
	for key := range before {
		if _, kept := after[key]; kept {
			continue
		}
		delete(args, key)
		// An operation never sees a key with a default absent, so a cleared one is validated as the zero that it is.
		if p := c.shape.Property(key); p != nil && p.Default != nil {
			if zero, ok := core.FieldValue(&in, key); ok {
				args[key], _ = core.Denull(p.Shape, zero)
			}
		}
	}
	return nil
}

func (c *command[D, In, Out]) object(in *In) (map[string]any, error) {
	value, err := core.ValueOf(in)
	if faults, ok := errors.AsType[validate.Faults](err); ok {
		return nil, c.invalid(faults)
	} else if err != nil {
		return nil, usagef("the input has no JSON form: %w", err)
	}
	object, _ := value.(map[string]any)
	return object, nil
}

// invalid words faults in the command's spellings: --lane, not /laneKey.
func (c *command[D, In, Out]) invalid(faults validate.Faults) error {
	return usageError{errors.New(faults.Join(func(f validate.Fault) string {
		if len(f.Path) == 0 {
			return "the input " + f.Message
		}
		s, rest := c.line.slot(f.Path[0]), f.Path[1:]
		if s == nil {
			return f.String()
		}
		if other := c.line.slot(f.Because); other != nil && len(rest) == 0 {
			return s.spelling() + " is required with " + other.spelling()
		}
		if words := c.line.given(s); s.option.Parse && !s.option.Repeated && len(words) > 0 {
			// The message speaks of the parsed value, which the user has never seen.
			return fmt.Sprintf("%s cannot be %q: its value %s", s.spelling(), words[len(words)-1], f.Message)
		}
		if len(rest) == 0 {
			return s.spelling() + " " + f.Message
		}
		if _, err := strconv.Atoi(rest[0]); err == nil && s.option.Type != "json" {
			return s.spelling() + " " + f.Message // an item of a repeated flag, whose index the user never typed
		}
		return fmt.Sprintf("%s at %s %s", s.spelling(), validate.Pointer(rest...), f.Message)
	}))}
}
