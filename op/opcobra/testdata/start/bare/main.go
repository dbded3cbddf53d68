// Command bare is a program with one command, that has never heard of op. BenchmarkStart compares others with it.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "")
	cmd := &cobra.Command{Use: "command-0", Run: func(*cobra.Command, []string) {}}
	cmd.Flags().StringArray("status", nil, "Only these states")
	root.AddCommand(cmd)
	if root.Execute() != nil {
		os.Exit(1)
	}
}
