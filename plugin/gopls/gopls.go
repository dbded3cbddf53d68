// Package gopls is what the files that "opvet install gopls" adds to gopls call. It has no other use.
package gopls

import (
	"crypto/sha256"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/host"
	"github.com/opvet/opvet/internal/settings"
)

// Analyzer joins those of gopls.
var Analyzer = host.Wrap(analyzers.Analyzer, "facts", func(pass *analysis.Pass, d analysis.Diagnostic) { pass.Report(d) })

// Watched are the globs of the files whose change makes gopls analyse again.
var Watched = []string{"**/" + settings.FileName, "**/*.manifest.json"}

// Salts reads the settings and manifests once for one round of analysis. The zero value is ready.
type Salts struct {
	mu    sync.Mutex
	known map[scope]host.Hash
}

type scope struct {
	module  string
	program bool
}

// Key returns the key to cache a package's results under, given that of gopls and the folder of its module.
// Only a program has a manifest, so the results of other packages outlast a change of one.
func (s *Salts) Key(key host.Hash, module string, program bool) host.Hash {
	s.mu.Lock()
	defer s.mu.Unlock()
	salt, ok := s.known[scope{module, program}]
	if !ok {
		if program {
			salt = host.FindingSalt(module)
		} else {
			salt = host.FactSalt(module)
		}
		if s.known == nil {
			s.known = map[scope]host.Hash{}
		}
		s.known[scope{module, program}] = salt
	}
	return sha256.Sum256(append(key[:], salt[:]...))
}
