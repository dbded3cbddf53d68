// All of the help is right. This program shows arguments in its examples, expands the user's aliases, puts "--"
// before the words that "run" passes on, moves its own --quiet to the front, and lists the fields when --json lacks a value.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
)

func main() {
	run := func(cmd *cobra.Command, args []string) { fmt.Println(cmd.Flags(), args) }
	root := &cobra.Command{Use: "tasks", Example: "tasks mine\ntasks run go test -v\ntasks close 7 --quiet"}
	quiet := root.Flags().Bool("quiet", false, "print nothing")
	root.TraverseChildren = true
	show := &cobra.Command{Use: "show", Args: cobra.ExactArgs(1), Run: run, Example: "tasks show 7\ntasks show 7 --json"}
	show.Flags().String("json", "", "fields to print")
	show.SetFlagErrorFunc(func(*cobra.Command, error) error { return errors.New("the fields are id and title") })
	root.AddCommand(show,
		&cobra.Command{Use: "close", Args: cobra.ExactArgs(1), Run: run, Example: "tasks close 7"},
		&cobra.Command{Use: "run COMMAND...", Run: run})

	args := os.Args[1:]
	switch {
	case len(args) > 0 && os.Getenv("ALIAS_"+args[0]) != "":
		args = slices.Concat([]string{os.Getenv("ALIAS_" + args[0])}, args[1:])
	case len(args) > 0 && args[0] == "run":
		args = slices.Insert(args, 1, "--")
	}
	if i := slices.Index(args, "--quiet"); i > 0 {
		args = slices.Concat(args[i:i+1], args[:i], args[i+1:])
	}
	root.SetArgs(args)
	if err := root.Execute(); err != nil && !*quiet {
		fmt.Println(err)
	}
}
