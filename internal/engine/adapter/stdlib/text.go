package stdlib

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// pure holds the packages that keep and change nothing. Where all its arguments are known, a
// function that is listed is simply called.
var pure = map[string]adapter.Funcs{
	"strings": {
		"ToLower": keepsOther(text1(strings.ToLower)), "ToUpper": keepsOther(text1(strings.ToUpper)), "TrimSpace": keepsOther(text1(strings.TrimSpace)),
		"TrimPrefix": text2(strings.TrimPrefix), "TrimSuffix": text2(strings.TrimSuffix),
		"Trim": text2(strings.Trim), "TrimLeft": text2(strings.TrimLeft), "TrimRight": text2(strings.TrimRight),
		"HasPrefix": test(strings.HasPrefix), "HasSuffix": test(strings.HasSuffix), "EqualFold": comparesOther(test(strings.EqualFold)),
		"Contains": test(strings.Contains), "ContainsAny": test(strings.ContainsAny),
		"Index": position(strings.Index), "LastIndex": position(strings.LastIndex), "Count": position(strings.Count),
		"ReplaceAll": texts(3, func(c *eval.Call, s []*eval.Const) eval.Value { return replace(c, s, -1) }),
		"Replace": texts(3, func(c *eval.Call, s []*eval.Const) eval.Value {
			if n, ok := eval.Integer(c.Args[3]); ok {
				return replace(c, s, n)
			}
			return nil
		}),
		"Fields": texts(1, func(c *eval.Call, s []*eval.Const) eval.Value { return parts(c, s[0], strings.Fields(s[0].Text)) }),
		"Split":  splitsOther(split), "SplitSeq": splitsOther(split),
		"SplitN": texts(2, func(c *eval.Call, s []*eval.Const) eval.Value {
			if n, ok := eval.Integer(c.Args[2]); ok {
				return parts(c, s[0], strings.SplitN(s[0].Text, s[1].Text, n))
			}
			return nil
		}),
		"Cut": texts(2, func(_ *eval.Call, s []*eval.Const) eval.Value {
			before, after, found := strings.Cut(s[0].Text, s[1].Text)
			return eval.Tuple{s[0].Derive(before), s[0].Derive(after), eval.Truth(found)}
		}),
		"CutPrefix": cut(strings.CutPrefix), "CutSuffix": cut(strings.CutSuffix),
		"Join": join, "NewReader": readerOf,
		"Builder.WriteString": write(first), "Builder.WriteByte": write(character), "Builder.WriteRune": write(character),
		"Builder.Write": write(nothingKnown), "Builder.Reset": write(nothingKnown), "Builder.String": written,
		"NewReplacer": func(c *eval.Call) eval.Value { return c.NewPtr(c.Args[0]) },
		"Replacer.Replace": func(c *eval.Call) eval.Value {
			pairs, known := constants(c, c.Load(c.Args[0]))
			if s, ok := eval.Text(c.Args[1]); ok && known && len(pairs)%2 == 0 {
				if (len(s.Text)+1)*longest(pairs) > eval.MaxText() {
					return c.CutOff(limit.Size)
				}
				return s.Derive(strings.NewReplacer(textsOf(pairs)...).Replace(s.Text))
			}
			return nil
		},
	},
	"strconv": {
		"Quote": text1(strconv.Quote),
		"Itoa": eval.Split(func(c *eval.Call) eval.Value {
			if n, ok := c.Args[0].(*eval.Const); ok {
				return n.Derive(n.Text)
			}
			return nil
		}, 0),
	},
	"path":          {"Base": text1(path.Base), "Ext": text1(path.Ext), "Join": joinPath},
	"path/filepath": {"Base": (*eval.Call).Pure, "Ext": text1(path.Ext), "Join": joinPath},
	"fmt": {
		"Sprintf": eval.Split(sprintf, 0), "Fprintf": write(sprintf),
		"Errorf": fail, // what an error's text shows is put to no use
	},
	"errors": {"New": fail},
	"bytes":  {"TrimSpace": first, "Clone": first, "NewReader": readerOf, "NewBuffer": readerOf},
	"log":    nil, "log/slog": nil, "regexp": nil, "unicode": nil, "math": nil,
}

func fail(c *eval.Call) eval.Value { return c.Failure() }

// texts models a function whose first n arguments are strings.
func texts(n int, f func(*eval.Call, []*eval.Const) eval.Value) eval.Intrinsic {
	return eval.Split(func(c *eval.Call) eval.Value {
		known := make([]*eval.Const, n)
		for i, arg := range c.Args[:n] {
			if known[i], _ = eval.Text(arg); known[i] == nil {
				return c.Pure()
			}
			c.Spend(len(known[i].Text) / limit.TextBytes)
		}
		return f(c, known)
	}, []int{0, 1, 2}[:n]...)
}

func text1(f func(string) string) eval.Intrinsic {
	return texts(1, func(_ *eval.Call, s []*eval.Const) eval.Value { return s[0].Derive(f(s[0].Text)) })
}

func text2(f func(a, b string) string) eval.Intrinsic {
	return texts(2, func(_ *eval.Call, s []*eval.Const) eval.Value { return s[0].Derive(f(s[0].Text, s[1].Text)) })
}

func test(f func(a, b string) bool) eval.Intrinsic {
	return texts(2, func(c *eval.Call, s []*eval.Const) eval.Value {
		if s[0].Soft || s[1].Soft {
			return eval.Bool(c.Logic.Atom(logic.Lost))
		}
		return eval.Truth(f(s[0].Text, s[1].Text))
	})
}

func position(f func(a, b string) int) eval.Intrinsic {
	return texts(2, func(_ *eval.Call, s []*eval.Const) eval.Value { return eval.Int(f(s[0].Text, s[1].Text)) })
}

func cut(f func(a, b string) (string, bool)) eval.Intrinsic {
	return texts(2, func(_ *eval.Call, s []*eval.Const) eval.Value {
		rest, found := f(s[0].Text, s[1].Text)
		return eval.Tuple{s[0].Derive(rest), eval.Truth(found)}
	})
}

var split = texts(2, func(c *eval.Call, s []*eval.Const) eval.Value {
	return parts(c, s[0], strings.Split(s[0].Text, s[1].Text))
})

func replace(c *eval.Call, s []*eval.Const, n int) eval.Value {
	if strings.Count(s[0].Text, s[1].Text)*len(s[2].Text)+len(s[0].Text) > eval.MaxText() {
		return c.CutOff(limit.Size)
	}
	return s[0].Derive(strings.Replace(s[0].Text, s[1].Text, s[2].Text, n))
}

func parts(c *eval.Call, whole *eval.Const, list []string) eval.Value {
	if len(list) > limit.Size.Value {
		return c.CutOff(limit.Size)
	}
	values := make([]eval.Value, len(list))
	for i, part := range list {
		values[i] = whole.Derive(part)
	}
	return c.NewSlice(values...)
}

// constants returns the items of a slice, if all are known.
func constants(c *eval.Call, slice eval.Value) ([]*eval.Const, bool) {
	values, exact := c.Exact(slice)
	list := make([]*eval.Const, len(values))
	for i, v := range values {
		if list[i], _ = v.(*eval.Const); list[i] == nil {
			return nil, false
		}
	}
	return list, exact
}

func longest(list []*eval.Const) (n int) {
	for _, s := range list {
		n = max(n, len(s.Text))
	}
	return n
}

func textsOf(list []*eval.Const) []string {
	out := make([]string, len(list))
	for i, s := range list {
		out[i] = s.Text
	}
	return out
}

func join(c *eval.Call) eval.Value {
	list, known := constants(c, c.Args[0])
	if sep, ok := eval.Text(c.Args[1]); ok && known {
		size := 0
		for _, s := range list {
			size += len(s.Text) + len(sep.Text)
		}
		if size > eval.MaxText() {
			return c.CutOff(limit.Size)
		}
		return c.Blame(append(list, sep)...).Derive(strings.Join(textsOf(list), sep.Text))
	}
	if values, exact := c.Exact(c.Args[0]); exact && len(values) > 1 {
		head, headKnown := eval.Text(values[0])
		if sep, ok := eval.Text(c.Args[1]); ok && headKnown {
			return &eval.Unknown{NonZero: head.Text+sep.Text != "", Prefix: head.Derive(head.Text + sep.Text)}
		}
	}
	return nil
}

func sprintf(c *eval.Call) eval.Value {
	format, ok := eval.Text(c.Args[0])
	if !ok {
		return read(c)
	}
	values, known := c.Exact(c.Args[1])
	if !known {
		values = nil
	}
	known = known && !strings.Contains(format.Text, "%T") && !strings.Contains(format.Text, "%#")
	from, operands := []*eval.Const{format}, make([]any, len(values))
	for i, v := range values {
		if operands[i] = operand(c, v); operands[i] == nil {
			known = false
		} else if text, ok := eval.Text(v); ok {
			from = append(from, text)
		}
	}
	if formatted(format.Text, from) > eval.MaxText() {
		return c.CutOff(limit.Size)
	}
	if known {
		out := c.Blame(from...).Derive(fmt.Sprintf(format.Text, operands...))
		out.Soft = slices.ContainsFunc(from, func(s *eval.Const) bool { return s.Soft })
		return out
	}
	if !strings.Contains(format.Text, "%T") { // a complaint about a value's type is no use of it
		read(c)
	}
	prefix := leading(format.Text, operands)
	return &eval.Unknown{NonZero: prefix != "", Prefix: c.Blame(from...).Derive(prefix)}
}

// verbs matches what comes before the letter of each verb in a format: flags, a width, a precision and an operand's index.
var verbs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]+`) })

// formatted estimates the length of what a format prints, without printing it. parts holds the format and its strings.
func formatted(format string, parts []*eval.Const) (size int) {
	for _, part := range parts {
		size += len(part.Text)
	}
	if !strings.ContainsAny(format, "[*123456789") {
		return size
	}
	for _, verb := range verbs().FindAllString(format, -1) {
		if strings.Contains(verb, "[") { // an index may repeat an operand
			size += longest(parts[1:])
		}
		if strings.Contains(verb, "*") {
			size += eval.MaxText() / limit.TextBytes
		}
		for digits := range strings.FieldsFuncSeq(verb, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.Atoi(digits)
			size += min(width, eval.MaxText())
		}
	}
	return size
}

// leading returns what a format prints before its first unknown operand or elaborate verb.
func leading(format string, operands []any) string {
	var out strings.Builder
	for {
		text, rest, more := strings.Cut(format, "%")
		out.WriteString(text)
		if !more || len(operands) == 0 || operands[0] == nil || rest == "" || !strings.ContainsAny(rest[:1], "sdv") {
			return out.String()
		}
		fmt.Fprintf(&out, "%"+rest[:1], operands[0])
		format, operands = rest[1:], operands[1:]
	}
}

// operand returns v as fmt would get it, or nil when it is not known or may format itself.
func operand(c *eval.Call, v eval.Value) any {
	box, ok := v.(*eval.Box)
	if !ok || box.Type.Name != "" && !plain(c, box.Type) {
		return nil
	}
	switch value := box.Value.(type) {
	case eval.Bool:
		if holds, decided := c.Decide(logic.Guard(value)); decided {
			return holds
		}
	case *eval.Const:
		if box.Type.Kind == reflect.String {
			return value.Text
		}
		if n, ok := eval.Integer(value); ok && box.Type.Kind < reflect.Float32 {
			return n
		}
		if x, err := strconv.ParseFloat(value.Text, 64); err == nil && box.Type.Kind == reflect.Float64 {
			return x
		}
	}
	return nil
}

// plain reports whether the named type t is known to leave its formatting to fmt.
func plain(c *eval.Call, t *ir.Type) bool {
	methods := c.Program.Decl(ir.MethodsOf(t.Name))
	return methods != nil && !slices.ContainsFunc(methods.Code().Kids, func(m *ir.Node) bool {
		return m.S == "String" || m.S == "Error" || m.S == "Format"
	})
}
