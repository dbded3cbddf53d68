// A NAME.cli.go must project what NAME.go declares.
package main

import (
	"context"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

type none = struct{}

func run(context.Context, any, none) (any, error) { return nil, nil }

func declare(name string) *op.Op[any, none, any] { return op.New(op.Spec{Name: name}, run) }

var moved, renamed = declare("moved"), declare("renamed")

func main() {
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, listCLI, nil)
	opcobra.Mount(root, movedCLI, nil)
	opcobra.Mount(root, renamedCLI, nil)
	_ = root.Execute()
}
