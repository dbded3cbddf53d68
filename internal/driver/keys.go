package driver

import (
	"bytes"
	"crypto/sha256"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/engine/embeds"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/passes/lower"
)

// sourceKey is all that type-checking and lowering a package depend on, but for its imports' facts.
type sourceKey struct {
	Platform            cache.Key
	Package             golist.Package
	Files               []snapshot.Sum
	Imports             []cache.Key // their APIs
	Extent              lower.Extent
	Whole, Shallow, Cgo bool
}

// platformKey is what all packages of a run share.
type platformKey struct {
	GOVERSION, GOOS, GOARCH, GOROOT string
	Tests                           bool
	Forks                           library.Forks
}

// typesKey names export data.
type typesKey struct{ API cache.Key }

// sourceKey waits for the APIs of n's imports, and hashes them with n's files.
func (l *loader) sourceKey(n *node) cache.Key {
	k := sourceKey{Platform: l.platform, Package: *n.Package, Whole: n.whole, Extent: n.extent, Shallow: n.shallow, Cgo: n.cgo}
	k.Package.Requested, k.Package.DepOnly = false, false
	if n.files != nil {
		for _, name := range slices.Concat(n.GoFiles, n.CgoFiles, n.IgnoredGoFiles, []string{embeds.Directive}) {
			k.Files = append(k.Files, n.files[name])
		}
	}
	for _, imp := range n.imports {
		k.Imports = append(k.Imports, l.apiOf(imp))
	}
	return cache.KeyOf(l.store, k)
}

// apiOf returns a hash that changes whenever what n's importers can see of it does. That of an
// outlined package is the hash of its source, which takes no type-checking.
func (l *loader) apiOf(n *node) cache.Key {
	if n.whole {
		<-n.linked
		return n.api
	}
	n.hashed.Do(func() { n.api = l.sourceKey(n) })
	return n.api
}

// hashAPI hashes n's exported declarations and named types, with the APIs of the packages that
// they mention. Export data would not do: its bytes depend on where the imports' types came from.
func (l *loader) hashAPI(n *node, pkg *types.Package) cache.Key {
	var text bytes.Buffer
	var mentioned []*types.Package
	qualifier := func(other *types.Package) string {
		if other != pkg && !slices.Contains(mentioned, other) {
			mentioned = append(mentioned, other)
		}
		return other.Path()
	}
	write := func(obj types.Object) { text.WriteString(types.ObjectString(obj, qualifier) + "\n") }
	text.WriteString(n.ID + " " + pkg.Name() + "\n")
	text.Write(l.platform[:])
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if _, isType := obj.(*types.TypeName); !isType && !obj.Exported() {
			continue
		}
		write(obj)
		switch obj := obj.(type) {
		case *types.Const:
			text.WriteString(obj.Val().ExactString() + "\n")
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok {
				for method := range named.Methods() {
					write(method)
				}
			}
		}
	}
	for _, other := range mentioned {
		if dep := l.universe.seenBy(n, other.Path()); dep != nil {
			api := l.apiOf(dep)
			text.Write(api[:])
		}
	}
	return sha256.Sum256(text.Bytes())
}

// verify stops all writing to the cache if a file of n is no longer what its key says.
func (l *loader) verify(n *node, name string, text []byte) {
	if n.files != nil && n.files[filepath.Base(name)] != sha256.Sum256(text) {
		l.store.Freeze()
	}
}
