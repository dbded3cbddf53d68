package manifest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Command is one declaration of a command. Several may share a Path, and are then its variants.
type Command struct {
	Path        []string // without the program's name
	Aliases     []string
	Description string
	Usage       string // the usage line as it is declared, such as "get NAME [flags]"
	Runs        bool   // it does something itself, rather than only hold subcommands
	Hidden      bool
	Deprecated  string // the message that its users get
	Args        Args
	Options     []Option
	Groups      []Group

	RawArgs        bool // no option is parsed: every word is an argument
	UnknownOptions bool // an option that is not declared is accepted
	OptionsFirst   bool // after the first argument, options are no longer parsed

	Operation  string // the method that it projects, if any
	Projection *Projection
	Unresolved []string
}

// Args says which arguments a command accepts beside its flags. The zero value accepts any.
// A command whose validator may refuse more than this lists "/args" as unresolved.
type Args struct {
	Min     int
	Max     *int        // nil if there is no limit
	Except  []int       // counts between Min and Max that are refused
	Choices *jsonv.Node // an array of the values that each argument is limited to
}

// Option is a command's own flag or positional argument. Its names have no dashes.
type Option struct {
	Option      string
	Short       string
	Aliases     []string
	Description string // its usage text
	Type        string
	Choices     *jsonv.Node // an array
	Default     *jsonv.Node
	Implied     *jsonv.Node // its value when it is given without one; nil if it needs one, and for a boolean's true
	Env         []string    // the environment variables that set it, the strongest first
	Required    bool
	Repeated    bool
	Persistent  bool
	Hidden      bool
	Deprecated  string   // the message that its users get
	Builtin     bool     // the library adds it because of a setting, as it does --version
	Positional  *int     // its place, from 0
	Key         string   // the operation's parameter, in a projection
	Unresolved  []string // pointers into the option, such as /type
}

// Group is a rule on some of the options that a command accepts, inherited ones included.
type Group struct {
	Rule    GroupRule
	Options []string
}

// GroupRule says how many options of a group may be given.
type GroupRule string

// The rules of a group.
const (
	Exclusive   GroupRule = "exclusive"    // at most one
	Together    GroupRule = "together"     // all or none
	OneRequired GroupRule = "one_required" // at least one
)

// Projection says how a command stands for an operation.
type Projection struct {
	Module   string // the file that declares it, from the module's root, with forward slashes
	MapInput bool
	Relaxed  []string // required keys that the command line may leave out
	Confirm  bool     // it demands --yes
	ExitCode bool     // its result decides the exit status
}

// Name returns how messages call the command.
func (c *Command) Name() string { return commandName(c.Path) }

func commandName(path []string) string {
	if len(path) == 0 {
		return "the root command"
	}
	return "command " + strconv.Quote(strings.Join(path, " "))
}

func (c *Command) node() *jsonv.Node {
	sorted := slices.Clone(c.Options)
	slices.SortFunc(sorted, func(a, b Option) int {
		if a.Option != b.Option {
			return cmp.Compare(a.Option, b.Option)
		}
		return cmp.Or(byBytes(a.node(), b.node()), slices.Compare(a.Unresolved, b.Unresolved))
	})
	options, unresolved := jsonv.NewArray(), slices.Clone(c.Unresolved)
	for i, o := range sorted {
		options.Items = append(options.Items, o.node())
		unresolved = append(unresolved, under(MoreOptions, i, o.Unresolved)...)
	}
	var groups []*jsonv.Node
	for _, g := range c.Groups {
		groups = append(groups, object().put("options", jsonv.NewStrings(sortedSet(g.Options)...)).text("rule", string(g.Rule)).Node)
	}
	n := object().set("aliases", c.Aliases).filled("args", c.Args.node()).text("deprecated", c.Deprecated).
		text("description", c.Description).filled("groups", jsonv.NewArray(distinct(groups)...)).flag("hidden", c.Hidden).
		text("operation", c.Operation).put("options", options).flag("options_first", c.OptionsFirst).
		put("path", jsonv.NewStrings(c.Path...)).flag("raw_args", c.RawArgs).flag("runs", c.Runs).
		flag("unknown_options", c.UnknownOptions).text("usage", c.Usage)
	if p := c.Projection; p != nil {
		n.put("projection", object().flag("confirm", p.Confirm).flag("exit_code", p.ExitCode).flag("map_input", p.MapInput).
			text("module", p.Module).set("relaxed", p.Relaxed).Node)
	}
	return n.unresolved(unresolved).Node
}

func (a *Args) node() *jsonv.Node {
	except := jsonv.NewArray()
	for _, count := range slices.Sorted(slices.Values(a.Except)) {
		except.Items = append(except.Items, number(count))
	}
	n := object().filled("choices", a.Choices).filled("except", except).count("max", a.Max)
	if a.Min > 0 {
		n.count("min", &a.Min)
	}
	return n.Node
}

func (o *Option) node() *jsonv.Node {
	return object().set("aliases", o.Aliases).flag("builtin", o.Builtin).filled("choices", o.Choices).put("default", o.Default).
		text("deprecated", o.Deprecated).text("description", o.Description).filled("env", jsonv.NewStrings(o.Env...)).
		flag("hidden", o.Hidden).put("implied", o.Implied).text("key", o.Key).put("option", jsonv.NewString(o.Option)).
		flag("persistent", o.Persistent).count("positional", o.Positional).flag("repeated", o.Repeated).
		flag("required", o.Required).text("short", o.Short).text("type", o.Type).Node
}

func readCommand(v *Verifier, n *jsonv.Node) Command {
	own, ofOptions := splitPointers(markUnresolved(n), MoreOptions)
	c := Command{
		Path: n.Get("path").Strings(), Aliases: n.Get("aliases").Strings(), Description: n.Get("description").Str(),
		Usage: n.Get("usage").Str(), Runs: n.Get("runs").IsTrue(), Hidden: n.Get("hidden").IsTrue(), Deprecated: n.Get("deprecated").Str(),
		RawArgs: n.Get("raw_args").IsTrue(), UnknownOptions: n.Get("unknown_options").IsTrue(), OptionsFirst: n.Get("options_first").IsTrue(),
		Args: readArgs(n.Get("args")), Operation: n.Get("operation").Str(), Unresolved: own,
	}
	if c.Operation != "" && v.methods[c.Operation] == nil {
		v.ReportHarmless(n.Get("operation"), CodeInvalid, "%s projects %q, which is not among the operations", c.Name(), c.Operation)
	}
	if p := n.Get("projection"); p.Is(jsonv.Object) {
		c.Projection = &Projection{Module: p.Get("module").Str(), MapInput: p.Get("map_input").IsTrue(),
			Relaxed: p.Get("relaxed").Strings(), Confirm: p.Get("confirm").IsTrue(), ExitCode: p.Get("exit_code").IsTrue()}
	}
	for _, g := range n.Get("groups").Elems() {
		c.Groups = append(c.Groups, Group{GroupRule(g.Get("rule").Str()), g.Get("options").Strings()})
	}
	for i, o := range n.Get("options").Elems() {
		c.Options = append(c.Options, Option{
			Option: o.Get("option").Str(), Short: o.Get("short").Str(), Aliases: o.Get("aliases").Strings(), Description: o.Get("description").Str(),
			Type: o.Get("type").Str(), Choices: o.Get("choices"), Default: o.Get("default"), Implied: o.Get("implied"), Env: o.Get("env").Strings(),
			Required: o.Get("required").IsTrue(), Repeated: o.Get("repeated").IsTrue(), Persistent: o.Get("persistent").IsTrue(),
			Hidden: o.Get("hidden").IsTrue(), Deprecated: o.Get("deprecated").Str(), Builtin: o.Get("builtin").IsTrue(),
			Positional: integer(o.Get("positional")), Key: o.Get("key").Str(), Unresolved: ofOptions[i],
		})
	}
	return c
}

func readArgs(n *jsonv.Node) Args {
	a := Args{Min: *cmp.Or(integer(n.Get("min")), new(0)), Max: integer(n.Get("max")), Choices: n.Get("choices")}
	for _, item := range n.Get("except").Elems() {
		if count := integer(item); count != nil {
			a.Except = append(a.Except, *count)
		}
	}
	return a
}
