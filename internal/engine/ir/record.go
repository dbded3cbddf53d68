package ir

import (
	"crypto/sha256"
	"slices"
	"sync"
)

// A cache may keep what was worked out from a Scope for as long as the declarations that were
// asked for stay the same. This file says which those were, and what "the same" is.

// Asked is a symbol, and its declaration or nil.
type Asked struct {
	Sym  string
	Decl *Decl
}

// Record makes the scope note each symbol that it is asked for from now on. A scope records once.
func (x *Scope) Record() { x.asked, x.answers = []Asked{}, map[string]*Decl{} }

// Recorded stops the recording, and returns its symbols in the order of their first use.
func (x *Scope) Recorded() (asked []Asked) {
	asked, x.asked, x.answers = x.asked, nil, nil
	return asked
}

// Answer is as much of another package's declaration as lowering may look at.
type Answer struct {
	Sym            string
	Found, HasFile bool
	Kind           DeclKind
	Flags          Flags
}

func answerOf(sym string, d *Decl) Answer {
	if d == nil {
		return Answer{Sym: sym}
	}
	return Answer{sym, true, d.File != "", d.Kind, d.Flags}
}

// Answers stops the recording, and returns what the scope said.
func (x *Scope) Answers() (answers []Answer) {
	for _, asked := range x.Recorded() {
		answers = append(answers, answerOf(asked.Sym, asked.Decl))
	}
	return answers
}

// Agrees reports whether the scope gives the same answers.
func (x *Scope) Agrees(answers []Answer) bool {
	return !slices.ContainsFunc(answers, func(a Answer) bool { return answerOf(a.Sym, x.Decl(a.Sym)) != a })
}

// Stamp tells a declaration from another version of it.
type Stamp struct {
	// Sum covers all but the package's folder and the line that the declaration starts on.
	Sum [16]byte
	// First and Last are the range of the lines that it has positions on.
	First, Last int32
}

type lazyStamp struct {
	sync.Once
	Stamp
}

// Stamp returns the declaration's stamp.
func (d *Decl) Stamp() Stamp {
	d.stamp.Do(func() {
		w := newWriter(d.Pos.Line)
		defer w.release()
		w.rootless = true
		w.decl(d)
		sum := sha256.Sum256(w.buf)
		d.stamp.Sum = [16]byte(sum[:])
		d.stamp.First, d.stamp.Last = spanOf(d.blob, d.Pos.Line)
	})
	return d.stamp.Stamp
}
