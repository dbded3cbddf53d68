package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// ErrNoJob is the domain error of every operation that looks a job up.
var ErrNoJob = &op.Error{Code: "no_job", Message: "no such job", Exit: 3}

// TicketInput names one job.
type TicketInput struct {
	Ticket string `json:"ticket" jsonschema:"The job's ticket, such as t1" pattern:"^t[0-9]+$"`
}

// JobResult is one job.
type JobResult struct{ queue.Job }

// Render writes a line such as "t1 failed (exit 2): go vet ./...".
func (r JobResult) Render(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s %s: %s\n", r.Ticket, outcome(r.Job), strings.Join(r.Argv, " "))
	return err
}

func outcome(j queue.Job) string {
	switch {
	case j.Reason != "":
		return fmt.Sprintf("%s (%s)", j.Status, j.Reason)
	case j.Status == queue.Failed:
		return fmt.Sprintf("%s (exit %d)", j.Status, *j.ExitCode)
	}
	return j.Status
}

func find(q *queue.Queue, ticket string) (queue.Job, error) {
	j, err := q.Job(ticket)
	if errors.Is(err, fs.ErrNotExist) {
		return j, fmt.Errorf("%w: %s", ErrNoJob, ticket)
	}
	return j, err
}
