package ir

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/finding"
)

// Package is where declarations come from.
type Package struct {
	Path       string
	Dir        string
	ThirdParty bool
}

// DeclKind says what a Decl declares, and so what its code is.
type DeclKind uint8

const (
	// FuncDecl is a function or method, "path.Name" or "path.Type.Name". Its code is a Func.
	FuncDecl DeclKind = iota
	// VarDecl is a package-level variable, "path.Name". Its code is a Func that gives the first value.
	VarDecl
	// InitDecl is one step of a package's initialisation. Its code is a Func.
	InitDecl
	// MethodsDecl is what interface calls need of a named type, see MethodsOf. Its code is a Block
	// with an Invoke for each method and a Field for each embedded field.
	MethodsDecl
	// ShapeDecl is a named type's structure, see ShapeOf. Its code is a Block whose type is the
	// underlying one, with an Invoke for each method that encoders look for (N is 1 on a pointer).
	ShapeDecl
)

// MethodsOf is the symbol of a named type's MethodsDecl.
func MethodsOf(typeName string) string { return "type " + typeName }

// ShapeOf is the symbol of a named type's ShapeDecl.
func ShapeOf(typeName string) string { return "shape " + typeName }

// SplitSymbol parts a symbol into its import path and the rest.
func SplitSymbol(sym string) (path, name string) {
	slash := strings.LastIndexByte(sym, '/') + 1
	dot := strings.IndexByte(sym[slash:], '.')
	if dot < 0 {
		return "", sym
	}
	return sym[:slash+dot], sym[slash+dot+1:]
}

// Flags of declarations, besides Exits and those of Usage.
const (
	Exported   Flags = Touches << (iota + 1) // other packages can refer to it
	Unused                                   // nothing in its package refers to it
	Referred                                 // code in its package names it
	PtrRecv                                  // a method with a pointer receiver
	Registers                                // a function that adds to a package-level table
	Mutable                                  // a variable that code may change after initialisation
	Volatile                                 // a variable that code which is not followed may change
	Prepared                                 // a variable that its package's initialisers may change
	Constant                                 // a variable that not even the linker can change, or a constant that is kept as one for its position
	Inspects                                 // a function that Uses a library, but only to show what is declared
	Standalone                               // a function that reads only process-wide flags or those of a private set, by names that no caller can change
	Shared                                   // a function that its package refers to from several places
	Varies                                   // a function that has other code in another build
	Prints                                   // a function that writes to standard output whatever its settings are; also the Func and the Calls that do
)

// Decl is one lowered declaration. Once sealed it is immutable, and safe to share.
type Decl struct {
	Sym   string
	Kind  DeclKind
	Flags Flags
	Pkg   *Package
	File  string // relative to Pkg.Dir; empty for a shape that another package described
	Pos   Pos
	Refs  []string // the declarations that its code needs, sorted

	decode sync.Once
	code   *Node
	blob   []byte
	stamp  lazyStamp
}

// Has reports whether the declaration has flag f.
func (d *Decl) Has(f Flags) bool { return d.Flags&f != 0 }

// Name is the symbol without its package.
func (d *Decl) Name() string { return strings.TrimPrefix(d.Sym, d.Pkg.Path+".") }

// SetCode gives a new declaration its code.
func (d *Decl) SetCode(code *Node) { d.code = code }

// Code returns the declaration's code, decoding it on first use.
func (d *Decl) Code() *Node {
	if len(d.blob) > 0 {
		d.decode.Do(func() { d.code = decodeCode(d.blob, d.Pos.Line) })
	}
	return d.code
}

// Seal ends the changes to a new declaration's code, and keeps it encoded from then on. That takes
// a tenth of the memory, and most code never runs.
func (d *Decl) Seal() { d.blob, d.code = encodeCode(d.code, d.Pos.Line), nil }

// Loc is a position in a declaration. The zero Loc is nowhere.
type Loc struct {
	Decl *Decl
	Pos
}

// Valid reports whether l is somewhere.
func (l Loc) Valid() bool { return l.Decl != nil && l.Decl.File != "" && l.Line > 0 }

// Position returns l with an absolute file name.
func (l Loc) Position() finding.Position {
	return finding.Position{File: filepath.Join(l.Decl.Pkg.Dir, l.Decl.File), Line: int(l.Line), Column: int(l.Col)}
}

// Key identifies l in every host and on every machine.
func (l Loc) Key() string {
	if !l.Valid() {
		return ""
	}
	return l.Decl.Pkg.Path + "/" + l.Decl.File + ":" + itoa(l.Line) + ":" + itoa(l.Col)
}

// Trace is the chain of calls that led to a point, innermost first.
type Trace struct {
	At     Loc
	Callee string // the symbol called at At, where it is known
	// Library is set when an adapter stands in for the callee.
	Library bool
	// Discarded is set when the results are dropped.
	Discarded bool
	Parent    *Trace
}
