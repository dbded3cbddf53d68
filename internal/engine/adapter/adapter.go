// Package adapter holds what the models of libraries share. Each folder below it models one
// library: it says what the library's functions do to the model, and touches no rule.
package adapter

import (
	"reflect"

	"golang.org/x/mod/semver"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Env is one evaluation, as adapters see it.
type Env struct {
	*eval.Machine
	Model *model.Model
	// Codecs give the JSON form of libraries' struct types, by type name.
	Codecs map[string]Codec
	// InProgram is set while main and initialisation run, as opposed to functions that nothing was seen to call.
	InProgram bool
	// Phrases is where an Encoder leaves a choice of phrases that it had to give as unknown, unless there is one already.
	Phrases *eval.Choice

	intakes    intakes
	gaps       map[gapKey]bool
	dispatcher *model.Gap // the first sign that the program parses its arguments without a modelled library
	consulted  bool       // it looks its arguments up before a library has them, as for aliases and plugins
	flaws      map[*jsonv.Node][]Flaw
}

// NewEnv returns the environment of a new evaluation.
func NewEnv(program *ir.Program) *Env {
	m := eval.New(program)
	e := &Env{
		Machine: m, Codecs: map[string]Codec{}, flaws: map[*jsonv.Node][]Flaw{},
		gaps:  map[gapKey]bool{},
		Model: &model.Model{Program: program, Logic: m.Logic, Origins: map[*jsonv.Node]ir.Loc{}},
	}
	m.Modelled, m.OnCutoff = library.Declares, e.Missed
	e.Model.AnyTime, e.intakes.variables = model.NewIntake(), map[*model.FlagValue]func() *eval.Unknown{}
	e.intakes.skipped = map[*ir.Node]*model.Intake{}
	m.OnUnsure, m.OnSkip = func() { e.TakeAll() }, e.skip
	return e
}

// Funcs is a library that is no more than a table of functions.
type Funcs map[string]eval.Intrinsic

// Func implements eval.Library.
func (f Funcs) Func(name string) eval.Intrinsic { return f[name] }

// Before reports whether the program uses a version of a library that is older than version.
// One without a version, such as a local copy, counts as the newest.
func (e *Env) Before(library, version string) bool {
	used := e.Program.Versions[library]
	return semver.IsValid(used) && semver.Compare(used, "v0.0.0") > 0 && semver.Compare(used, version) < 0
}

// Here is the place of the current call.
func (e *Env) Here() model.Place { return model.Place{Trace: e.Trace} }

// Name returns the string v, as given to the current call. A field that was never set is the empty name.
func (e *Env) Name(v eval.Value) model.Name {
	name := model.Name{Place: e.Here(), Known: v == eval.Nil{}}
	if c, ok := eval.Text(v); ok {
		name.Text, name.Known, name.At, name.Literal = c.Text, true, c.At, c.Form == ir.Literal
		name.Computed = c.Computed
	} else if u, ok := v.(*eval.Unknown); ok && u.Prefix != nil {
		name.Prefix = u.Prefix.Text
	}
	return name
}

// Opening says that a collection is open from now on, because of how other code can reach it.
func (e *Env) Opening(how eval.How) model.Opening {
	if how == eval.Escaped {
		return e.OpenedBy("it is handed to code that is not followed")
	}
	return e.OpenedBy("")
}

// OpenedBy says that a collection is open from now on.
func (e *Env) OpenedBy(why string) model.Opening {
	if e.Parsed {
		why = "" // too late to change what users can type
	}
	return model.Opening{Moment: e.Now(), Place: e.Here(), Why: why, Late: e.Parsed}
}

// Claim records what an exposure means for a command or tool that may be an orphan.
func Claim(claim *model.Claim, how eval.Exposure) {
	if how.How == eval.Published {
		claim.Holders = append(claim.Holders, how.Holder)
	} else {
		claim.Claimed = true
	}
}

// Made is Claim for something that was made at a known moment.
func (e *Env) Made(claim *model.Claim, made logic.Moment, how eval.Exposure) {
	if !claim.Claimed {
		e.Missed(how.Cutoff)
	}
	Claim(claim, how)
	claim.Returned = claim.Returned || how.How == eval.Published && how.Holder.Kind == ir.FuncDecl && made.Thread == e.Now().Thread
}

// Harmless models a library function that changes nothing that the model holds, but may call the functions that it is given.
func Harmless(c *eval.Call) eval.Value {
	c.Callback(c.Args...)
	if !c.Parsed {
		c.Share(c.Args...)
	}
	return nil
}

// Returns models a function that gives v.
func Returns(v eval.Value) eval.Intrinsic { return func(*eval.Call) eval.Value { return v } }

// StructType returns the named struct type of a library.
func StructType(library, name string) *ir.Type {
	return &ir.Type{Kind: reflect.Struct, Name: library + "." + name}
}

// Inert is the part of eval.Tag that most tags have no use for.
type Inert struct{}

// Expose implements eval.Tag.
func (Inert) Expose(*eval.Struct, *eval.Ptr, eval.Exposure) {}

// Read implements eval.Tag.
func (Inert) Read(string) {}
