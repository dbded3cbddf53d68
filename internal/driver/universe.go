package driver

import (
	"bytes"
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
)

// A universe gives each package one *types.Package, whether that comes from source or from export
// data. Export data also holds the parts of other packages that it needs, so a package may be
// there in part before anything has asked for it.
type universe struct {
	fset *token.FileSet
	byID map[string]*node

	mu       sync.Mutex
	packages map[string]*types.Package // by ID
}

// seenBy returns the node that a package path means to n, which need not import it directly.
func (u *universe) seenBy(n *node, path string) *node {
	if variant := u.byID[path+strings.TrimPrefix(n.ID, n.Path())]; variant != nil {
		return variant
	}
	return u.byID[path]
}

// adopt returns the package that n's importers must use in place of pkg, which came from source.
func (u *universe) adopt(n *node, pkg *types.Package) (*types.Package, error) {
	u.mu.Lock()
	taken := u.packages[n.ID] != nil
	if !taken {
		u.packages[n.ID] = pkg
	}
	u.mu.Unlock()
	if !taken {
		return pkg, nil
	}
	data, err := export(pkg)
	if err != nil {
		return nil, err
	}
	return u.read(n, data)
}

// read returns n's types from its export data.
func (u *universe) read(n *node, data []byte) (*types.Package, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if n.ForTest == "" {
		return gcexportdata.Read(bytes.NewReader(data), u.fset, u.packages, n.ID)
	}
	// Export data knows paths only, and in a test some of them mean that test's variants.
	byPath := map[string]*types.Package{}
	for id, other := range u.byID {
		if pkg := u.packages[id]; pkg != nil && u.seenBy(n, other.Path()) == other {
			byPath[other.Path()] = pkg
		}
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(data), u.fset, byPath, n.Path())
	for path, pkg := range byPath {
		if other := u.seenBy(n, path); other != nil {
			u.packages[other.ID] = pkg
		}
	}
	return pkg, err
}

// export returns a package's export data, without positions.
func export(pkg *types.Package) ([]byte, error) {
	var data bytes.Buffer
	err := gcexportdata.Write(&data, nil, pkg)
	return data.Bytes(), err
}
