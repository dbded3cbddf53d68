package analyzers

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

// positions turns the positions of findings into those of a pass's file set.
type positions struct {
	pass  *analysis.Pass
	files map[string]*token.File
}

func newPositions(pass *analysis.Pass) *positions {
	p := &positions{pass, map[string]*token.File{}}
	for _, file := range pass.Files {
		tokens := pass.Fset.File(file.FileStart)
		p.files[tokens.Name()] = tokens
	}
	return p
}

// diagnostic returns a finding as the pass can report it, which is only in its own package. If the
// line to change is in another, the message leads with that line, named from root.
func (p *positions) diagnostic(root string, f finding.Finding) analysis.Diagnostic {
	message := f.Code + " " + f.Message
	if f.Anchor.File != "" {
		file := f.File
		if rel, err := filepath.Rel(root, file); err == nil {
			file = filepath.ToSlash(rel)
		}
		message = fmt.Sprintf("%s:%d:%d: %s", file, f.Line, f.Column, message)
		related := slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return r.Position == f.Anchor })
		f.Related = slices.Insert(related, 0, finding.Related{Message: "the line to change", Position: f.Position})
		f.Position, f.Fix = f.Anchor, nil
	}
	d := analysis.Diagnostic{Pos: p.pos(f.Position), Category: f.Code, Message: message, URL: rule.Info{Code: f.Code, Name: f.Rule}.URL()}
	d.End = p.end(d.Pos)
	for _, related := range f.Related {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: p.pos(related.Position), Message: related.Message})
	}
	if f.Fix != nil && p.pass.ReadFile != nil {
		d.SuggestedFixes = p.fixes(f.Fix)
	}
	return d
}

func (p *positions) pos(at finding.Position) token.Pos {
	if file := p.files[at.File]; file != nil && at.Line <= file.LineCount() {
		return min(file.LineStart(at.Line)+token.Pos(at.Column-1), token.Pos(file.Base()+file.Size()))
	}
	// The file belongs to another package, which not every host has parsed, or cgo has rewritten it.
	// A made-up file with just enough lines and columns gives the same position in all of them.
	lines := make([]int, at.Line)
	for i := range lines {
		lines[i] = i
	}
	file := p.pass.Fset.AddFile(at.File, -1, at.Line+at.Column)
	file.SetLines(lines)
	return file.LineStart(at.Line) + token.Pos(at.Column-1)
}

// fixes returns the fix, or nothing if a text that it replaces is not where it says. Hosts edit
// by offset without looking, and cgo and //line directives move positions.
func (p *positions) fixes(fix *finding.Fix) []analysis.SuggestedFix {
	suggested := analysis.SuggestedFix{Message: fix.Message}
	for _, edit := range fix.Edits {
		file, start := p.files[edit.File], p.pos(edit.Position)
		if file != p.pass.Fset.File(start) {
			return nil
		}
		text, err := p.pass.ReadFile(edit.File)
		if err != nil || len(text) != file.Size() || !bytes.HasPrefix(text[file.Offset(start):], []byte(edit.Old)) {
			return nil
		}
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: start, End: start + token.Pos(len(edit.Old)), NewText: []byte(edit.New)})
	}
	return []analysis.SuggestedFix{suggested}
}

// end returns the end of the literal or name that starts at pos, or NoPos.
func (p *positions) end(pos token.Pos) (end token.Pos) {
	for _, file := range p.pass.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil || pos < n.Pos() || n.End() <= pos {
				return false
			}
			switch n.(type) {
			case *ast.BasicLit, *ast.Ident, *ast.SelectorExpr:
				if n.Pos() == pos && !end.IsValid() {
					end = n.End()
				}
			}
			return true
		})
	}
	return end
}
