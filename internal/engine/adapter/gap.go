package adapter

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/model"
)

type gapKey struct {
	at  ir.Loc
	why string
}

// AddGap records code that is not analysed. It is the one way into Model.Gaps.
func (e *Env) AddGap(gap model.Gap) {
	key := gapKey{gap.At, gap.Why}
	if !gap.At.Valid() {
		key.at = gap.Site()
	}
	if !e.gaps[key] {
		e.gaps[key] = true
		e.Model.Gaps = append(e.Model.Gaps, gap)
	}
}

// UnknownTool records that the current call registers a tool whose declaration is not known.
func (e *Env) UnknownTool() {
	e.AddGap(model.Gap{Place: e.Here(), Why: "a tool is registered whose declaration is not known", Tools: true})
}

// Missed records that a cutoff, which may be nil, has hidden something that a rule needs.
func (e *Env) Missed(cutoff *limit.Cutoff) {
	if cutoff != nil {
		e.AddGap(model.GapOf(cutoff))
	}
}

// Words returns words of the command line that no modelled library has given a meaning.
// If the program then chooses what to do by them, it has commands that the model lacks.
// With whole set they are all of os.Args, and so any code that is handed them is taken to parse them.
func (e *Env) Words(whole bool) *eval.Unknown {
	words := eval.Free()
	words.Watcher = dispatch{e, whole}
	return words
}

// dispatch watches words of the command line.
type dispatch struct {
	env   *Env
	whole bool
}

// Compared implements eval.Watcher.
func (d dispatch) Compared(other eval.Value, at ir.Loc) {
	chooses := false
	switch other := other.(type) {
	case *eval.Const:
		chooses = !other.Number && other.Text != "" && other.Text != "-"
	case *eval.Map:
		chooses = d.whole || !other.Empty()
	case *eval.Unknown:
		chooses = d.whole
	}
	if _, constant := other.(*eval.Const); chooses {
		if d.whole {
			d.env.peek()
		}
		d.env.consulted = d.env.consulted || !constant && !d.env.Parsed
		d.found(model.Place{At: at}, "the program chooses what to do from its arguments by itself, without a library that opvet models")
	}
}

// Passed implements eval.Watcher.
func (d dispatch) Passed(sym string) {
	if path, _ := ir.SplitSymbol(sym); d.whole && path != "" {
		d.env.peek()
		d.env.consulted = d.env.consulted || !d.env.Parsed
		d.found(d.env.Here(), "the program's arguments go to "+path+", which opvet does not model")
	}
}

func (d dispatch) found(place model.Place, why string) {
	if e := d.env; e.InProgram && e.dispatcher == nil {
		e.dispatcher = &model.Gap{Place: place, Why: why, Commands: true}
	}
}

// FindUnmodelled records, once a program is evaluated, the signs of commands or tools that come from code
// without a model. A sign counts only if no modelled library explains it.
func (e *Env) FindUnmodelled() {
	hasTree := slices.ContainsFunc(e.Model.Commands, func(c *model.Command) bool { return c.Executed && c.Reached })
	hasFlags := slices.ContainsFunc(e.Model.FlagSets, func(s *model.FlagSet) bool { return s.Parsed })
	hasTools := slices.ContainsFunc(e.Model.Tools, func(t *model.Tool) bool { return t.Reached && t.Claimed })
	commandsExplained := hasTree || hasFlags || e.dispatcher != nil
	if e.dispatcher != nil && !hasTree {
		e.AddGap(*e.dispatcher)
	}
	for _, c := range e.Model.Commands {
		c.Fallback = c.Fallback || e.consulted && c.Executed && len(c.Children) > 0
	}
	for _, sign := range e.Program.Signs {
		gap := model.Gap{Place: model.Place{At: sign.At}}
		switch {
		case sign.Kind == ir.ParsesArguments && !commandsExplained:
			gap.Why, gap.Commands, commandsExplained = "the command line is read by "+sign.Path+", which opvet does not model", true, true
		case sign.Kind == ir.ServesTools && !hasTools:
			gap.Why, gap.Tools, hasTools = "the MCP server in "+sign.Path+" is not built on a library that opvet models", true, true
		default:
			continue
		}
		e.AddGap(gap)
	}
}
