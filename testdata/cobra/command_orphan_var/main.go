// Typing "restore" gives an unknown command error because that command gets flags but never a parent.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

var (
	rootCmd    = &cobra.Command{Use: "app"}
	backupCmd  = &cobra.Command{Use: "backup", Run: func(*cobra.Command, []string) {}}
	restoreCmd = &cobra.Command{Use: "restore", Run: func(*cobra.Command, []string) {}} // want `OP103 command "restore" is never added to a parent nor executed`
)

func init() {
	rootCmd.AddCommand(backupCmd)
	restoreCmd.Flags().String("from", "", "archive to read")
}

func main() {
	rootCmd.SetArgs([]string{"restore"})
	fmt.Println(rootCmd.Execute())
}
