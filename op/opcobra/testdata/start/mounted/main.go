// Command mounted declares as many operations and projections as $PROJECTIONS says, mounts them, and runs one.
// Nothing is remembered from one operation to the next, so one input type stands for as many.
package main

import (
	"context"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

type typical struct {
	Ticket   string   `json:"ticket" jsonschema:"The job"`
	LaneKey  string   `json:"laneKey,omitempty" jsonschema:"Only requests in this lane"`
	Statuses []string `json:"statuses,omitempty" jsonschema:"Only these states" enum:"queued,running,done"`
	Limit    int      `json:"limit,omitempty" jsonschema:"Most rows" minimum:"1" default:"20"`
	Verbose  bool     `json:"verbose,omitempty" jsonschema:"Say more"`
}

func main() {
	n, _ := strconv.Atoi(os.Getenv("PROJECTIONS"))
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "")
	for i := range n {
		o := op.New(op.Spec{Name: "command-" + strconv.Itoa(i*7919%n), Description: "List jobs", MCP: op.MCP{ReadOnly: true}},
			func(context.Context, struct{}, typical) (any, error) { return nil, nil })
		opcobra.Mount(root, op.CLI(o, op.Command[typical, any]{
			Positionals: []string{"ticket"},
			Flags:       map[string]op.Flag{"laneKey": {Name: "lane", Short: "l"}, "statuses": {Name: "status"}},
		}), nil)
	}
	os.Exit(opcobra.ExitCode(root.Execute()))
}
