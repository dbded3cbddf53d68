package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/text/prose"
)

// A writer puts a string together as the code would, and remembers where each part is written.
type writer struct {
	*proseReader
	// follows is set if a constant or a variable of the package stands for the text that it is declared with.
	follows bool
	depth   int
	value   []byte
	spans   []span
}

// A span says that the value goes on from offset as the source does from at.
type span struct {
	offset int
	at     token.Pos
}

func (w *writer) add(text string, at token.Pos) {
	w.spans, w.value = append(w.spans, span{len(w.value), at}), append(w.value, text...)
}

// addFlat adds text that is written elsewhere, all of which counts as being at one place.
func (w *writer) addFlat(text string, at token.Pos) {
	for word := range strings.SplitAfterSeq(text, " ") {
		for part := range strings.Lines(word) {
			w.add(part, at)
		}
	}
}

func (w *writer) write(e ast.Expr) {
	if w.depth++; w.depth > limit.Depth.Value || len(w.value) > limit.Size.Value*limit.TextBytes {
		w.add(prose.Hole, e.Pos())
		return
	}
	defer func() { w.depth-- }()
	switch e := e.(type) {
	case *ast.ParenExpr:
		w.write(e.X)
		return
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			w.writeLiteral(e)
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD && isString(w.Info.TypeOf(e)) {
			w.write(e.X)
			w.write(e.Y)
			return
		}
	case *ast.Ident:
		// A variable of one word is likely to be set by a flag or the linker.
		if value := w.values[w.Info.Uses[e]]; w.follows && value != nil && w.writeSentence(value) {
			return
		}
	case *ast.CallExpr:
		if i := w.formatIndex(e); i >= 0 {
			w.writeFormat(e.Args[i], e.Args[i+1:])
			return
		}
		// A function from text to text is taken to indent it, translate it or colour it.
		if len(e.Args) == 1 && isString(w.Info.TypeOf(e)) && isString(w.Info.TypeOf(e.Args[0])) && w.writeSentence(e.Args[0]) {
			return
		}
	}
	switch value := w.Info.Types[e].Value; {
	case value != nil && value.Kind() == constant.String && (w.follows || !strings.Contains(constant.StringVal(value), " ")):
		w.addFlat(constant.StringVal(value), e.Pos())
	default:
		w.add(prose.Hole, e.Pos())
	}
}

// writeSentence writes e if it has several words, and reports whether it has.
func (w *writer) writeSentence(e ast.Expr) bool {
	length, spans := len(w.value), len(w.spans)
	if w.write(e); slices.Contains(w.value[length:], ' ') {
		return true
	}
	w.value, w.spans = w.value[:length], w.spans[:spans]
	return false
}

func (w *writer) writeLiteral(lit *ast.BasicLit) {
	w.shown[lit] = true
	rest := lit.Value[1 : len(lit.Value)-1]
	for at := lit.Pos() + 1; ; {
		plain, _, escaped := strings.Cut(rest, `\`)
		if lit.Value[0] == '`' || !escaped {
			w.add(rest, at)
			return
		}
		r, _, tail, err := strconv.UnquoteChar(rest[len(plain):], '"')
		if err != nil {
			return
		}
		w.add(string(utf8.AppendRune([]byte(plain), r)), at)
		at, rest = at+token.Pos(len(rest)-len(tail)), tail
	}
}

// formatIndex returns which argument of a call is a format as for Printf, or -1.
func (r *proseReader) formatIndex(call *ast.CallExpr) int {
	sig, ok := r.Info.TypeOf(call.Fun).(*types.Signature)
	if !ok || !sig.Variadic() || call.Ellipsis.IsValid() || sig.Params().Len() < 2 {
		return -1
	}
	i := sig.Params().Len() - 2
	if operands, ok := sig.Params().At(i + 1).Type().(*types.Slice); !ok || !types.IsInterface(operands.Elem()) || !isString(sig.Params().At(i).Type()) || i >= len(call.Args) {
		return -1
	}
	return i
}

var verb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+#0-9.]*(?:\[(\d+)\])?[a-zA-Z%]`) })

func (w *writer) writeFormat(format ast.Expr, operands []ast.Expr) {
	f := writer{proseReader: w.proseReader, follows: w.follows, depth: w.depth}
	f.write(format)
	done, next := 0, 0
	if slices.Contains(f.value, '%') {
		for _, at := range verb().FindAllSubmatchIndex(f.value, -1) {
			w.copyFrom(&f, done, at[0])
			if done = at[1]; at[2] >= 0 {
				next, _ = strconv.Atoi(string(f.value[at[2]:at[3]]))
				next--
			}
			here, letter := f.position(at[0]), f.value[done-1]
			if letter == '%' {
				w.add("%", here)
				continue
			}
			operand := writer{proseReader: w.proseReader, follows: w.follows, depth: w.depth}
			if next >= 0 && next < len(operands) && len(w.value) < limit.Size.Value {
				operand.write(operands[next])
			} else {
				operand.add(prose.Hole, here)
			}
			switch next++; {
			case letter == 'q':
				w.addFlat(`"`+string(operand.value)+`"`, here)
			case slices.Contains(operand.value, ' '):
				w.copyFrom(&operand, 0, len(operand.value))
			default:
				w.addFlat(string(operand.value), here)
			}
		}
	}
	w.copyFrom(&f, done, len(f.value))
}

// position returns where the byte at an offset is written.
func (w *writer) position(offset int) token.Pos {
	i, _ := slices.BinarySearchFunc(w.spans, offset+1, func(s span, offset int) int { return s.offset - offset })
	s := w.spans[i-1]
	before := string(w.value[s.offset:offset])
	last := strings.LastIndexByte(before, '\n')
	if last < 0 {
		return s.at + token.Pos(len(before))
	}
	// A raw string's value lacks the carriage returns of its file, so bytes cannot be counted across lines.
	file := w.Fset.File(s.at)
	return file.LineStart(file.PositionFor(s.at, false).Line+strings.Count(before, "\n")) + token.Pos(len(before)-last-1)
}

func (w *writer) copyFrom(other *writer, start, end int) {
	if start == end {
		return
	}
	shift := len(w.value) - start
	w.add(string(other.value[start:end]), other.position(start))
	for _, s := range other.spans {
		if start < s.offset && s.offset < end {
			w.spans = append(w.spans, span{s.offset + shift, s.at})
		}
	}
}
