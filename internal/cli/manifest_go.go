package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/settings"
)

// goManifestTargets builds the manifest of each main package that the patterns match, or of the
// module's if there are none. out, if set, is the file of the only one. It prints what stands in
// the way and returns errFindings, or returns a failure.
func goManifestTargets(_ *cobra.Command, _ *settings.Settings, patterns []string, out string) ([]manifestTarget, error) { //nolint:unparam // until it reads Go source
	if len(patterns) > 0 || out != "" {
		return nil, errors.New("manifests cannot be made from Go source yet; pass --openrpc")
	}
	return nil, nil
}
