package settings

import (
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/opvet/opvet/internal/engine/library"
)

// checkForks reports each entry of forks that does not map an import path to a modelled library.
func (s *Settings) checkForks(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		return s.errorAt(node.Line, `forks must be a map such as "example.com/our/cli: %s"`, library.UrfaveV2)
	}
	var errs []error
	for pair := range slices.Chunk(node.Content, 2) {
		switch fork, origin := pair[0], pair[1]; {
		case module.CheckImportPath(fork.Value) != nil:
			errs = append(errs, s.errorAt(fork.Line, "%q is not an import path", fork.Value))
		case library.Forkable(fork.Value):
			errs = append(errs, s.errorAt(fork.Line, "opvet knows %s already; write the fork first, and then its library", fork.Value))
		case !library.Forkable(origin.Value):
			errs = append(errs, s.errorAt(origin.Line, "%q is no library that opvet models%s", origin.Value, hint(origin.Value, slices.Sorted(maps.Keys(library.Tested)))))
		}
	}
	return errors.Join(errs...)
}
