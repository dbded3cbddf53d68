// All of the help is right: on macOS there is a --rosetta, --old_name is normalised, and "hosts report" runs a plugin.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func main() {
	root := &cobra.Command{Use: "hosts", Example: "hosts report --all\nhosts start --rosetta\nhosts start --dry_run --old_name"}
	start := &cobra.Command{Use: "start", Run: func(cmd *cobra.Command, _ []string) { fmt.Println(cmd.Flags()) }}
	start.Flags().Bool("dry-run", false, "")
	if runtime.GOOS == "darwin" {
		start.Flags().Bool("rosetta", false, "")
	}
	root.AddCommand(start)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name = strings.ReplaceAll(name, "_", "-"); name == "old-name" {
			name = "dry-run"
		}
		return pflag.NormalizedName(name)
	})
	if _, _, err := root.Find(os.Args[1:]); err != nil {
		fmt.Println("running the plugin", os.Args[1])
		return
	}
	_ = root.Execute()
}
