// Package fixture serves the tests of other packages, so its command needs no parent.
package fixture

import (
	"testing"

	"github.com/spf13/cobra"
)

var stub = &cobra.Command{Use: "stub"}

// Verbose sets a flag on the stub.
func Verbose(t *testing.T) {
	t.Helper()
	stub.Flags().Bool("verbose", true, "say more")
}
