package opmcp_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

type job struct {
	Ticket string   `json:"ticket"`
	Argv   []string `json:"argv"`
	Exit   int      `json:"exit"`
	Done   bool     `json:"done"`
}

type jobs struct {
	Lane string `json:"lane"`
	Jobs []job  `json:"jobs"`
}

// BenchmarkCall calls one function through opmcp and through the SDK's typed AddTool, with a real client.
// The two take turns, so that a busy machine slows both alike. An op/sdk under 1 means that opmcp is faster.
func BenchmarkCall(b *testing.B) {
	server := newServer()
	opmcp.Add(server, op.New(op.Spec{Name: "op"}, func(_ context.Context, _ none, in jobs) (jobs, error) { return in, nil }), none{})
	mcp.AddTool(server, &mcp.Tool{Name: "sdk"}, func(_ context.Context, _ *mcp.CallToolRequest, in jobs) (*mcp.CallToolResult, jobs, error) {
		return nil, in, nil
	})
	session := connect(b, server, nil)
	for _, n := range []int{0, 1, 20, 1000} {
		in := jobs{Lane: "default", Jobs: []job{}}
		for i := range n {
			in.Jobs = append(in.Jobs, job{fmt.Sprint("t", i), []string{"go", "vet", "./..."}, i, true})
		}
		b.Run(fmt.Sprint("jobs=", n), func(b *testing.B) {
			spent := map[string]time.Duration{}
			order := []string{"op", "sdk"}
			for b.Loop() {
				order[0], order[1] = order[1], order[0]
				for _, name := range order {
					start := time.Now()
					if reply, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: in}); err != nil || reply.IsError {
						b.Fatal(reply, err)
					}
					spent[name] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent["op"].Microseconds())/float64(b.N), "op-µs/call")
			b.ReportMetric(float64(spent["op"])/float64(spent["sdk"]), "op/sdk")
		})
	}
}
