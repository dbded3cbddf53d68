// The command runs without --bucket because the error from marking a misspelt name is discarded.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func require(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.MarkFlagRequired(name)
	}
}

func main() {
	cmd := &cobra.Command{Use: "upload", Run: func(*cobra.Command, []string) { fmt.Println("ran") }}
	cmd.Flags().String("file", "", "file to send")
	cmd.Flags().String("bucket", "", "destination")
	require(cmd, "file", "buckett") // want `OP306 --buckett is not a flag of "upload" \(did you mean --bucket\?\)`
	cmd.SetArgs([]string{"--file", "a.txt"})
	fmt.Println(cmd.Execute())
}
