package main

import (
	"context"
	"fmt"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// ErrUnfinished is the domain error for a job that has no result yet.
var ErrUnfinished = &op.Error{Code: "unfinished", Message: "the job has not finished", Exit: 4}

// Result gives the outcome of a job without waiting.
var Result = op.New(op.Spec{
	Name:        "hauler_result",
	Description: "Show how a finished job ended",
	Errors:      []*op.Error{ErrNoJob, ErrUnfinished},
	MCP:         op.MCP{ReadOnly: true},
}, result)

func result(_ context.Context, q *queue.Queue, in TicketInput) (JobResult, error) {
	j, err := find(q, in.Ticket)
	if err == nil && !j.Finished() {
		err = fmt.Errorf("%w: %s is %s", ErrUnfinished, j.Ticket, j.Status)
	}
	return JobResult{j}, err
}
