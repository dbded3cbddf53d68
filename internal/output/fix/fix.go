// Package fix turns the suggested fixes of findings into changed files, or a diff of them.
package fix

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/finding"
)

// Change is the old and the new content of a file.
type Change struct {
	File          string
	Before, After string
}

// Plan works out the changes that the findings' fixes make. It writes nothing.
//
// A fix is taken whole or not at all. It is left out if the text that it replaces is not there,
// if it overlaps one that was taken before it, or if it edits generated code.
func Plan(findings []finding.Finding) (changes []Change, err error) {
	files := map[string]*file{}
	for _, f := range slices.SortedFunc(slices.Values(findings), finding.Compare) {
		if f.Fix == nil || len(f.Fix.Edits) == 0 {
			continue
		}
		spans, ok := map[*file][]span{}, true
		for _, edit := range f.Fix.Edits {
			if files[edit.File] == nil {
				if files[edit.File], err = open(edit.File, files); err != nil {
					return nil, err
				}
			}
			target := files[edit.File]
			s, found := target.locate(edit)
			ok = ok && found && !slices.ContainsFunc(slices.Concat(target.spans, spans[target]), s.conflicts)
			spans[target] = append(spans[target], s)
		}
		if ok {
			for target, more := range spans {
				target.spans = append(target.spans, more...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if f := files[name]; f.name == name && len(f.spans) > 0 {
			after, err := f.edited()
			if err != nil {
				return nil, fmt.Errorf("the fixes would break %s, so nothing was changed: %w", name, err)
			}
			if after != f.original {
				changes = append(changes, Change{File: name, Before: f.original, After: after})
			}
		}
	}
	return changes, nil
}

// Inverse returns the change that undoes c.
func (c Change) Inverse() Change { return Change{File: c.File, Before: c.After, After: c.Before} }

const bom = "\ufeff"

// A file is edited with LF line ends, which moves no line or column, and gets its own form back afterwards.
type file struct {
	name      string // the first of its names that a fix used
	info      os.FileInfo
	original  string
	text      string
	starts    []int // the offset in text of each line
	isGo      bool
	generated bool
	spans     []span
}

// A span replaces text[start:end].
type span struct {
	start, end int
	text       string
}

// conflicts reports whether two spans cannot both be applied. Equal ones are one edit that two findings ask for.
func (s span) conflicts(t span) bool {
	return s != t && (s.start < t.end && t.start < s.end || s.start == t.start)
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// open reads a file, unless it is among the known ones under another name, through a symbolic or a hard link.
func open(name string, known map[string]*file) (*file, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	for _, f := range known {
		if os.SameFile(f.info, info) {
			return f, nil
		}
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := &file{name: name, info: info, original: string(data), text: toLF(string(data)), starts: []int{0}, isGo: filepath.Ext(name) == ".go"}
	for line := range strings.Lines(f.text) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	if head, err := parser.ParseFile(token.NewFileSet(), name, data, parser.PackageClauseOnly|parser.ParseComments); err == nil {
		f.generated = ast.IsGenerated(head)
	}
	return f, nil
}

func (f *file) locate(edit finding.Edit) (span, bool) {
	if f.generated || edit.Line < 1 || edit.Line >= len(f.starts) || edit.Column < 1 {
		return span{}, false
	}
	start, old := f.starts[edit.Line-1]+edit.Column-1, toLF(edit.Old)
	found := start <= f.starts[edit.Line] && strings.HasPrefix(f.text[start:], old)
	return span{start, start + len(old), toLF(edit.New)}, found
}

func (f *file) edited() (string, error) {
	slices.SortFunc(f.spans, func(s, t span) int { return cmp.Compare(s.start, t.start) })
	var b strings.Builder
	end := 0
	for _, s := range slices.Compact(f.spans) {
		b.WriteString(f.text[end:s.start])
		b.WriteString(s.text)
		end = s.end
	}
	text := strings.TrimPrefix(b.String()+f.text[end:], bom)
	if f.isGo {
		formatted, err := format.Source([]byte(text))
		if err != nil {
			return "", err
		}
		text = string(formatted)
	}
	if 2*strings.Count(f.original, "\r\n") > strings.Count(f.original, "\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(f.original, bom) {
		text = bom + text
	}
	return text, nil
}
