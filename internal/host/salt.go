package host

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/settings"
)

// A Hash stands for files that decide findings, and of which hosts know nothing.
type Hash = [sha256.Size]byte

// Roots returns the folders of the modules that a host analyses when it runs in the working folder.
func Roots() []string {
	roots, err := golist.ModuleRoots(context.Background(), ".")
	if err != nil {
		return []string{"."} // hosts also take files that are in no module
	}
	return roots
}

// FactSalt hashes what the facts of the modules' packages depend on: their settings, and their
// folders, because facts name files by absolute path. A change of a manifest leaves it alone.
func FactSalt(roots ...string) Hash {
	var text []byte
	for _, root := range roots {
		s, err := settings.Find(root)
		text = fmt.Appendf(text, "%#v %v\n", s, err)
	}
	return sha256.Sum256(text)
}

// FindingSalt hashes what the modules' findings depend on: their settings and manifests.
func FindingSalt(roots ...string) Hash {
	var text []byte
	for _, root := range roots {
		text = fmt.Appendf(text, "%x\n", settings.Salt(root))
	}
	return sha256.Sum256(text)
}
