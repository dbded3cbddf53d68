package outline

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// Prune removes from a package's skimmed files the declarations that its exported ones do not
// lead to, and then the imports that are no longer used. It returns the import paths that remain.
// packageName gives the declared name of the package behind an import path. With fields, it also removes
// the types of the private fields that nothing mentions.
//
// It goes by spelling alone, so it may keep too much but never too little.
func Prune(files []*ast.File, packageName func(importPath string) string, fields bool) []string {
	p := pruner{fields: fields, waiting: map[string][]*declaration{}, mentioned: map[string]bool{}, kept: map[ast.Node]bool{}, standIns: map[*ast.Field]ast.Expr{}}
	qualifiers := make([]map[string]bool, len(files))
	for i, file := range files {
		qualifiers[i] = map[string]bool{}
		for _, decl := range file.Decls {
			p.declare(decl, qualifiers[i])
		}
	}
	for len(p.queue) > 0 {
		d := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		p.follow(d)
	}

	for field, standIn := range p.standIns {
		if !p.kept[field] {
			field.Type = standIn
		}
	}

	var imports []string
	for i, file := range files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has accepted it
			name := packageName(path)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if name == "." || name == "" || qualifiers[i][name] {
				p.kept[spec] = true
				imports = append(imports, path)
			}
		}
		file.Decls = slices.DeleteFunc(file.Decls, p.strip)
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

// A declaration is a function, a type, a variable specification, a whole group of constants or a private field.
type declaration struct {
	node       ast.Node
	qualifiers map[string]bool // the x of each x.y that its file still has
	missing    int             // how many more names must be mentioned for it to be kept
}

type pruner struct {
	fields    bool
	standIns  map[*ast.Field]ast.Expr
	waiting   map[string][]*declaration // by unexported name
	mentioned map[string]bool
	kept      map[ast.Node]bool
	queue     []*declaration // kept, but not yet followed
}

func (p *pruner) declare(decl ast.Decl, qualifiers map[string]bool) {
	// keepIf keeps node once each of the names is exported or mentioned.
	keepIf := func(node ast.Node, names ...string) {
		d := &declaration{node: node, qualifiers: qualifiers}
		for _, name := range names {
			if !token.IsExported(name) {
				d.missing++
				p.waiting[name] = append(p.waiting[name], d)
			}
		}
		if d.missing == 0 {
			p.queue = append(p.queue, d)
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			keepIf(decl, decl.Name.Name)
		} else {
			// An unexported method matters only to this package's own interfaces and initialisers.
			keepIf(decl, decl.Name.Name, baseName(decl.Recv.List[0].Type))
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if spec.Assign.IsValid() {
					keepIf(spec) // methods may be declared through an alias
				} else {
					keepIf(spec, spec.Name.Name)
				}
			case *ast.ValueSpec:
				var node ast.Node = spec
				if decl.Tok == token.CONST {
					node = decl // iota and repetition tie a group together
				} else if spec.Type != nil {
					spec.Values = nil
				}
				for _, name := range spec.Names {
					keepIf(node, name.Name)
				}
			}
		}
	}
}

func baseName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if id, ok := node.(*ast.Ident); ok {
			return id.Name
		}
	}
	return "_"
}

// follow keeps d and mentions every name that it refers to.
func (p *pruner) follow(d *declaration) {
	if p.kept[d.node] {
		return
	}
	p.kept[d.node] = true
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			p.mention(node.Name)
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok {
				d.qualifiers[x.Name] = true
			}
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, name := range method.Names {
					p.mention(name.Name)
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				if !p.putOff(field, d.qualifiers) {
					visit(field)
				}
			}
			return false
		case *ast.Field: // the names of fields and parameters refer to nothing
			ast.Inspect(node.Type, visit)
			return false
		}
		return true
	}
	ast.Inspect(d.node, visit)
}

// putOff makes a private field wait for the mention of one of its names, and reports whether it does.
func (p *pruner) putOff(field *ast.Field, qualifiers map[string]bool) bool {
	standIn := standInFor(field)
	if !p.fields || standIn == nil || slices.ContainsFunc(field.Names, func(name *ast.Ident) bool { return p.mentioned[name.Name] }) {
		return false
	}
	p.standIns[field] = standIn
	for _, name := range field.Names {
		p.waiting[name.Name] = append(p.waiting[name.Name], &declaration{node: field, qualifiers: qualifiers, missing: 1})
	}
	return true
}

func (p *pruner) mention(name string) {
	if name == "_" || token.IsExported(name) || p.mentioned[name] {
		return
	}
	p.mentioned[name] = true
	for _, d := range p.waiting[name] {
		if d.missing--; d.missing == 0 {
			p.queue = append(p.queue, d)
		}
	}
}

// strip removes the parts of decl that were not kept, and reports whether nothing is left.
func (p *pruner) strip(decl ast.Decl) bool {
	if p.kept[decl] {
		return false
	}
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return true
	}
	group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !p.kept[spec] })
	return len(group.Specs) == 0
}
