// Package jobs registers its commands.
package jobs

import (
	"github.com/spf13/cobra"

	"example.com/cases/cobra/ok_exported_registry/registry"
)

var (
	start = &cobra.Command{Use: "start", Run: func(*cobra.Command, []string) {}}
	stop  = &cobra.Command{Use: "stop", Run: func(*cobra.Command, []string) {}}
)

func init() {
	registry.Entries = append(registry.Entries, registry.Entry{Command: start})
	registry.ByName["stop"] = stop
}
