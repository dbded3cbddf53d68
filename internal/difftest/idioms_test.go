package difftest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// program is the source of one program as it is being written.
type program struct {
	*rand.Rand
	id       uint64
	library  string
	versions map[string]string
	build    string
	// declared counts the commands or tools that it means to have.
	declared int

	files    [2]strings.Builder // the main package, and decl
	current  int                // the one that code goes to
	names    int
	depth    int
	branched bool
}

// code writes a statement or an expression. It is called where that goes, since it may declare helpers there.
type code func() string

func text(format string, args ...any) code {
	return func() string { return fmt.Sprintf(format, args...) }
}

func pick[T any](p *program, among ...T) T { return among[p.IntN(len(among))] }

func (p *program) folder() string { return fmt.Sprint("p", p.id) }

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

// ident returns a new exported identifier, which no other program of the batch has.
func (p *program) ident() string {
	p.names++
	return fmt.Sprintf("P%dN%d", p.id, p.names)
}

func (p *program) declare(format string, args ...any) {
	fmt.Fprintf(&p.files[p.current], format+"\n\n", args...)
}

// elsewhere makes the declarations of f, perhaps in the other package, and returns how to refer to its name.
func (p *program) elsewhere(f func(name string)) string {
	name := p.ident()
	if p.current == 1 || p.oneIn(2) {
		f(name)
		return name
	}
	p.current = 1
	f(name)
	p.current = 0
	return "decl." + name
}

// str returns an expression for a string.
func (p *program) str(s string) string {
	if s == "" {
		return `""`
	}
	cut := p.IntN(len(s))
	switch p.IntN(14) {
	case 0:
		return p.elsewhere(func(name string) { p.declare("const %s = %q", name, s) })
	case 1:
		return fmt.Sprintf(`fmt.Sprintf("%%s%%v", %q, %q)`, s[:cut], s[cut:])
	case 2:
		return fmt.Sprintf("%s(%q)", p.elsewhere(func(name string) { p.declare("func %s(s string) string { return %q + s }", name, s[:cut]) }), s[cut:])
	case 3:
		return fmt.Sprintf(`strings.TrimPrefix(%q, "my.")`, "my."+s)
	case 4:
		return fmt.Sprintf(`strings.Join([]string{%q, %q}, "")`, s[:cut], s[cut:])
	}
	return strconv.Quote(s)
}

// value returns an expression of type t that gives v.
func (p *program) value(t string, v code) string {
	switch p.IntN(7) {
	case 0, 1:
		return p.elsewhere(func(name string) { p.declare("func %s() %s {\nreturn %s\n}", name, t, v()) }) + "()"
	case 2:
		return fmt.Sprintf("%s(%s)", p.elsewhere(func(name string) { p.declare("func %s[T any](v T) T { return v }", name) })+"["+t+"]", v())
	}
	return v()
}

// list returns an expression for a slice of items, whose type is t.
func (p *program) list(t string, items []code) string {
	cut := p.IntN(len(items) + 1)
	part := func(items []code) string { return p.value("[]"+t, func() string { return p.list(t, items) }) }
	switch idiom := p.IntN(6); {
	case len(items) == 0:
	case idiom == 0:
		return fmt.Sprintf("append(%s, %s...)", part(items[:cut]), part(items[cut:]))
	case idiom == 1:
		return fmt.Sprintf("slices.Concat(%s, %s)", part(items[:cut]), part(items[cut:]))
	case idiom == 2:
		var steps []code
		for _, item := range items {
			steps = append(steps, func() string { return "*x = append(*x, " + item() + ")" })
		}
		return fmt.Sprintf("func() (list []%s) {\nx := &list\n%s\nreturn list\n}()", t, p.apply("*[]"+t, steps))
	}
	var literal strings.Builder
	for _, item := range items {
		literal.WriteString(item() + ",\n")
	}
	return "[]" + t + "{\n" + literal.String() + "}"
}

// apply returns statements that run steps, in order, on the variable x of type t.
func (p *program) apply(t string, steps []code) string {
	var statements []string
	for len(steps) > 0 {
		n := 1 + p.IntN(len(steps))
		p.depth++
		statements = append(statements, p.wrap(t, steps[:n]))
		p.depth--
		steps = steps[n:]
	}
	return strings.Join(append(statements, "_ = x"), "\n")
}

func (p *program) wrap(t string, steps []code) string {
	body := func() string { return p.apply(t, steps) }
	each := func(format string) string {
		var all strings.Builder
		for _, step := range steps {
			fmt.Fprintf(&all, format+"\n", step())
		}
		return all.String()
	}
	function := "func(x " + t + ") {\n%s\n}"
	idiom := p.IntN(16 + 4*p.depth)
	switch idiom {
	case 0, 1:
		return p.elsewhere(func(name string) { p.declare("func %s(x %s) {\n%s\n}", name, t, body()) }) + "(x)"
	case 2:
		return fmt.Sprintf("for _, row := range []struct{ on bool; add func(%s) }{\n{false, nil},\n%s} {\nif !row.on {\ncontinue\n}\nrow.add(x)\n}", t, each("{true, "+function+"},"))
	case 3:
		registry := p.elsewhere(func(name string) {
			p.declare("var %s []func(%s)\n\nfunc %[1]sAdd(f func(%[2]s)) { %[1]s = append(%[1]s, f) }", name, t)
		})
		p.declare("%s", each("func init() {\n"+registry+"Add("+function+")\n}"))
		return fmt.Sprintf("for i := range %s {\n%[1]s[i](x)\n}", registry)
	case 4:
		var values []string
		for _, step := range steps {
			receiver := pick(p, "", "*")
			values = append(values, "&"+p.elsewhere(func(name string) {
				p.declare("type %s struct{}\n\nfunc (%s%[1]s) Add(x %[3]s) {\n%[4]s\n}", name, receiver, t, step())
			})+"{}")
		}
		return fmt.Sprintf("for _, part := range []interface{ Add(%s) }{%s} {\npart.Add(x)\n}", t, strings.Join(values, ", "))
	case 5:
		return fmt.Sprintf("{\nadd := func() {\n%s\n}\nadd()\n}", body())
	case 6:
		all := p.elsewhere(func(name string) {
			p.declare("func %s[T any](x T, options ...func(T)) {\nfor _, option := range options {\noption(x)\n}\n}", name)
		})
		return fmt.Sprintf("%s(x,\n%s)", all, each(function+","))
	case 7:
		on := p.oneIn(2)
		return p.elsewhere(func(name string) {
			p.declare("func %s(x %s, on bool) {\nif on != %t {\npanic(\"unused\")\n}\n%s\n}", name, t, on, body())
		}) + fmt.Sprintf("(x, %t)", on)
	case 8:
		return p.elsewhere(func(name string) {
			p.declare("type %s struct{ X %s }\n\nfunc (b %[1]s) Add() {\nx := b.X\n%[3]s\n}", name, t, body())
		}) + "{X: x}.Add()"
	case 9:
		// Definitions under two independent conditions never provably meet, so a program gets one.
		if !p.branched {
			p.branched = true
			form := pick(p, "if os.Getenv(\"MODE\") == \"\" {\n%s} else {\n%s}", "switch len(os.Args) {\ncase 1:\n%sdefault:\n%s}")
			return fmt.Sprintf(form, each("%s"), each("%s"))
		}
	}
	return each("%s")
}

var standardImports = map[string]string{
	"context": "context", "errors": "errors", "fmt": "fmt", "io": "io", "json": "encoding/json", "os": "os", "slices": "slices", "strings": "strings", "time": "time",
}

var qualifier = regexp.MustCompile(`\b([a-z][a-z0-9]*)\.[A-Z]`)

// goFile returns a file with the imports that its body uses.
func goFile(pkg, body string, imports map[string]string) string {
	used := map[string]bool{}
	for _, match := range qualifier.FindAllStringSubmatch(body, -1) {
		for _, paths := range []map[string]string{standardImports, imports} {
			if path := paths[match[1]]; path != "" {
				used[fmt.Sprintf("import %s %q\n", match[1], path)] = true
			}
		}
	}
	return "package " + pkg + "\n\n" + strings.Join(slices.Sorted(maps.Keys(used)), "") + "\n" + body
}
