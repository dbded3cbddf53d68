package lower

import (
	"go/ast"
	"go/constant"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/text/prose"
)

// proseReader gathers the texts of a package from its syntax. The evaluator would know neither
// those that pass through a helper such as heredoc.Doc, nor where in a literal a word stands.
type proseReader struct {
	*pkg
	prose                   ir.Prose
	names, unseen, declared map[string]bool
	values                  map[types.Object]ast.Expr // of constants and variables; nil for one that is assigned twice
	shown                   map[*ast.BasicLit]bool    // the literals that are part of some help
	holders                 map[*token.File]*ir.Decl
	declaration             string
}

func (p *pkg) readProse() *ir.Prose {
	r := &proseReader{
		pkg: p, names: map[string]bool{}, unseen: map[string]bool{}, declared: map[string]bool{},
		values: map[types.Object]ast.Expr{}, shown: map[*ast.BasicLit]bool{}, holders: map[*token.File]*ir.Decl{},
	}
	if slices.ContainsFunc(p.order, func(it *item) bool { return it.has(ir.Touches) }) {
		r.inspect(r.noteValues)
		r.inspect(r.findHelp)
	}
	r.inspect(r.findMessages)
	r.readOtherBuilds()
	r.prose.Pkg, r.prose.Directives = p.unit.Pkg, p.unit.Directives
	r.prose.Names, r.prose.Unseen = slices.Sorted(maps.Keys(r.names)), slices.Sorted(maps.Keys(r.unseen))
	r.prose.Declared = slices.Sorted(maps.Keys(r.declared))
	return new(r.prose) // a pointer into r would keep all the syntax alive
}

func (r *proseReader) inspect(visit func(ast.Node) bool) {
	for _, file := range r.Files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				r.declaration = decl.Name.Name
				ast.Inspect(decl, visit)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if r.declaration = ""; decl.Tok == token.VAR || decl.Tok == token.CONST {
						r.declaration = spec.(*ast.ValueSpec).Names[0].Name
					}
					if decl.Tok != token.IMPORT {
						ast.Inspect(spec, visit)
					}
				}
			}
		}
	}
}

func (r *proseReader) noteValues(n ast.Node) bool {
	note := func(target ast.Expr, values []ast.Expr, i, of int) {
		id, ok := target.(*ast.Ident)
		if !ok {
			return
		}
		if obj := r.Info.ObjectOf(id); obj != nil && isString(obj.Type()) {
			if _, again := r.values[obj]; again || len(values) != of {
				r.values[obj] = nil
			} else {
				r.values[obj] = values[i]
			}
		}
	}
	switch n := n.(type) {
	case *ast.ValueSpec:
		for i, name := range n.Names {
			note(name, n.Values, i, len(n.Names))
		}
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			if n.Tok == token.DEFINE {
				note(target, n.Rhs, i, len(n.Lhs))
			} else {
				note(target, nil, i, len(n.Lhs))
			}
		}
	}
	return true
}

func isString(t types.Type) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// findHelp records the strings that are written into a library's fields and calls.
func (r *proseReader) findHelp(n ast.Node) bool {
	modelled := func(id *ast.Ident) bool {
		obj := r.Info.Uses[id]
		return obj != nil && obj.Pkg() != nil && library.Declares(obj.Pkg().Path())
	}
	field := func(id *ast.Ident, value ast.Expr, owner ir.Spot) {
		switch {
		case !modelled(id):
		case id.Name == "Use" || id.Name == "Name":
			r.noteDeclared(value)
		case id.Name == "Example" || id.Name == "Examples":
			r.addHelp(value, ir.Example, owner)
		default:
			r.addHelp(value, ir.Help, owner)
		}
	}
	switch n := n.(type) {
	case *ast.CompositeLit:
		for _, elt := range n.Elts {
			if kv, ok := elt.(*ast.KeyValueExpr); ok {
				if key, ok := kv.Key.(*ast.Ident); ok && modelled(key) {
					field(key, kv.Value, r.spot(n.Pos()))
				}
			}
		}
	case *ast.AssignStmt:
		if target, ok := n.Lhs[0].(*ast.SelectorExpr); ok && len(n.Lhs) == 1 {
			field(target.Sel, n.Rhs[0], ir.Spot{})
		}
	case *ast.CallExpr:
		// The methods that print, and the functions that make a result or an error, are given messages.
		if id := calleeName(n.Fun); id != nil && modelled(id) && !strings.Contains(id.Name, "Print") && !strings.Contains(id.Name, "Result") && id.Name != "Exit" {
			for _, arg := range n.Args {
				r.addHelp(arg, ir.Help, ir.Spot{})
			}
			// A call that defines a flag has a usage after its name.
			if i := slices.IndexFunc(n.Args, func(arg ast.Expr) bool { return isString(r.Info.TypeOf(arg)) }); i >= 0 && len(n.Args) > 2 {
				r.noteDeclared(n.Args[i])
			}
		}
	}
	return true
}

func (r *proseReader) noteDeclared(e ast.Expr) {
	if value := r.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		word, _, _ := strings.Cut(constant.StringVal(value), " ")
		r.declared[word] = true
	}
}

func (r *proseReader) addHelp(e ast.Expr, role ir.Role, owner ir.Spot) {
	if list, ok := e.(*ast.CompositeLit); ok && role == ir.Example {
		for _, elt := range list.Elts {
			r.addHelp(elt, role, owner)
		}
		return
	}
	if !isString(r.Info.TypeOf(e)) {
		return
	}
	w := writer{proseReader: r, follows: true}
	if w.write(e); string(w.value) != prose.Hole {
		r.add(w, e, role, owner)
	} else if call, ok := e.(*ast.CallExpr); ok { // such as a translator, which takes a key too
		for _, arg := range call.Args {
			r.addHelp(arg, ir.Help, owner)
		}
	}
}

func (r *proseReader) add(w writer, e ast.Expr, role ir.Role, owner ir.Spot) {
	if value := string(w.value); role == ir.Example && value != "" || prose.MayRefer(value, owner != ir.Spot{}) {
		t := ir.Text{Value: value, Role: role, Owner: owner, Declaration: r.declaration, Use: r.spot(e.Pos())}
		for _, s := range w.spans {
			t.Spans = append(t.Spans, ir.Span{Offset: int32(s.offset), At: r.spot(s.at)})
		}
		r.prose.Texts = append(r.prose.Texts, t)
	}
}

func (r *proseReader) spot(at token.Pos) ir.Spot {
	file := r.Fset.File(at)
	if r.holders[file] == nil {
		r.holders[file] = r.newDecl("", ir.InitDecl, at)
	}
	return ir.Spot{File: r.holders[file].File, Pos: r.pos(at)}
}

// findMessages records all other strings, and the names among them.
func (r *proseReader) findMessages(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Field:
		if n.Tag != nil {
			tag, _ := strconv.Unquote(n.Tag.Value)
			key, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
			r.addName(key)
		}
	case *ast.CaseClause:
		r.noteCompared(n.List...)
	case *ast.BinaryExpr:
		if n.Op == token.EQL || n.Op == token.NEQ {
			r.noteCompared(n.X, n.Y)
		} else if n.Op == token.ADD && isString(r.Info.TypeOf(n)) {
			r.addMessage(n)
		}
	case *ast.CallExpr:
		if r.formatIndex(n) >= 0 {
			r.addMessage(n)
		}
		r.notePrefix(n)
	case *ast.BasicLit:
		if n.Kind == token.STRING {
			if r.addName(n.Value[1 : len(n.Value)-1]); strings.Contains(n.Value, " ") {
				r.addMessage(n)
			}
		}
	}
	return true
}

// addMessage records e, unless it is a part of a text that is recorded already.
func (r *proseReader) addMessage(e ast.Expr) {
	fresh := false
	ast.Inspect(e, func(n ast.Node) bool {
		lit, ok := n.(*ast.BasicLit)
		fresh = fresh || ok && lit.Kind == token.STRING && !r.shown[lit] && strings.Contains(lit.Value, " ")
		return !fresh
	})
	if w := (writer{proseReader: r}); fresh {
		w.write(e)
		r.add(w, e, ir.Message, ir.Spot{})
	}
}

func (r *proseReader) addName(text string) {
	if prose.IsName(text) {
		r.names[text] = true
	}
}

// notePrefix records the word, if a call of package strings looks for one and a space in a text.
func (r *proseReader) notePrefix(call *ast.CallExpr) {
	if len(call.Args) < 2 {
		return
	}
	lit, ok := call.Args[1].(*ast.BasicLit)
	if !ok || lit.Kind != token.STRING {
		return
	}
	word, rest, spaced := strings.Cut(lit.Value[1:len(lit.Value)-1], " ")
	if fn := r.Info.Uses[calleeName(call.Fun)]; spaced && word != "" && rest == "" && fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "strings" {
		r.prose.Prefixes = append(r.prose.Prefixes, word)
	}
}

// noteCompared records the words that the code may be looking for among its arguments.
func (r *proseReader) noteCompared(list ...ast.Expr) {
	for _, e := range list {
		if value := r.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
			if text := constant.StringVal(value); r.unit.Main || strings.HasPrefix(text, "-") {
				r.unseen[strings.Trim(text, "-=")] = true
			}
		}
	}
}

// readOtherBuilds records the first word of each string in the files for other platforms and tags, which may define more.
func (r *proseReader) readOtherBuilds() {
	r.scanIgnored(func(tok token.Token, lit string) {
		if tok == token.STRING {
			word, _, _ := strings.Cut(lit[1:len(lit)-1], " ")
			r.unseen[word] = true
		}
	})
}

// scanIgnored calls f with each token of the files that build constraints left out.
func (p *pkg) scanIgnored(f func(tok token.Token, lit string)) {
	for _, name := range p.IgnoredFiles {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := p.ReadFile(name)
		if err != nil {
			continue
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(name, -1, len(text)), text, nil, 0)
		for _, tok, lit := s.Scan(); tok != token.EOF; _, tok, lit = s.Scan() {
			if tok != token.STRING || len(lit) > 1 {
				f(tok, lit)
			}
		}
	}
}
