package main

import (
	"context"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// LastInput selects the lane to look in.
type LastInput struct {
	LaneKey string `json:"laneKey,omitempty" jsonschema:"Only jobs in this lane"`
}

// Last gives the newest job.
var Last = op.New(op.Spec{
	Name:        "hauler_last",
	Description: "Show the newest job",
	Errors:      []*op.Error{ErrNoJob},
	MCP:         op.MCP{ReadOnly: true},
}, last)

func last(ctx context.Context, q *queue.Queue, in LastInput) (JobResult, error) {
	newest, err := Status.Call(ctx, q, StatusInput{LaneKey: in.LaneKey, Limit: 1})
	if err != nil {
		return JobResult{}, err
	}
	if len(newest.Jobs) == 0 {
		return JobResult{}, ErrNoJob
	}
	return JobResult{newest.Jobs[0]}, nil
}
