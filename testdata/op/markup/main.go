// Descriptions that hold HTML, a finding and something unresolved, for the page of opvet inspect to show.
package main

import (
	"context"
	"os"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

type input struct {
	Text string `json:"text" jsonschema:"<b>bold</b>"`
}

var notes = op.New(op.Spec{Name: "notes", Description: `</script><img src="x.png" onerror="document.title='ran'"> {{script}}`},
	func(context.Context, any, input) (any, error) { return nil, nil })

func main() {
	root := &cobra.Command{Use: "app", Short: "<i>app</i>"}
	opcobra.Mount(root, op.CLI(notes, op.Command[input, any]{Flags: map[string]op.Flag{"txt": {}}}), nil) // want `OP202`
	root.AddCommand(&cobra.Command{Use: os.Getenv("PLUGIN")})
	_ = root.Execute()
}
