// Package probe collects what programs really do. Each folder below it tries the programs of one library.
package probe

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Outcome is what one program does.
type Outcome struct {
	Faults  []string
	Surface []string
	Items   int
}

var outcomes = map[string]*Outcome{}

// Run records the outcome of one program. A panic is a fault.
func Run(name string, try func(*Outcome)) {
	o := new(Outcome)
	outcomes[name] = o
	defer func() {
		if r := recover(); r != nil {
			o.Fail("panic: %v", r)
		}
	}()
	try(o)
}

// Print writes all outcomes.
func Print() {
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil {
		panic(err)
	}
}

// Fail records a fault.
func (o *Outcome) Fail(format string, args ...any) {
	o.Faults = append(o.Faults, fmt.Sprintf(format, args...))
}

// Command records a command.
func (o *Outcome) Command(path, aliases []string) {
	o.Items++
	o.Surface = append(o.Surface, fmt.Sprintf("command %s %v", strings.Join(path, " "), aliases))
}

// Flag records a flag. Its name is the first of spellings.
func (o *Outcome) Flag(path, spellings []string, kind, usage string, inherited bool) {
	others := slices.DeleteFunc(slices.Sorted(slices.Values(spellings[1:])), func(s string) bool { return s == "" })
	o.Surface = append(o.Surface, fmt.Sprintf("flag %s --%s %v %s %q inherited=%t", strings.Join(path, " "), spellings[0], others, kind, usage, inherited))
}

// Argument records a positional argument.
func (o *Outcome) Argument(path []string, name, kind string, required bool) {
	o.Surface = append(o.Surface, fmt.Sprintf("argument %s %s %s required=%t", strings.Join(path, " "), name, kind, required))
}

// Tools records the result of tools/list.
func (o *Outcome) Tools(result any) {
	var list struct {
		Tools []struct {
			Name, Description         string
			InputSchema, OutputSchema map[string]any
		}
	}
	wire, err := json.Marshal(result)
	if err == nil {
		err = json.Unmarshal(wire, &list)
	}
	if err != nil {
		o.Fail("tools/list: %v", err)
	}
	for _, t := range list.Tools {
		delete(t.InputSchema, "$id") // it holds the import path, which differs between a program's two copies
		schemas, _ := json.Marshal([]any{t.InputSchema, t.OutputSchema})
		o.Items++
		o.Surface = append(o.Surface, fmt.Sprintf("tool %s %q %s", t.Name, t.Description, schemas))
	}
}

// Primitives records the results of prompts/list, resources/list and resources/templates/list.
func (o *Outcome) Primitives(results ...any) {
	type primitive struct {
		Name, URI, URITemplate, Description, MIMEType string
		Arguments                                     []struct {
			Name, Description string
			Required          bool
		}
	}
	var lists struct{ Prompts, Resources, ResourceTemplates []primitive }
	for _, result := range results {
		wire, err := json.Marshal(result)
		if err == nil {
			err = json.Unmarshal(wire, &lists)
		}
		if err != nil {
			o.Fail("listing: %v", err)
		}
	}
	for _, p := range slices.Concat(lists.Prompts, lists.Resources, lists.ResourceTemplates) {
		o.Items++
		o.Surface = append(o.Surface, fmt.Sprintf("primitive %s %s template=%t %q %s %v", p.Name, p.URI+p.URITemplate, p.URITemplate != "", p.Description, p.MIMEType, p.Arguments))
	}
}

// Kind names the type of a flag's value as pflag does.
func Kind(value any) string {
	return strings.NewReplacer("time.Duration", "duration", "[]string", "stringSlice", "*cli.StringSlice", "stringSlice").Replace(fmt.Sprintf("%T", value))
}

// Typed returns the argument that sets a flag of a kind under one of its spellings.
func Typed(spelling, kind string) string {
	if kind == "duration" {
		return "--" + spelling + "=1s"
	}
	return "--" + spelling + "=1"
}
