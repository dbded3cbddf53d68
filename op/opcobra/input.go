package opcobra

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
	"github.com/opvet/opvet/op/internal/core"
)

// input takes a line that has been read through every step before the dependencies are opened.
func (c *command[D, In, Out]) input(ctx context.Context, confirm bool) (in In, err error) {
	operation := c.Op().Core()
	if err := operation.Compile(); err != nil {
		return in, usageError{err}
	}
	args, err := c.arguments(ctx)
	if err != nil {
		return in, err
	}
	if confirm && !interactive(c.cmd) {
		return in, usagef("%q needs confirmation and there is no terminal to ask on; pass --yes", c.cmd.CommandPath())
	}
	if missing := c.fill(args); missing != nil {
		return in, c.invalid(missing)
	}
	if confirm {
		if err := ask(ctx, c.line); err != nil {
			return in, usageError{err}
		}
	}
	if c.Command().MapInput != nil {
		operation.Conceal(ctx, args)
		if err := c.mapInput(ctx, args); err != nil {
			return in, err
		}
	}
	in, faults := operation.Decode(ctx, args)
	if faults != nil {
		return in, c.invalid(faults)
	}
	return in, nil
}

// arguments turns each option's words into a JSON value under its key. A struct's JSON comes before the flags
// of its fields, which therefore override it.
func (c *command[D, In, Out]) arguments(ctx context.Context) (map[string]any, error) {
	if err := c.checkSources(); err != nil {
		return nil, err
	}
	args := map[string]any{}
	for i := range c.slots {
		s := &c.slots[i]
		words, err := c.explicit(ctx, s)
		if err != nil {
			return nil, err
		}
		if words == nil && !c.inParentsJSON(args, s) {
			words = c.ambient(s)
		}
		if s.used = words; words == nil {
			continue
		}
		if s.option.Secret {
			core.InvocationOf(ctx).Conceal(words...)
		}
		value, err := converter{s.option, c.Command().Flags[s.option.Key].Parse}.value(words)
		if err != nil {
			return nil, usagef("%s %w", s.spelling(), err)
		}
		c.put(args, s.option.KeyPath(), value)
	}
	return args, nil
}

// inParentsJSON reports whether the user has given a nested key in the JSON of a struct around it.
func (l *line) inParentsJSON(args map[string]any, s *slot) bool {
	path := s.option.Path
	for depth := 1; depth < len(path); depth++ {
		if l.slot(strings.Join(path[:depth], ".")).used != nil {
			return given(args, path)
		}
	}
	return false
}

// given reports whether the arguments say anything about a key: it has a value, or a struct around it is null or no object.
func given(args map[string]any, path []string) bool {
	value, present := args[path[0]]
	if object, ok := value.(map[string]any); ok && len(path) > 1 {
		return given(object, path[1:])
	}
	return present
}

// put stores a key's value. A struct on the way that is absent starts as its default, so that one flag changes only one field.
func (l *line) put(object map[string]any, path []string, value any) {
	for depth, name := range path[:len(path)-1] {
		if object[name] == nil {
			o := l.slot(strings.Join(path[:depth+1], ".")).option
			for _, start := range []any{map[string]any{}, o.Schema.Default, o.Default} {
				if start != nil {
					object[name] = opschema.Clone(start)
				}
			}
		}
		inner, ok := object[name].(map[string]any)
		if !ok {
			return // validation will refuse what was given for the struct
		}
		object = inner
	}
	object[path[len(path)-1]] = value
}

// fill gives absent keys the projection's defaults and then the schema's, and returns the required ones that are still missing.
func (l *line) fill(args map[string]any) (missing payload.Faults) {
	for i := range l.bound.Options {
		switch o := &l.bound.Options[i]; {
		case given(args, o.KeyPath()):
		case o.Default != nil:
			l.put(args, o.KeyPath(), opschema.Clone(o.Default))
		case o.Required && o.HasFields: // its fields say what is missing
			l.put(args, o.KeyPath(), map[string]any{})
		case o.Required:
			missing = append(missing, payload.Fault{Path: o.KeyPath(), Keyword: "required", Message: "is required"})
		}
	}
	l.schema.Fill(args)
	return missing
}

// mapInput calls MapInput, and writes the keys that it changed back to args. Writing all of them would
// turn an absent key into a zero value, and an explicit zero into an absent key.
func (c *command[D, In, Out]) mapInput(ctx context.Context, args map[string]any) error {
	in, faults := core.Unmarshal[In](c.schema, args)
	if faults != nil {
		// Validation has not run yet, and words a malformed duration or time better than the decoder does.
		elsewhere := func(f payload.Fault) bool { return !slices.Equal(f.Path, faults[0].Path) }
		if better := slices.DeleteFunc(c.schema.Check(args), elsewhere); len(better) > 0 {
			faults = better
		}
		return c.invalid(faults)
	}
	before, err := c.argumentsOf(&in)
	if err != nil {
		return err
	}
	if err := core.Checked(c.Command().MapInput(ctx, &in)); err != nil {
		return usageError{err}
	}
	after, err := c.argumentsOf(&in)
	if err != nil {
		return err
	}
	for key, value := range after {
		if old, had := before[key]; !had || !reflect.DeepEqual(old, value) {
			args[key] = value
		}
	}
	for key := range before {
		if _, kept := after[key]; !kept {
			delete(args, key)
		}
	}
	return nil
}

// argumentsOf keeps every zero of a key with a default. MapInput saw the default, so it has cleared that key on purpose.
func (c *command[D, In, Out]) argumentsOf(in *In) (map[string]any, error) {
	value, err := core.Arguments(c.schema, in, true)
	if faults, ok := errors.AsType[payload.Faults](err); ok {
		return nil, c.invalid(faults)
	} else if err != nil {
		return nil, usagef("the input has no JSON form: %w", err)
	}
	object, _ := value.(map[string]any)
	return object, nil
}
