package ir

// Unit is one lowered package.
type Unit struct {
	Pkg     *Package
	Main    bool
	Version string // of a library that opvet models; such a unit has no declarations
	Decls   []*Decl
	Imports []Import
	// Clause is the package clause of the first file.
	Clause Loc
	// Uses lists the symbols of other packages that the package refers to and that touch a library.
	Uses []string
	// Hidden lists the identifiers of files that build constraints left out.
	Hidden     []string
	Directives []Directive
	// Assumes is all that lowering learnt from the imports' exports.
	Assumes []Answer
	Files   []File
	Signs   []Sign // its own
	Prose   *Prose // nil in a dependency
}

// A Sign shows that a package has a command line, or serves tools, without a library that opvet models.
type Sign struct {
	Kind SignKind
	Path string // of the package
	At   Loc    // in a Program, that of another package's sign is the import that brings it in
}

// SignKind says what a Sign is one of.
type SignKind uint8

// The kinds of sign.
const (
	ParsesArguments SignKind = iota
	ServesTools
)

// File is one of a package's Go files, or without a name the platform that it was loaded for.
type File struct {
	Name       string
	Constraint string // the expression of its //go:build line
	Loaded     bool   // clear when build constraints left it out
	Line       int32  // of its package clause
}

// Import is the first place where a package imports another.
type Import struct {
	Path string
	At   Loc
}

// Directive is a comment that starts with "//opvet:".
type Directive struct {
	Text   string
	At     Loc
	Target int32 // the line that it applies to
}
