package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// item is a package-level function, variable, type or JSON constant, with what the survey learnt of it.
type item struct {
	sym  string
	kind ir.DeclKind
	obj  types.Object // nil for the tuple behind "var a, b = f()"
	at   token.Pos

	fn     *ast.FuncDecl
	value  ast.Expr // a variable's initialiser, or nil
	tuple  *item    // or the tuple that it is element index of
	index  int
	embeds []string // the patterns of go:embed that fill the variable

	users    []*item // those that refer to it, once for each reference
	mutators []*item // of a variable: those that may change it
	lenders  []*item // those of them that only hand it to other code, after initialisation
	late     bool    // another of them may run after initialisation

	usage             ir.Flags // what it does with libraries
	inert             bool     // a variable of plain data: its users get nothing from what its initialiser does
	handles           bool     // a function with a library's type in its signature
	acts              bool     // it changes a package-level variable, or calls code that may be followed
	registers         bool     // see ir.Registers
	reads             bool     // it does more with a library than show what is declared
	exits, exitsKnown bool     // see neverReturns
	queued            bool
}

func (it *item) has(flag ir.Flags) bool { return it.usage&flag != 0 }

func (it *item) isInit() bool { return it.fn != nil && it.fn.Recv == nil && it.fn.Name.Name == "init" }

// callers counts the references to a function, of which its own type's is none.
func (it *item) callers() (n int) {
	for _, user := range it.users {
		if user.kind != ir.MethodsDecl {
			n++
		}
	}
	return n
}

func (p *pkg) add(it *item) *item {
	if it.obj != nil {
		p.items[it.obj] = it
	}
	if it.obj == nil || it.obj.Name() == "_" || it.isInit() {
		it.sym += "#" + strconv.Itoa(len(p.order))
	}
	p.bySym[it.sym] = it
	p.order = append(p.order, it)
	return it
}

// collect makes an item of each declaration.
func (p *pkg) collect() {
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				p.collectFunc(decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					p.collectSpec(spec, decl.Doc)
				}
			}
		}
	}
}

func (p *pkg) collectFunc(decl *ast.FuncDecl) {
	if obj := p.Info.Defs[decl.Name]; obj != nil && decl.Body != nil {
		p.add(&item{sym: p.symbol(obj), kind: ir.FuncDecl, obj: obj, at: decl.Name.Pos(), fn: decl})
	}
}

func (p *pkg) collectSpec(spec ast.Spec, doc *ast.CommentGroup) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		if obj := p.Info.Defs[spec.Name]; obj != nil && !spec.Assign.IsValid() && !types.IsInterface(obj.Type()) {
			p.add(&item{sym: ir.MethodsOf(p.symbol(obj)), kind: ir.MethodsDecl, obj: obj, at: spec.Name.Pos()})
		}
	case *ast.ValueSpec:
		var tuple *item
		if len(spec.Values) == 1 && len(spec.Names) > 1 {
			tuple = p.add(&item{sym: p.Pkg.Path() + "._", kind: ir.VarDecl, at: spec.Pos(), value: spec.Values[0]})
		}
		for i, name := range spec.Names {
			obj := p.Info.Defs[name]
			it := &item{kind: ir.VarDecl, obj: obj, at: name.Pos(), tuple: tuple, index: i, embeds: embedPatterns(doc, spec.Doc)}
			p.embeds = p.embeds || it.embeds != nil
			if tuple == nil && i < len(spec.Values) {
				it.value = spec.Values[i]
			}
			if _, isVar := obj.(*types.Var); isVar || it.value != nil && jsonConstant(obj) {
				it.sym = p.symbol(obj)
				p.add(it)
			}
		}
	}
}

// jsonConstant reports whether obj looks like a schema. Other constants are folded into the code
// that uses them, but a fault inside a schema belongs where its text is.
func jsonConstant(obj types.Object) bool {
	c, ok := obj.(*types.Const)
	return ok && c.Val().Kind() == constant.String && strings.HasPrefix(strings.TrimSpace(constant.StringVal(c.Val())), "{")
}
