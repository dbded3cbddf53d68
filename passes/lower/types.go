package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// fromLibrary reports whether t mentions a library's type, other than inside a named struct or interface.
func (p *pkg) fromLibrary(t types.Type) bool {
	return mentions(t, func(obj *types.TypeName) bool { return library.Declares(p.pathOf(obj)) }, p.libraryTypes)
}

// mentions reports whether t mentions a named type that matches, other than inside a named struct or interface.
func mentions(t types.Type, matches func(*types.TypeName) bool, known map[types.Type]bool) bool {
	if _, isBasic := t.(*types.Basic); isBasic {
		return false
	}
	is, ok := known[t]
	if ok {
		return is
	}
	known[t] = false // for types that refer to themselves
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		is = t.Obj().Pkg() != nil && matches(t.Obj()) || mentions(t.Underlying(), matches, known)
	case *types.Signature:
		is = mentions(t.Params(), matches, known) || mentions(t.Results(), matches, known)
	case *types.Tuple:
		for v := range t.Variables() {
			is = is || mentions(v.Type(), matches, known)
		}
	case interface{ Elem() types.Type }:
		is = mentions(t.Elem(), matches, known)
	}
	known[t] = is
	return is
}

// carrier reports whether t holds a struct or an interface of the program's own around a library's types.
func (p *pkg) carrier(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if container, isContainer := t.(interface{ Elem() types.Type }); !ok {
		return isContainer && p.carrier(container.Elem())
	}
	is, ok := p.carriers[named]
	if !ok {
		switch u := named.Underlying().(type) {
		case *types.Struct:
			is = slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return p.fromLibrary(f.Type()) })
		case *types.Interface:
			is = slices.ContainsFunc(slices.Collect(u.Methods()), func(m *types.Func) bool { return p.fromLibrary(m.Type()) })
		}
		p.carriers[named] = is
	}
	return is
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32,
	types.Uint64: reflect.Uint64, types.Uintptr: reflect.Uintptr, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

func kindOf(t types.Type) reflect.Kind {
	if t == nil {
		return reflect.Invalid
	}
	if _, isParam := types.Unalias(t).(*types.TypeParam); isParam {
		return reflect.Invalid
	}
	switch t := types.Default(t).Underlying().(type) {
	case *types.Basic:
		return basicKinds[t.Kind()]
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Chan:
		return reflect.Chan
	case *types.Struct:
		return reflect.Struct
	case *types.Signature:
		return reflect.Func
	case *types.Interface:
		return reflect.Interface
	}
	return reflect.Invalid
}

// core is the underlying type of t, or of the first type that a type parameter permits.
func core(t types.Type) types.Type {
	if t == nil {
		return types.Typ[types.Invalid]
	}
	if iface, ok := t.Underlying().(*types.Interface); ok && !iface.IsMethodSet() {
		for embedded := range iface.EmbeddedTypes() {
			if union, ok := embedded.(*types.Union); ok {
				embedded = union.Term(0).Type()
			}
			if c := core(embedded); !types.IsInterface(c) {
				return c
			}
		}
	}
	return t.Underlying()
}

// zeroType is as much of t as its zero value needs.
func (p *pkg) zeroType(t types.Type) *ir.Type {
	if kind := kindOf(t); kind != reflect.Struct && kind != reflect.Invalid {
		return ir.Basic(kind)
	}
	return p.typ(t)
}

func (p *pkg) typ(t types.Type) *ir.Type {
	out := p.types[t]
	if out != nil {
		return out
	}
	out = &ir.Type{Kind: kindOf(t)}
	all := func(tuple *types.Tuple) (list []*ir.Type) {
		for v := range tuple.Variables() {
			list = append(list, p.typ(v.Type()))
		}
		return list
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		out.Name = p.symbol(t.Obj())
		out.Args = p.typeList(t.TypeArgs())
	case *types.TypeParam:
		out.N = p.typeParams[t] + int32(t.Index()) + 1
	case *types.Map:
		out.Key, out.Elem = p.typ(t.Key()), p.typ(t.Elem())
	case *types.Array:
		out.N, out.Elem = int32(t.Len()), p.typ(t.Elem())
	case interface{ Elem() types.Type }:
		out.Elem = p.typ(t.Elem())
	case *types.Signature:
		out.Args, out.Results = all(t.Params()), all(t.Results())
	case *types.Interface:
		out.N = int32(t.NumMethods())
	case *types.Struct:
		for i := range t.NumFields() {
			if f := t.Field(i); f.Exported() || f.Embedded() || t.Tag(i) != "" {
				field := ir.StructField{Name: f.Name(), Type: p.typ(f.Type()), Tag: reflect.StructTag(t.Tag(i)), Embedded: f.Embedded()}
				if f.Pkg() == p.Pkg { // hosts disagree about positions in other packages
					field.Pos = p.pos(f.Pos())
				}
				out.Fields = append(out.Fields, field)
			} else {
				out.N++
			}
		}
	default:
		out = ir.Basic(out.Kind)
	}
	p.types[t] = out
	return out
}

// assertable is typ, with the names of an interface's methods.
func (p *pkg) assertable(t types.Type) *ir.Type {
	if kindOf(t) != reflect.Interface {
		return p.typ(t)
	}
	out := *p.typ(t)
	for method := range t.Underlying().(*types.Interface).Methods() {
		out.Fields = append(out.Fields, ir.StructField{Name: method.Name()})
	}
	return &out
}

func (p *pkg) typeList(list *types.TypeList) (out []*ir.Type) {
	for t := range list.Types() {
		out = append(out, p.typ(t))
	}
	return out
}

func embedded(t types.Type) (fields []*types.Var) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		fields = slices.DeleteFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Embedded() })
	}
	return fields
}

// tagged reports whether t is a struct with tags, which another package may hand to a reflector.
func tagged(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for i := range s.NumFields() {
			if s.Tag(i) != "" {
				return true
			}
		}
	}
	return false
}

// grammar reports whether t is or points to a struct with the tags of kong, go-flags or ff, which may reach that library through any interface.
func grammar(t types.Type) bool {
	if ptr, ok := t.(*types.Pointer); ok {
		t = ptr.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < s.NumFields(); i++ {
		has := func(key string) bool { _, found := reflect.StructTag(s.Tag(i)).Lookup(key); return found }
		_, indirect := s.Field(i).Type().Underlying().(*types.Pointer)
		if s.Tag(i) != "" && slices.ContainsFunc(grammarKeys, has) ||
			s.Field(i).Embedded() && !indirect && grammar(s.Field(i).Type()) {
			return true
		}
	}
	return false
}

var grammarKeys = strings.Fields("cmd arg embed help kong long short command group positional-args ff")

// shape returns the symbol of named's structure, declaring it unless an import has.
func (p *pkg) shape(named *types.Named) string {
	named = named.Origin()
	sym := ir.ShapeOf(p.symbol(named.Obj()))
	if p.shapes[sym] != nil || p.scope.Decl(sym) != nil {
		return sym
	}
	at := token.NoPos
	if named.Obj().Pkg() == p.Pkg {
		at = named.Obj().Pos()
	}
	code := &ir.Node{Op: ir.Block, T: p.typ(named.Underlying())}
	if named.NumMethods() > 0 || len(embedded(named)) > 0 {
		byValue := types.NewMethodSet(named)
		for sel := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			if name := sel.Obj().Name(); encoderMethod(name) {
				method := &ir.Node{Op: ir.Invoke, S: name}
				if byValue.Lookup(nil, name) == nil {
					method.N = 1
				}
				code.Kids = append(code.Kids, method)
			}
		}
	}
	d := p.newDecl(sym, ir.ShapeDecl, at)
	d.SetCode(code)
	p.shapes[sym] = d
	p.unit.Decls = append(p.unit.Decls, d)
	return sym
}

func encoderMethod(name string) bool {
	return strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") || strings.HasPrefix(name, "JSONSchema") ||
		name == "EnumDescriptor" || name == "GetFieldDocString" || name == "Signature" || name == "Run"
}

// inspected notes that a library may reflect on t: the function needs the shape of all that t reaches.
func (f *function) inspected(t types.Type) {
	if t == nil || f.seen[t] {
		return
	}
	f.seen[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			f.inspected(arg)
		}
		if t.Obj().Pkg() != nil && !types.IsInterface(t) && !library.Declares(f.pathOf(t.Obj())) {
			f.refer(f.shape(t))
			f.touchingMethods(t)
			f.inspected(t.Origin().Underlying())
			for _, name := range [...]string{"JSONSchema", "Signature"} {
				if method, _, _ := types.LookupFieldOrMethod(t, true, nil, name); method != nil {
					f.methods(t)
				}
			}
		}
	case *types.Map:
		f.inspected(t.Key())
		f.inspected(t.Elem())
	case interface{ Elem() types.Type }:
		f.inspected(t.Elem())
	case *types.Signature:
		f.inspected(t.Params())
		f.inspected(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			f.inspected(v.Type())
		}
	case *types.Struct:
		for i := range t.NumFields() {
			if field := t.Field(i); (field.Exported() || field.Embedded()) && reflect.StructTag(t.Tag(i)).Get("json") != "-" {
				f.inspected(field.Type())
			}
		}
	}
}

// methods notes that t's methods may be called through an interface.
func (f *function) methods(t types.Type) {
	if named := namedBase(t); named != nil {
		sym := ir.MethodsOf(f.symbol(named.Obj()))
		f.refer(sym)
		f.note(f.usageOf(sym))
	}
}

// grammarMethods is methods for a grammar and its fields, since its library calls theirs.
func (f *function) grammarMethods(t types.Type) {
	if ptr, ok := t.(*types.Pointer); ok {
		t = ptr.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	if !ok || !grammar(t) {
		return
	}
	f.methods(t)
	for field := range s.Fields() {
		if namedBase(field.Type()) == nil {
			f.grammarMethods(field.Type())
		} else if field.Exported() {
			f.methods(field.Type())
		}
	}
}

// touchingMethods is methods for the types that have a method that touches a library.
func (f *function) touchingMethods(t types.Type) {
	if named := namedBase(t); named != nil && f.usageOf(ir.MethodsOf(f.symbol(named.Obj())))&ir.Touches != 0 {
		f.methods(t)
	}
}

func (p *pkg) usageOf(sym string) ir.Flags {
	if it := p.bySym[sym]; it != nil {
		return it.usage
	}
	if d := p.scope.Decl(sym); d != nil {
		return usageOfImport(d) & ir.Usage
	}
	return 0
}
