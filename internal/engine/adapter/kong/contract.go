package kong

import (
	"maps"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/model"
)

// words returns the values of a key that lists several, parted by commas or spaces.
func words(t adapter.Tags, key string) []string {
	return strings.FieldsFunc(strings.Join(t[key], ","), func(r rune) bool { return r == ',' || r == ' ' })
}

// environment returns the environment variables that set a field.
func (g *grammar) environment(name model.Name, f part) (variables []model.Name) {
	listed := words(f.tag, "env")
	switch {
	case g.envPrefix == nil || f.tag.Has("arg"):
	case slices.Equal(listed, []string{"-"}):
		return nil
	case len(listed) == 0: // DefaultEnvars makes one of the flag's name
		parts := strings.FieldsFunc(dashed(name.Text), func(r rune) bool { return strings.ContainsRune("-._", r) })
		variable := beside(name, strings.ToUpper(strings.TrimPrefix(g.envPrefix.Text+"_"+strings.Join(parts, "_"), "_")))
		variable.Known = name.Known && g.envPrefix.Known
		return []model.Name{variable}
	}
	for _, word := range listed {
		variable := beside(name, f.envPrefix+word)
		variable.Known = !strings.Contains(word, "${")
		variables = append(variables, variable)
	}
	return variables
}

// groups gathers the flags of one command by the names in their xor and and tags.
type groups struct{ xor, and map[string][]*model.Flag }

func (gs *groups) add(flag *model.Flag, f part) {
	for key, into := range map[string]*map[string][]*model.Flag{"xor": &gs.xor, "and": &gs.and} {
		for _, word := range words(f.tag, key) {
			if *into == nil {
				*into = map[string][]*model.Flag{}
			}
			(*into)[f.xorPrefix+word] = append((*into)[f.xorPrefix+word], flag)
		}
	}
}

// describe gives c the groups. A required flag in an xor group is not required by itself: one of the group is.
func (gs *groups) describe(c *model.Command) {
	add := func(rule model.GroupRule, flags []*model.Flag) {
		group := model.FlagGroup{Rule: rule, When: c.When, Place: c.Place}
		for _, flag := range flags {
			group.Flags, group.Partial = append(group.Flags, flag.Name), group.Partial || !flag.Name.Known
		}
		if len(flags) > 1 {
			c.FlagGroups = append(c.FlagGroups, group)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gs.and)) {
		add(model.Together, gs.and[name])
	}
	for _, name := range slices.Sorted(maps.Keys(gs.xor)) {
		flags := gs.xor[name]
		add(model.Exclusive, flags)
		if required := slices.DeleteFunc(slices.Clone(flags), func(f *model.Flag) bool { return !f.Required }); len(required) > 1 {
			add(model.OneRequired, flags)
		}
	}
	for _, flags := range gs.xor {
		for _, flag := range flags {
			flag.Required = false
		}
	}
}

// describeContract completes what a command promises, once the whole grammar is read.
func (g *grammar) describeContract(c *command) {
	c.groups.describe(c.Command)
	g.CountPositionals(c.Command)
	if c.passesOn { // its default command takes them
		c.Args, c.Fallback = model.AnyArgs, true
	}
	// kong demands one of the subcommands that it shows, unless the command can run without.
	shown := func(link *model.Link) bool { return link.Child.Hidden != model.Yes }
	if c.runsAlone || !slices.ContainsFunc(c.Children, shown) {
		c.Runnable = model.Yes
	} else {
		c.Args = model.AnyArgs
	}
}
