package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver/cache"
)

func newCacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Find or empty the cache",
		Long: "The cache is in the folder that " + cache.Variable + " names, by default opvet in the user's cache folder.\n" +
			cache.Variable + "=off runs without it. It drops the entries that no run has used for five days.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	withDir := func(name, short string, run func(dir string) error) {
		cmd.AddCommand(&cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			dir, err := cache.Dir()
			if err != nil {
				return err
			}
			return run(dir)
		}})
	}
	withDir("clean", "Empty the cache", cache.Clean)
	withDir("dir", "Print the cache's folder", func(dir string) error {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), dir)
		return err
	})
	return cmd
}
