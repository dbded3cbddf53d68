package driver

import (
	"cmp"
	"fmt"
	"go/version"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/opvet/opvet/internal/engine/library"
)

// untested describes each library in the graph that is newer than any release that opvet was tested against.
func untested(nodes []*node, goVersion string) (notes []string) {
	for _, n := range nodes {
		tested, modelled := library.Tested[n.Path()]
		if !modelled {
			continue
		}
		name, used := n.Module.Path, cmp.Or(n.Module.Replace, n.Module).Version
		if n.Standard {
			name, used = "Go", "v"+strings.TrimPrefix(version.Lang(goVersion), "go")
		}
		if semver.Compare(used, tested) > 0 {
			notes = append(notes, fmt.Sprintf("%s %s is newer than any release that opvet was tested with, and is taken to behave as %s does", name, used, tested))
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
