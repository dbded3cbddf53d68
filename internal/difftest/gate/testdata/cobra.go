package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
)

type tree = *cobra.Command

var outcome string

func ran(id string, args []string) { outcome = fmt.Sprint(id, args) }

func runAll() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(allTrees()...)
	_ = root.Execute()
}

func runOne(t tree, line []string) error {
	root := &cobra.Command{Use: "app", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(t)
	root.SetOut(io.Discard)
	root.SetArgs(line)
	return root.Execute()
}

// exactly is a validator of the program's own.
func exactly(n int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != n {
			return errors.New("wrong number of arguments")
		}
		return nil
	}
}

type enum struct {
	choices []string
	value   string
}

func (e *enum) String() string { return e.value }
func (e *enum) Type() string   { return "string" }

func (e *enum) Set(value string) error {
	if !slices.Contains(e.choices, value) {
		return errors.New("not a choice")
	}
	e.value = value
	return nil
}
