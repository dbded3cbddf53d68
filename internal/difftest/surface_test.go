package difftest

import (
	"encoding/json"
	"fmt"
	"slices"
)

// surface is the output of opvet inspect.
type surface struct {
	Operations []struct {
		File, Name, Description string
		Input, Output           any
		Unresolved              []unresolved
	}
	Prompts, Resources []listedPrimitive
	Commands           []*listedCommand
	Unresolved         []unresolved
}

type unresolved struct{ File, Why string }

type listedCommand struct {
	File, Path string
	Aliases    []string
	Flags      []listedFlag
	Args       struct {
		Min     int
		Max     *int
		Choices []string
		Partial bool
	}
	Groups []struct {
		Rule  string
		Flags []string
	}
	Arguments []struct {
		Name, Type string
		Required   bool
	}
	Commands   []*listedCommand
	Unresolved []unresolved
}

type listedFlag struct {
	Name, Short, Type, Usage, Implied     string
	Aliases, Choices, Env                 []string
	Persistent, Required, Hidden, Builtin bool
}

type listedPrimitive struct {
	File, Name, URI, Description string
	MIMEType                     string `json:"mime_type"`
	Template                     bool
	Arguments                    []struct {
		Name, Description string
		Required          bool
	}
	Unresolved []unresolved
}

// lines yields the surface in the words of the probes, each line with the file that it is about.
func (s *surface) lines(yield func(file, line string)) {
	unknown := func(list []unresolved) {
		for _, u := range list {
			yield(u.File, "unresolved: "+u.Why)
		}
	}
	unknown(s.Unresolved)
	for _, o := range s.Operations {
		schemas, _ := json.Marshal([]any{o.Input, o.Output}) // it has just been decoded
		yield(o.File, fmt.Sprintf("tool %s %q %s", o.Name, o.Description, schemas))
		unknown(o.Unresolved)
	}
	for _, p := range slices.Concat(s.Prompts, s.Resources) {
		yield(p.File, fmt.Sprintf("primitive %s %s template=%t %q %s %v", p.Name, p.URI, p.Template, p.Description, p.MIMEType, p.Arguments))
		unknown(p.Unresolved)
	}
	for queue := s.Commands; len(queue) > 0; queue = append(queue[1:], queue[0].Commands...) {
		c := queue[0]
		yield(c.File, fmt.Sprintf("command %s %v", c.Path, c.Aliases))
		for _, f := range c.Flags {
			if f.Builtin {
				continue
			}
			others := f.Aliases
			if f.Short != "" {
				others = append(others, f.Short)
			}
			slices.Sort(others)
			yield(c.File, fmt.Sprintf("flag %s --%s %v %s %q inherited=%t", c.Path, f.Name, others, f.Type, f.Usage, f.Persistent))
		}
		for _, a := range c.Arguments {
			yield(c.File, fmt.Sprintf("argument %s %s %s required=%t", c.Path, a.Name, a.Type, a.Required))
		}
		unknown(c.Unresolved)
	}
}
