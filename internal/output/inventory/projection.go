package inventory

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// Projection says how a command stands for an operation.
type Projection struct {
	Operation string `json:"operation"`
	// Of is the position of the operation, which tells it from another program's of the same name.
	Of finding.Position `json:"operation_at"`
	finding.Position
	MapInput bool `json:"map_input"`
	Confirm  bool `json:"confirm"`
	ExitCode bool `json:"exit_code"`
	// Options is the key-to-option table: the positionals in their order, then the flags.
	Options []Option `json:"options"`
	// Automatic are the flags that op adds, such as --json.
	Automatic []*Flag `json:"automatic,omitempty"`
}

// Option is how a projection spells and reads one key.
type Option struct {
	Key string `json:"key"`
	// Spellings are as users type them: <ticket>, or --lane and -l.
	Spellings   []string    `json:"spellings"`
	Type        string      `json:"type"` // of one word
	Description string      `json:"description,omitempty"`
	Choices     *jsonv.Node `json:"choices,omitempty"`
	Default     *jsonv.Node `json:"default,omitempty"`
	Split       string      `json:"split,omitempty"`
	Env         string      `json:"env,omitempty"`
	Positional  bool        `json:"positional,omitempty"`
	Repeated    bool        `json:"repeated,omitempty"`
	Required    bool        `json:"required,omitempty"`
	Relaxed     bool        `json:"relaxed,omitempty"`
	Inherited   bool        `json:"inherited,omitempty"`
	Parsed      bool        `json:"parsed,omitempty"`
}

func (b builder) projection(m *model.Mount) *Projection {
	if m == nil {
		return nil
	}
	t := m.Projection.Operation.Tool
	p := &Projection{
		Operation: t.Name.Text, Of: b.position(t.Name.Place, t.Place), Position: b.position(m.Projection.Place),
		MapInput: m.MapInput, Confirm: m.Table.Confirm, ExitCode: m.ExitCode, Options: []Option{},
	}
	for _, o := range m.Options() {
		option := Option{
			Key: o.Key, Spellings: []string{o.String()}, Type: o.TypeName(), Env: o.Env, Description: o.Description, Split: o.Split,
			Positional: o.Positional, Repeated: o.Repeats(), Required: o.Required, Relaxed: o.Relaxed, Inherited: o.Inherit, Parsed: o.Parse,
		}
		option.Choices, option.Default = model.Values(o)
		for _, alias := range o.Aliases {
			option.Spellings = append(option.Spellings, "--"+alias)
		}
		if o.Short != "" {
			option.Spellings = append(option.Spellings, "-"+o.Short)
		}
		if o.File {
			option.Spellings = append(option.Spellings, "--"+o.FileFlag())
		}
		p.Options = append(p.Options, option)
	}
	for _, name := range m.Table.Automatic {
		p.Automatic = append(p.Automatic, &Flag{Name: name, Type: "bool", Usage: jsonv.NewString(binding.AutomaticUsage(name)), Builtin: true, Position: p.Position})
	}
	return p
}

// Automatic returns the flags that op adds to the command, if it is a projection.
func (c *Command) Automatic() []*Flag {
	if c.Projection == nil {
		return nil
	}
	return c.Projection.Automatic
}

// addErrors adds what only an operation of package op says about itself.
func (o *Operation) addErrors(of *model.Operation) {
	if of == nil {
		return
	}
	o.Surfaces = slices.Clone(of.Surfaces)
	for _, e := range of.Errors {
		o.Errors = append(o.Errors, Error{e.Code, e.Message, cmp.Or(e.Exit, 1)})
	}
	if of.MoreErrors {
		o.Unresolved = append(o.Unresolved, Unresolved{"its errors are not known", o.Position})
	}
}

// findSurfaces tells each operation where it can be reached.
func (s *Surface) findSurfaces() {
	commands := map[identity][]string{}
	for _, root := range s.Commands {
		for c := range root.Tree() {
			if p := c.Projection; p != nil {
				id := identity{p.Of, p.Operation}
				commands[id] = append(commands[id], c.Path)
			}
		}
	}
	for _, o := range s.Operations {
		o.Commands = slices.Compact(slices.Sorted(slices.Values(commands[identity{o.Position, o.Name}])))
		own := o.Surfaces // those that the program has built itself
		o.Surfaces = []string{}
		// A library's tool value can be for nothing else, whether or not it was followed to its server.
		if o.Registered || o.Library != "op" || slices.Contains(own, "mcp") {
			o.Surfaces = append(o.Surfaces, "mcp")
		}
		if len(o.Commands) > 0 || slices.Contains(own, "cli") {
			o.Surfaces = append(o.Surfaces, "cli")
		}
	}
}
