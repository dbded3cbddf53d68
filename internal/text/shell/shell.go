// Package shell finds the command lines in scripts, and in text that shows them to a reader.
package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Hole stands in a text for a part that is not known, such as a variable or a placeholder.
const Hole = "\x01"

// A Word is one word of a command line, without its quotes.
type Word struct {
	Text   string
	Offset int
	// Spreads is set when it may become any number of words.
	Spreads bool
	// Notation is set when it is no word to type, but a part of a synopsis such as [--all] or "...".
	Notation bool
	Quoted   bool
}

// Known reports whether the word is typed as it stands.
func (w Word) Known() bool { return !w.Notation && !w.Spreads && !strings.Contains(w.Text, Hole) }

// A Call is one simple command, without its environment and such wrappers as sudo.
type Call struct {
	Words []Word
	// Partial is set when more words may follow.
	Partial bool
	// Tested is set when the script goes on to ask whether it failed.
	Tested bool
	// Moved is set when it may run in another folder than the text began in.
	Moved bool
}

// Script returns the calls of a script, except those of its own functions. It has none if it cannot be parsed.
func Script(text string) []Call {
	file, err := parse(text)
	if err != nil {
		return nil
	}
	return callsOf(file, 0)
}

func parse(text string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(text), "")
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// callsOf returns the calls of a file that begins at the offset base of its text.
func callsOf(file *syntax.File, base int) (calls []Call) {
	var functions []string
	captured, capturedUntil := 0, uint(0)
	tested, glued, moved := map[*syntax.CallExpr]bool{}, map[syntax.Command]bool{}, false
	test := func(statements ...*syntax.Stmt) {
		for _, s := range statements {
			syntax.Walk(s, func(n syntax.Node) bool {
				if call, ok := n.(*syntax.CallExpr); ok {
					tested[call] = true
				}
				return true
			})
		}
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FuncDecl:
			if n.Name != nil {
				functions = append(functions, n.Name.Value)
			}
		case *syntax.IfClause:
			test(n.Cond...)
		case *syntax.Stmt:
			if n.Negated {
				test(n)
			}
			if slices.ContainsFunc(n.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut && r.N != nil && r.N.Value == "2" }) {
				captured, capturedUntil = len(calls), n.End().Line()+1
			}
		case *syntax.BinaryCmd:
			if n.Op == syntax.OrStmt && !exits(n.Y) || n.Op == syntax.AndStmt && exits(n.Y) {
				test(n.X)
			}
			// In "get|set NAME" the bar parts alternatives.
			glued[n.X.Cmd] = n.Op == syntax.Pipe && n.X.End() == n.OpPos
		case *syntax.CallExpr:
			call := Call{Tested: tested[n], Partial: glued[n], Moved: moved}
			for _, arg := range n.Args {
				call.Words = append(call.Words, wordOf(arg, base))
			}
			if call.unwrap(); len(call.Words) > 0 {
				// A script that searches a command's errors, on the same line or the next, expects some.
				if call.Words[0].Text == "grep" && n.Pos().Line() <= capturedUntil && captured < len(calls) {
					calls[captured].Tested = true
				}
				moved = moved || call.Words[0].Text == "cd" || call.Words[0].Text == "pushd"
				calls = append(calls, call)
			}
		}
		return true
	})
	return slices.DeleteFunc(calls, func(c Call) bool { return slices.Contains(functions, c.Words[0].Text) })
}

func exits(s *syntax.Stmt) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit"
}

// wrappers run the rest of their words as a command. Each has the letters of its options that take a value.
var wrappers = map[string]string{"sudo": "ugCDhpRT", "doas": "uC", "env": "uCS", "exec": "a", "nohup": "", "nice": "n", "watch": "n", "xargs": "InPLdsEa", "timeout": "ks"}

func (c *Call) unwrap() {
	for len(c.Words) > 0 {
		name := path.Base(c.Words[0].Text)
		valued, wraps := wrappers[name]
		if !wraps {
			return
		}
		c.Partial = c.Partial || name == "xargs"
		for c.Words = c.Words[1:]; len(c.Words) > 0; c.Words = c.Words[1:] {
			text := c.Words[0].Text
			if len(text) == 2 && text[0] == '-' && strings.Contains(valued, text[1:]) && len(c.Words) > 1 {
				if c.Words = c.Words[1:]; text == "-I" {
					c.replace(c.Words[0].Text)
				}
			} else if !strings.HasPrefix(text, "-") && !strings.Contains(text, "=") {
				break
			}
		}
		if name == "timeout" && len(c.Words) > 0 { // its duration comes first
			c.Words = c.Words[1:]
		}
	}
}

// replace makes a hole of the text for which xargs puts in its input.
func (c *Call) replace(text string) {
	for i := range c.Words {
		c.Words[i].Text = strings.ReplaceAll(c.Words[i].Text, text, Hole)
	}
}

func wordOf(word *syntax.Word, base int) Word {
	w := Word{Offset: base + int(word.Pos().Offset())}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			w.Spreads = w.Spreads || strings.ContainsAny(part.Value, "*{")
			w.Text += unescape.Replace(part.Value)
		case *syntax.SglQuoted:
			w.Text, w.Quoted = w.Text+part.Value, true
		case *syntax.DblQuoted:
			w.Quoted = true
			for _, inner := range part.Parts {
				if lit, ok := inner.(*syntax.Lit); ok {
					w.Text += lit.Value
					continue
				}
				param, ok := inner.(*syntax.ParamExp)
				w.Text, w.Spreads = w.Text+Hole, w.Spreads || ok && (param.Index != nil || param.Param != nil && param.Param.Value == "@")
			}
		default:
			w.Text, w.Spreads = w.Text+Hole, true
		}
	}
	if strings.Contains(w.Text, many) {
		w.Text, w.Spreads = strings.ReplaceAll(w.Text, many, Hole), true
	}
	if !w.Quoted && (strings.Contains(w.Text, notation) || strings.TrimSpace(w.Text) == "") {
		w.Text, w.Notation = strings.Trim(w.Text, notation), true
	}
	w.Text = strings.ReplaceAll(w.Text, notation, Hole)
	return w
}

var unescape = strings.NewReplacer("\\\n", "", `\\`, `\`, `\`, "")
