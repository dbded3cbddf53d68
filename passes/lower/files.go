package lower

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// describeFiles records what belongs to the package's files rather than to its declarations.
func (p *pkg) describeFiles() {
	imported := map[string]bool{}
	for i, file := range p.Files {
		holder := p.newDecl("", ir.InitDecl, file.Package)
		if i == 0 {
			p.unit.Clause = ir.Loc{Decl: holder, Pos: holder.Pos}
		}
		for _, spec := range file.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && !imported[path] {
				imported[path] = true
				p.unit.Imports = append(p.unit.Imports, ir.Import{Path: path, At: ir.Loc{Decl: holder, Pos: p.pos(spec.Path.Pos())}})
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.HasPrefix(comment.Text, "//opvet:") {
					p.unit.Directives = append(p.unit.Directives, ir.Directive{
						Text: comment.Text, At: ir.Loc{Decl: holder, Pos: p.pos(comment.Pos())}, Target: p.target(file, group, comment),
					})
				}
			}
		}
	}
	if !p.unit.Pkg.ThirdParty && slices.ContainsFunc(p.order, func(it *item) bool { return it.has(ir.Touches) }) {
		p.unit.Hidden = p.hiddenNames()
	}
	if !p.unit.Pkg.ThirdParty {
		p.unit.Prose = p.readProse()
	}
}

// target returns the line that a directive applies to: its own, or the one after its group of comments.
func (p *pkg) target(file *ast.File, group *ast.CommentGroup, comment *ast.Comment) int32 {
	if p.alone(file, comment) {
		return p.pos(group.End()).Line + 1
	}
	return p.pos(comment.Pos()).Line
}

// alone reports whether no code precedes the comment on its line.
func (p *pkg) alone(file *ast.File, comment *ast.Comment) bool {
	tokens := p.Fset.File(comment.Pos())
	start := tokens.LineStart(tokens.PositionFor(comment.Pos(), false).Line)
	onLine := func(at token.Pos) bool { return start <= at && at < comment.Pos() }
	alone := true
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment {
			return false
		}
		alone = alone && !onLine(n.Pos()) && !onLine(n.End()-1)
		return alone && n.Pos() < comment.Pos() && n.End() > start
	})
	return alone
}

// hiddenNames lists the identifiers of the files for other platforms and tags, which may use what looks unused here.
func (p *pkg) hiddenNames() []string {
	var names []string
	p.scanIgnored(func(tok token.Token, lit string) {
		if tok == token.IDENT {
			names = append(names, lit)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}
