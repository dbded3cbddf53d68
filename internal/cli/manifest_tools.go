package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/manifest/toolslist"
)

// toolsTargets builds the manifest of a saved tools/list, whose pages are the given files.
func toolsTargets(cmd *cobra.Command, files []string, out string) ([]manifestTarget, error) {
	if out == "" {
		return nil, errors.New("name the manifest with --out")
	}
	pages := make([][]byte, len(files))
	for i, file := range files {
		var err error
		if pages[i], err = readInput(cmd, file); err != nil {
			return nil, err
		}
	}
	m, faults := toolslist.Normalize(pages...)
	var found error
	for i, file := range files {
		enabled, err := enabledFaults(faults[i])
		found = gravest(found, err, printFaults(cmd.OutOrStdout(), file, enabled))
	}
	if m == nil {
		return nil, found
	}
	t := manifestTarget{file: out, fresh: m.Bytes(), summary: m.Summary(), findings: found, rewrite: " --tools " + strings.Join(files, " --tools ") + " --out " + out}
	if m.Empty() {
		t.refusal = errors.New("the list has no tools, so its manifest would pass every check")
	}
	return []manifestTarget{t}, nil
}
