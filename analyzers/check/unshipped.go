package check

import (
	"path/filepath"
	"slices"
	"strings"
)

// asides are the folders in which Go projects keep the programs that they do not ship.
var asides = strings.Fields("test tests e2e example examples _examples doc docs hack")

// Unshipped reports whether the package is a program for its module's own developers, or a part of one.
func (p *Pass) Unshipped() bool {
	pkg := p.Program.Pkg
	folder, err := filepath.Rel(p.Settings.Root, pkg.Dir)
	if p.Settings.Root == "" || err != nil {
		return false
	}
	first, _, _ := strings.Cut(filepath.ToSlash(folder), "/")
	return slices.Contains(asides, first) || p.Settings.IsHelper(pkg.Path, pkg.Dir)
}
