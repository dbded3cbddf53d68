package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// ErrNoFolder is the domain error for a cwd that cannot be entered.
var ErrNoFolder = &op.Error{Code: "no_folder", Message: "no such folder"}

// RequestInput is a command to queue.
type RequestInput struct {
	Argv    []string `json:"argv" jsonschema:"The program and its arguments; no shell reads them" minItems:"1"`
	Cwd     string   `json:"cwd" jsonschema:"The absolute path of the folder to run in" pattern:"^/"`
	LaneKey string   `json:"laneKey,omitempty" jsonschema:"The jobs of one lane run one at a time, in order" minLength:"1" default:"default"`
	After   []string `json:"after,omitempty" jsonschema:"Tickets of jobs that must succeed first" pattern:"^t[0-9]+$"`
}

// RequestResult names the new job.
type RequestResult struct {
	Ticket string `json:"ticket"`
}

// Render writes the ticket alone, for a script to capture.
func (r RequestResult) Render(w io.Writer) error {
	_, err := fmt.Fprintln(w, r.Ticket)
	return err
}

// Request queues a command.
var Request = op.New(op.Spec{
	Name:        "hauler_request",
	Description: "Queue a command and return its ticket at once",
	Errors:      []*op.Error{ErrNoJob, ErrNoFolder},
}, request)

func request(_ context.Context, q *queue.Queue, in RequestInput) (RequestResult, error) {
	if info, err := os.Stat(in.Cwd); err != nil || !info.IsDir() {
		return RequestResult{}, fmt.Errorf("%w: %s", ErrNoFolder, in.Cwd)
	}
	for _, ticket := range in.After {
		if _, err := find(q, ticket); err != nil {
			return RequestResult{}, err
		}
	}
	j, err := q.Submit(queue.Job{Argv: in.Argv, Cwd: in.Cwd, LaneKey: in.LaneKey, After: in.After})
	return RequestResult{j.Ticket}, err
}
