package opcobra_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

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
// projections, mounts them, and runs one. Only the types of fields are remembered, and these recur in any
// program, so one input type stands for n.
func start(n int) error {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "")
	for i := range n {
		o := op.New(op.Spec{Name: "command-" + strconv.Itoa(i*7919%n), Description: "List jobs", MCP: op.MCP{ReadOnly: true}},
			func(context.Context, none, typical) (any, error) { return nil, nil })
		opcobra.Mount(root, op.CLI(o, op.Command[typical, any]{
			Positionals: words{"ticket"},
			Flags:       flags{"laneKey": {Name: "lane", Short: "l"}, "statuses": {Name: "status"}},
		}), nil)
	}
	root.SetArgs(words{"command-0", "t1", "--status", "done"})
	return root.Execute()
}

const startVariable = "OPCOBRA_BENCH_START"

// TestMain makes the test binary the program that BenchmarkStart starts.
func TestMain(m *testing.M) {
	n, err := strconv.Atoi(os.Getenv(startVariable))
	if err != nil {
		m.Run()
	} else if err := start(n); err != nil {
		os.Exit(1)
	}
}

// BenchmarkStart times whole processes, since a start happens once, with a cold heap. A program with one
// projection and one with n more take turns; added-ms is the median of their differences.
func BenchmarkStart(b *testing.B) {
	run := func(b *testing.B, n int) float64 {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), fmt.Sprint(startVariable, "=", n))
		began := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return time.Since(began).Seconds() * 1000
	}
	median := func(v []float64) float64 { return slices.Sorted(slices.Values(v))[len(v)/2] }
	for _, n := range []int{20, 200, 1000} {
		b.Run(fmt.Sprint("projections=", n), func(b *testing.B) {
			var base, added []float64
			for b.Loop() {
				one := run(b, 1)
				base, added = append(base, one), append(added, run(b, 1+n)-one)
			}
			b.ReportMetric(median(base), "base-ms")
			b.ReportMetric(median(added), "added-ms")
		})
	}
}
