// "app backup" prints an error: it has no --window. Neither a hook that is not known, nor handing
// the command to such code once the command line is parsed, can give it one.
package main

import (
	"fmt"
	"os"
	"plugin"

	"github.com/spf13/cobra"
)

func hook(name string) func(*cobra.Command, []string) error {
	if p, err := plugin.Open(os.Getenv("HOOKS")); err == nil {
		if symbol, err := p.Lookup(name); err == nil {
			return symbol.(func(*cobra.Command, []string) error)
		}
	}
	return func(*cobra.Command, []string) error { return nil }
}

func run(cmd *cobra.Command, _ []string) {
	fmt.Println(cmd.Flags().GetString("window")) // want `OP306 --window is not a flag of "app backup"`
}

func forward(cmd *cobra.Command, _ []string) {
	fmt.Println(cmd.Flags().GetString("extra")) // it parses for itself, so the hook may well define this
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(
		&cobra.Command{Use: "backup", PreRunE: hook("Login"), Run: run},
		&cobra.Command{Use: "forward", PreRunE: hook("Parse"), Run: forward, DisableFlagParsing: true},
	)
	_ = root.Execute()
}
