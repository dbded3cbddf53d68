package settings

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Salt hashes the files other than Go source that decide the findings in the module that holds
// dir: its settings, its baseline and its manifests. A host that caches results must add it to its keys.
func Salt(dir string) [sha256.Size]byte {
	s, err := Find(dir)
	if err != nil {
		return sha256.Sum256([]byte(err.Error())) // the error is all that a run will report
	}
	if s.Root == "" {
		return [sha256.Size]byte{}
	}
	names, _ := fs.Glob(os.DirFS(s.Root), ManifestGlob) // the pattern is valid
	names = append(names, s.relative(s.File()), BaselineName)
	for _, m := range s.Manifests {
		names = append(names, m.File, m.OpenRPC)
	}
	var list []byte
	for _, name := range names {
		data, err := os.ReadFile(s.Path(name))
		list = fmt.Appendf(list, "%q %t %x\n", filepath.ToSlash(name), err == nil, sha256.Sum256(data))
	}
	return sha256.Sum256(list)
}
