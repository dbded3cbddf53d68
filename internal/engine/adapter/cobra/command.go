// Package cobra models spf13/cobra.
package cobra

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var dialect = func() model.Dialect {
	d := flags.Pflag
	d.Library, d.Automatic = "cobra", []string{"help", "version"}
	d.Syntax = &model.Syntax{
		Clusters: true, FindsFirst: true, Flags: []string{"help", "h"}, RootCommands: []string{"help", "completion", "__complete", "__completeNoDesc"},
		NamesValues: true, UsageLine: true,
	}
	d.Hidden = "the local one hides the persistent one, whose variable is never set when this command runs"
	d.ShorthandClash = "running %q panics"
	d.Unreachable = "typing it runs %q"
	d.NoGroup = "Execute panics, whatever the command line"
	return d
}()

var (
	commandType = adapter.StructType(library.Cobra, "Command")

	helpFlag = model.Reserved{
		Name: "help", Short: "h", Type: "bool", Yields: true,
		Retyped: "running %q fails", Taken: "running %q panics",
	}
	versionFlag = model.Reserved{Name: "version", Type: "bool", Yields: true, Retyped: "running %q fails"}
)

// Library is cobra in one evaluation.
type Library struct {
	*adapter.Env
	pflag    *flags.Library
	commands map[*model.Command]*Command
	runs     map[variety]bool
	executed bool // some tree has been
}

// Install adds the model to an evaluation.
func Install(env *adapter.Env, pflag *flags.Library) *Library {
	l := &Library{Env: env, pflag: pflag, commands: map[*model.Command]*Command{}, runs: map[variety]bool{}}
	env.Libraries[library.Cobra], env.Libraries[library.CobraDoc] = l, doc{}
	for _, path := range library.Carapace {
		env.Libraries[path] = carapace{l}
	}
	return l
}

// Command is the identity of a cobra.Command.
type Command struct {
	*model.Command
	lib *Library

	ptr     *eval.Ptr    // nil until the program takes its address for something
	initial *eval.Struct // its fields until then

	local, persistent *flags.Set
	parts             map[string]*flags.Set // see part
	merged            []model.View          // what cobra has merged into Flags
	normaliser        eval.Value
	given             logic.Guard // of the root or callback that made it
	ran               bool
	action            eval.Value // the Run or RunE that it ran with
	hides             bool       // findHiddenHook has looked at it
	madeByHook        bool       // it was made after a command line had been parsed
	unknownParent     eval.Value
	help              *helpCommand
	standsFor         *Command // of a stand-in: the tree that it is a part of
}

// Var implements eval.Variables. These switches are off until the program sets them.
func (l *Library) Var(name string) eval.Value {
	if name == "EnableTraverseRunHooks" || name == "EnableCaseInsensitive" || name == "EnablePrefixMatching" {
		return eval.Truth(false)
	}
	return nil
}

// enabled tells whether one of cobra's switches is on.
func (l *Library) enabled(name string) model.Truth {
	return l.On(l.Variable(library.Cobra + "." + name))
}

// Tag implements eval.Tagger.
func (l *Library) Tag(s *eval.Struct) eval.Tag {
	if s.Type.Name != commandType.Name {
		return nil
	}
	c := l.newCommand()
	c.initial, c.At = s, s.At
	return c
}

func (l *Library) newCommand() *Command {
	const memorySteps = 120 // a command takes as much memory as three other declarations
	l.Spend(memorySteps)
	c := &Command{lib: l, given: l.Given, madeByHook: l.Parsed, Command: &model.Command{Dialect: &dialect, Contract: model.NewContract(), Place: l.Here(), Moment: l.Now(), Reached: l.InProgram, Adopted: l.pflag.Global().FlagSet}}
	c.resetFlags()
	l.commands[c.Command] = c
	l.Model.Commands = append(l.Model.Commands, c.Command)
	l.Later(c.finish)
	return c
}

func (c *Command) resetFlags() {
	newSet := func() *flags.Set {
		s := c.lib.pflag.NewSet("")
		s.Dialect, s.Owner, s.Used, s.Late, s.Final = &dialect, c.Command, func() { c.Claimed = true }, c.late, c.parsed
		s.Taken = c.takeAll
		return s
	}
	c.local, c.persistent, c.merged, c.parts = newSet(), newSet(), nil, nil
	c.local.Visible = c.visible
	c.Local, c.Persistent = c.local.FlagSet, c.persistent.FlagSet
}

// newStandIn returns a command that is not known.
func (l *Library) newStandIn() *Command {
	c := l.newCommand()
	c.StandIn, c.Claimed, c.GroupsOpen = true, true, true
	c.local.StandIn, c.persistent.StandIn = true, true
	for _, open := range []*model.Openings{&c.Local.Open, &c.Persistent.Open, &c.ChildrenOpen} {
		open.Add(model.Opening{})
	}
	return c
}

// Each calls f with each command that the pointer v may point to.
func (l *Library) Each(v eval.Value, f func(*Command) eval.Value) eval.Value {
	adopt := func(known bool) *Command {
		if known {
			return l.newCommand()
		}
		return l.newStandIn()
	}
	return eval.Object(l.Machine, v, commandType, adopt, func(c *Command, ptr *eval.Ptr) eval.Value { return f(c.at(ptr)) })
}

// at returns the command that lives at ptr: c itself, or a copy that the program has made of it.
func (c *Command) at(ptr *eval.Ptr) *Command {
	if c.ptr == nil {
		c.ptr = ptr
	}
	s, ok := c.lib.Load(ptr).(*eval.Struct)
	if c.ptr.Same(ptr) || !ok {
		return c
	}
	twin := c.lib.newCommand()
	twin.ptr, twin.At, twin.StandIn = ptr, c.At, c.StandIn
	twin.FlagGroups, twin.OwnFlagHelp, twin.Explains, twin.Rewritten = slices.Clone(c.FlagGroups), c.OwnFlagHelp, c.Explains, c.Rewritten
	twin.Groups, twin.GroupsOpen, twin.Claimed = slices.Clone(c.Groups), c.GroupsOpen, true
	// The copy shares what the original had when it was copied.
	if s.Field(childrenField) != nil || c.StandIn {
		twin.Children, twin.ChildrenOpen = slices.Clone(c.Children), slices.Clone(c.ChildrenOpen)
	}
	if s.Field(persistentField) != nil || c.StandIn {
		twin.persistent, twin.Persistent = c.persistent, c.Persistent
	}
	if s.Field(localField) != nil || c.StandIn {
		twin.local, twin.Local = c.local, c.Local
		// Whose parents the shared set sees now depends on which of the two runs.
		c.Local.Open.Add(c.lib.OpenedBy(""))
	}
	c.Claimed = true
	c.lib.Retag(ptr, s, twin)
	return twin
}

// The unexported fields that cobra fills on first use.
const (
	localField      = "flags"
	persistentField = "pflags"
	childrenField   = "commands"
)

func (c *Command) fill(field string) {
	if c.field(field) == (eval.Nil{}) {
		c.lib.StoreField(c.Pointer(), []string{field}, eval.Truth(true), ir.Loc{})
	}
}

// Pointer returns the command as the program sees it.
func (c *Command) Pointer() eval.Value {
	if c.ptr == nil {
		c.ptr = eval.Permanent(&eval.Struct{Type: commandType, Rest: eval.Lost(), Tag: c})
	}
	return c.ptr
}

func (c *Command) field(name string) eval.Value {
	if c.ptr == nil && c.initial != nil {
		return c.lib.Field(c.initial, name, nil)
	}
	return c.lib.Field(c.lib.Load(c.Pointer()), name, nil)
}

// Read implements eval.Tag. A command whose functions the program calls by itself is in use.
func (c *Command) Read(field string) {
	c.Claimed = c.Claimed || field == "Run" || field == "RunE"
	if library.Hook("Command", field) {
		c.lib.TakeHook(c.field(field))
	}
}

// Expose implements eval.Tag.
func (c *Command) Expose(_ *eval.Struct, ref *eval.Ptr, how eval.Exposure) {
	if ref != nil {
		c = c.at(ref)
	}
	c.lib.Made(&c.Claim, c.Moment, how)
	if !how.Skipped && (!how.Shown || c.lib.executed) { // until then, no flag has a value to show
		c.takeAll()
		c.lib.Counted()
	}
	if how.How != eval.Used {
		opening := c.lib.Opening(how.How)
		if !c.parsed() {
			c.local.Opens(opening)
			c.persistent.Opens(opening)
		}
		c.ChildrenOpen.Add(opening)
		c.GroupsOpen = true
	}
}

// late reports whether the current code runs after the command's own command line has been parsed.
// A tree that a hook builds has its turn still to come.
func (c *Command) late() bool { return c.lib.Parsed && (!c.madeByHook || c.root().Executed) }

// parsed reports whether cobra has parsed the command line with the command's tree. Code that is not
// followed has no reason to define a flag after that, as no user could pass it.
func (c *Command) parsed() bool {
	l := c.lib
	return l.Parsed && l.Given != c.given && c.root().Executed && l.Truth(l.Field(l.Load(c.Pointer()), "DisableFlagParsing", ir.Basic(reflect.Bool))) == logic.False
}

// name returns the first word of Use.
func (c *Command) name() model.Name {
	name := c.nameIn(c.field("Use"))
	name.Trace = c.Trace
	return name
}

// nameIn returns the first word of a usage line. It is known if the line has several values that all begin with it.
func (c *Command) nameIn(use eval.Value) model.Name {
	name := c.lib.Name(use)
	word, _, more := strings.Cut(name.Text, " ")
	name.Text, name.Literal = word, name.Literal && !more
	switch use := use.(type) {
	case *eval.Unknown:
		if use.Prefix != nil && strings.Contains(use.Prefix.Text, " ") {
			name.Text, _, _ = strings.Cut(use.Prefix.Text, " ")
			name.Known, name.At = true, use.Prefix.At
		}
	case *eval.Choice:
		first := c.nameIn(use.Alts[0].Value)
		if first.Known && !slices.ContainsFunc(use.Alts[1:], func(alt eval.Alt) bool { return !c.nameIn(alt.Value).Is(first.Text) }) {
			name, name.Literal = first, false
		}
	}
	return name
}

func (c *Command) text(field string) model.Name {
	name := c.lib.Name(c.field(field))
	name.Trace = c.Trace
	return name
}

// describe copies the command's fields into the model.
func (c *Command) describe() {
	if c.StandIn {
		return
	}
	l := c.lib
	c.Name, c.Summary, c.Group = c.name(), c.text("Short"), c.text("GroupID")
	aliases, all := l.Names(c.field("Aliases"))
	for i := range aliases {
		aliases[i].Trace = c.Trace
	}
	c.Aliases, c.MoreAliases = aliases, !all
	c.Reserved = []model.Reserved{helpFlag}
	if l.NonEmpty(c.field("Version")) == model.Yes {
		c.Reserved = append(c.Reserved, versionFlag)
	}
	c.local.Describe(false)
	c.persistent.Describe(true)
}

// visible gives what Flags holds besides its own: all that the command inherits once it runs,
// and before that only what some call has made cobra merge.
func (c *Command) visible() model.Scope {
	if c.mayHaveRun() {
		return model.Scope{Running: c.Command}
	}
	return model.Scope{Views: c.merged}
}

func (c *Command) mayHaveRun() bool {
	return c.ran || c.lib.Parsed && c.lib.Given != c.given || c.lib.Now().Thread != c.Thread
}

// inherited returns the persistent sets of the command and its ancestors, as they are now.
func (c *Command) inherited() []model.View {
	now := c.lib.Now()
	var views []model.View
	for _, ancestor := range c.Lineage() {
		views = append(views, model.View{Set: ancestor.Persistent, At: now})
	}
	return append(views, model.View{Set: c.Adopted, At: now})
}

func (c *Command) merge() { c.merged = c.inherited() }

// part returns one of the sets that cobra derives from a command's flags, by the name of its method.
func (c *Command) part(name string) *flags.Set {
	all := c.inherited()
	views := []model.View{{Set: c.Local, At: all[0].At}, all[0]}
	s := c.parts[name]
	if s == nil {
		s = c.lib.pflag.NewSet(c.Path())
		s.Taken = c.takeAll
	}
	if c.parts == nil {
		c.parts = map[string]*flags.Set{}
	}
	c.parts[name] = s // cobra keeps it, with any flag that the program defines in it
	switch name {
	case "LocalNonPersistentFlags":
		views, c.parts[name] = views[:1], nil // but not this one
	case "InheritedFlags":
		if views = all[1:]; c.root().parent() != (eval.Nil{}) {
			s.Open.Add(model.Opening{})
		}
	}
	s.Dialect, s.StandIn, s.Visible = &dialect, c.StandIn, func() model.Scope { return model.Scope{Views: views} }
	return s
}

// everything is the scope of Command.Flag.
func (c *Command) everything() model.Scope {
	scope := c.local.Scope()
	if scope.Running == nil {
		scope.Views = append(scope.Views, c.inherited()...)
	}
	return scope
}

// Add makes child a child of c on the current paths.
func (c *Command) Add(child *Command) {
	l := c.lib
	if child.StandIn {
		c.ChildrenOpen.Add(l.OpenedBy("a command that is added to it is not known"))
	}
	child.Claimed, child.Mounted = true, true
	if slices.Contains(c.Lineage(), child.Command) {
		return
	}
	c.fill(childrenField)
	l.Declared()
	link := &model.Link{Parent: c.Command, Child: child.Command, When: l.Guard, Place: l.Here()}
	c.Children, child.Parents = append(c.Children, link), append(child.Parents, link)
	if c.normaliser != nil {
		child.normalise(c.normaliser)
	}
}

func (c *Command) remove(child *Command) {
	l := c.lib
	for _, link := range c.Children {
		if link.Child == child.Command {
			link.When = l.Logic.And(link.When, l.Guard.Not())
		} else if child.StandIn {
			link.When = l.Logic.And(link.When, l.Logic.Atom(logic.Lost))
		}
	}
	gone := func(link *model.Link) bool {
		return link.Child == child.Command && link.Parent == c.Command && !l.Logic.Compatible(link.When, l.Given)
	}
	c.Children, child.Parents = slices.DeleteFunc(c.Children, gone), slices.DeleteFunc(child.Parents, gone)
}

func (c *Command) normalise(fn eval.Value) {
	c.walk(func(c *Command) {
		c.normaliser = fn
		c.local.Normalise(fn)
		c.persistent.Normalise(fn)
	})
}

// walk calls f once for c and each command below it, under the guard that puts it there.
func (c *Command) walk(f func(*Command)) {
	seen := map[*Command]bool{}
	var visit func(*Command)
	visit = func(c *Command) {
		if seen[c] {
			return
		}
		seen[c] = true
		f(c)
		for _, link := range c.Children {
			c.lib.Under(link.When, func() { visit(c.lib.commands[link.Child]) })
		}
	}
	visit(c)
}
