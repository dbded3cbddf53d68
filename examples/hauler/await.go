package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// ErrTimeout has the exit status that timeout(1) uses.
var ErrTimeout = &op.Error{Code: "timeout", Message: "the job did not finish in time", Exit: 124}

// AwaitInput names a job to wait for.
type AwaitInput struct {
	TicketInput
	Timeout time.Duration `json:"timeout,omitempty" jsonschema:"Give up after this long" minimum:"1ms"`
}

// Await waits for a job.
var Await = op.New(op.Spec{
	Name:        "hauler_await",
	Description: "Wait until a job has finished",
	Errors:      []*op.Error{ErrNoJob, ErrTimeout},
	MCP:         op.MCP{ReadOnly: true},
}, await)

func await(ctx context.Context, q *queue.Queue, in AwaitInput) (JobResult, error) {
	if _, err := find(q, in.Ticket); err != nil {
		return JobResult{}, err
	}
	if in.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, in.Timeout)
		defer cancel()
	}
	j, err := q.Wait(ctx, in.Ticket)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w: %s is %s", ErrTimeout, j.Ticket, j.Status)
	}
	return JobResult{j}, err
}
