// Package built is what the adapters share whose libraries build the tree of commands themselves, at a program's
// calls or from its structs, and hand flags over only through variables: kingpin, go-flags and kong.
package built

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Node is a command. T is the adapter's own type for one, which embeds the Node and so is an eval.Tag.
type Node[T any] struct {
	adapter.Inert
	*model.Command
	Self  T
	Above *Node[T]
	// Ptr is the command as the program sees it.
	Ptr *eval.Ptr
	// Sealed is set if the library gives hooks none of the program's values, so that those which are not known cannot reach a variable.
	Sealed bool

	env    *adapter.Env
	below  []*Node[T]
	hooks  []hook
	parsed bool
}

// A hook is a function of the program's that the library may call for a command, and for those below it.
type hook struct {
	fn   eval.Value
	when logic.Guard
	run  func() // evaluates it; nil once that is done, or if there is no need
	// arg, unless it is nil, is a value of the program's that the function gets as its parameter param.
	param int
	arg   eval.Value
}

// New adds a command, below above if that is not nil.
func New[T any](env *adapter.Env, d *model.Dialect, name model.Name, above *Node[T], self T) *Node[T] {
	n := &Node[T]{Self: self, Above: above, env: env}
	if above == nil {
		n.Command = env.NewCommand(d, name.Place, nil)
	} else {
		n.Command, above.below = env.NewCommand(d, name.Place, above.Command), append(above.below, n)
	}
	n.Name, n.Summary, n.Claimed = name, model.NoText, true
	return n
}

// Unknown marks the command as one that came from unknown code.
func (n *Node[T]) Unknown() T {
	n.StandIn = true
	n.Opens(model.Opening{})
	return n.Self
}

// Root returns the top of the command's tree.
func (n *Node[T]) Root() *Node[T] {
	for n.Above != nil {
		n = n.Above
	}
	return n
}

// Parsed reports whether the command's tree has parsed a command line.
func (n *Node[T]) Parsed() bool { return n.Root().parsed }

// Below calls f with each subcommand, on the paths where that is there.
func (n *Node[T]) Below(f func(T)) {
	for _, child := range n.below {
		n.env.Under(child.When, func() { f(child.Self) })
	}
}

func (n *Node[T]) all() []*Node[T] {
	all := []*Node[T]{n}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].below...)
	}
	return all
}

// All returns the command and those below it, parents first.
func (n *Node[T]) All() (all []T) {
	for _, below := range n.all() {
		all = append(all, below.Self)
	}
	return all
}

// Opens records that the command may have more flags and subcommands.
func (n *Node[T]) Opens(opening model.Opening) {
	n.Persistent.Open.Add(opening)
	n.ChildrenOpen.Add(opening)
}

// Expose implements eval.Tag. Code that is handed a command may add to it.
func (n *Node[T]) Expose(_ *eval.Struct, _ *eval.Ptr, how eval.Exposure) {
	if how.How != eval.Used && !n.Parsed() {
		n.Opens(n.env.Opening(how.How))
	}
}

// Find returns the subcommand that has a name. What it does not surely find may be any, to which the program then adds unseen.
func (n *Node[T]) Find(name model.Name) eval.Value {
	e := n.env
	for _, child := range n.below {
		if name.Known && child.Name.Is(name.Text) && e.Logic.Assures(e.Guard, child.When) {
			return child.Ptr
		}
	}
	for _, child := range n.below {
		if !n.Parsed() && (!name.Known || !child.Name.Known || child.Name.Is(name.Text)) {
			child.Opens(e.OpenedBy("the program may add to it under a name that is not known"))
		}
	}
	return eval.Lost()
}

// Hook tells that the library may call fn when the command runs, or one below it. run evaluates that call, and may be nil.
func (n *Node[T]) Hook(fn eval.Value, run func()) {
	n.hooks = append(n.hooks, hook{fn: fn, when: n.env.Guard, run: run})
}

// Hands tells that the library gives the hook fn one of the program's values as a parameter.
func (n *Node[T]) Hands(fn eval.Value, param int, arg eval.Value) {
	n.hooks = append(n.hooks, hook{fn: fn, param: param, arg: arg})
}

// RunHooks runs those of the command and all below it that have not run, each as if the user had typed its command.
func (n *Node[T]) RunHooks() {
	for _, below := range n.all() {
		for i, h := range below.hooks {
			if below.hooks[i].run = nil; h.run != nil {
				n.env.Under(h.when, func() { n.env.Handle(h.run) })
			}
		}
	}
}

// Parse tells that the program parses words, which may be nil for the user's, with the tree of the root n.
// It finds out which flags each command reads, unless the program uses one of the library's members that reveal their values.
func (n *Node[T]) Parse(words eval.Value, reveal ...string) {
	e := n.env
	n.parsed = true
	if e.Execute(n.Command, words); !e.Judges() {
		return
	}
	var code []eval.Value
	for _, below := range n.all() {
		below.Intake = nil
		for _, h := range below.hooks {
			code = append(code, h.fn)
		}
	}
	if e.BeforeParsing(); !e.Mentions(reveal, code...) {
		n.read(nil, nil)
	}
}

// read gives the command and those below it their intakes. above has gone through the hooks of its ancestors, who have sets.
func (n *Node[T]) read(above *eval.Reading, sets []*model.FlagSet) {
	r := n.env.ReadingAfter(above)
	for _, h := range n.hooks {
		if h.arg == nil {
			r.Use(h.fn)
		} else {
			r.Pass(h.fn, h.param, h.arg)
		}
	}
	r.Variables()
	n.Intake, sets = model.NewIntake(), append(slices.Clip(sets), n.Persistent)
	n.Intake.Sealed = n.Sealed
	n.env.TakeVariables(n.Intake, func() *eval.Reading { return r }, sets...)
	for _, child := range n.below {
		child.read(r, sets)
	}
}
