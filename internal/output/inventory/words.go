package inventory

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// This file holds the words in which every format describes a surface.

// Unknown stands for whatever is not known.
const Unknown = "?"

// TypeOf names the type that a schema asks for.
func TypeOf(s *jsonv.Node) string {
	names := slices.DeleteFunc(schema.Types(s), func(name string) bool { return name == "null" })
	switch {
	case s.Is(jsonv.Unknown) || s.Get("type").Is(jsonv.Unknown):
		return Unknown
	case s.Get("$ref") != nil:
		return s.Get("$ref").Str()
	case len(names) == 0:
		return "any"
	case slices.Equal(names, []string{"array"}) && s.Get("items") != nil:
		return TypeOf(s.Get("items")) + "[]"
	}
	return strings.Join(names, "|")
}

// Count says how many arguments are accepted.
func (a *Args) Count() string {
	count := fmt.Sprint(a.Min, " or more")
	switch {
	case a.Max == nil:
	case *a.Max == 0:
		count = "none"
	case *a.Max == a.Min:
		count = strconv.Itoa(a.Min)
	default:
		count = fmt.Sprint(a.Min, " to ", *a.Max)
	}
	if len(a.Except) > 0 {
		count += ", but not " + strings.Trim(fmt.Sprint(a.Except), "[]")
	}
	return count
}

// Words says what the group's rule asks of its flags.
func (g Group) Words() string {
	return map[string]string{"exclusive": "at most one of", "together": "all or none of", "one_required": "at least one of"}[g.Rule]
}

// Dashed returns the long name of one of the command's flags as users type it.
func (c *Command) Dashed(name string) string {
	if c.OneDash {
		return "-" + name
	}
	return "--" + name
}

// Spellings returns all the ways to type one of the command's flags.
func (c *Command) Spellings(f *Flag) []string {
	spellings := []string{c.Dashed(f.Name)}
	if f.Letter {
		spellings[0] = "-" + f.Name
	}
	for _, alias := range f.Aliases {
		spellings = append(spellings, c.Dashed(alias))
	}
	if f.Short != "" {
		spellings = append(spellings, "-"+f.Short)
	}
	return spellings
}
