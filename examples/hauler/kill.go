package main

import (
	"context"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// Kill stops a job.
var Kill = op.New(op.Spec{
	Name:        "hauler_kill",
	Description: "Stop a queued or running job; a finished one stays as it is",
	Errors:      []*op.Error{ErrNoJob},
	MCP:         op.MCP{Idempotent: true, Destructive: new(true)},
}, kill)

func kill(ctx context.Context, q *queue.Queue, in TicketInput) (JobResult, error) {
	j, err := find(q, in.Ticket)
	if err == nil {
		j, err = q.Kill(ctx, in.Ticket)
	}
	return JobResult{j}, err
}
