package ir

import "iter"

// A cache can keep what it has while code only moves from line to line. This file tells the lines from all the rest.

// Lines returns the line of each position in the declaration, in order, and the encoding of its code without them.
func (d *Decl) Lines() (lines []int32, rest string) {
	w := newWriter(0)
	defer w.release()
	w.lines = &lines
	w.pos(d.Pos)
	w.node(d.Code())
	return lines, string(w.buf)
}

// Lines yields the file and the line of each position that the unit has outside its declarations.
func (u *Unit) Lines() iter.Seq2[string, *int32] {
	return func(yield func(string, *int32) bool) {
		more := true
		line := func(file string, line *int32) { more = more && (*line == 0 || yield(file, line)) }
		loc := func(at *Loc) {
			if at.Decl != nil {
				line(at.Decl.File, &at.Line)
				line(at.Decl.File, &at.Decl.Pos.Line)
			}
		}
		directives := func(all []Directive) {
			for i := range all {
				loc(&all[i].At)
				line(all[i].At.Decl.File, &all[i].Target)
			}
		}
		loc(&u.Clause)
		directives(u.Directives)
		for i := range u.Imports {
			loc(&u.Imports[i].At)
		}
		for i := range u.Signs {
			loc(&u.Signs[i].At)
		}
		for i := range u.Files {
			line(u.Files[i].Name, &u.Files[i].Line)
		}
		if u.Prose == nil {
			return
		}
		directives(u.Prose.Directives)
		for i := range u.Prose.Texts {
			t := &u.Prose.Texts[i]
			line(t.Use.File, &t.Use.Line)
			line(t.Owner.File, &t.Owner.Line)
			for j := range t.Spans {
				line(t.Spans[j].At.File, &t.Spans[j].At.Line)
			}
		}
	}
}
