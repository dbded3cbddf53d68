package opcobra_test

import (
	"context"
	"fmt"
	"testing"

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

// start does all that a program does before its operation's work: it declares n operations and their
// projections, mounts them, and runs one. Nothing is kept from one operation to the next, so one type stands for n.
func start(b *testing.B, names []string) {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "")
	for _, name := range names {
		o := op.New(op.Spec{Name: name, Description: "List jobs", MCP: op.MCP{ReadOnly: true}},
			func(context.Context, none, typical) (any, error) { return nil, nil })
		opcobra.Mount(root, op.CLI(o, op.Command[typical, any]{
			Positionals: words{"ticket"},
			Flags:       flags{"laneKey": {Name: "lane", Short: "l"}, "statuses": {Name: "status"}},
		}), nil)
	}
	root.SetArgs(words{names[0], "t1", "--status", "done"})
	if err := root.Execute(); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkStart(b *testing.B) {
	for _, n := range []int{1, 200, 1000} {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint("command-", i*7919%n) // in no order, since cobra keeps its commands sorted
		}
		b.Run(fmt.Sprint("projections=", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				start(b, names)
			}
		})
	}
}
