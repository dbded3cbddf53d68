package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

const tailLines = 100

// LogResult is the end of a job's output, for callers that did not follow the stream.
type LogResult struct {
	Lines int      `json:"lines" jsonschema:"How many lines the job printed"`
	Tail  []string `json:"tail" jsonschema:"The last 100 of them"`
}

// Render writes nothing: a person has just seen every line go by.
func (LogResult) Render(io.Writer) error { return nil }

// Log streams a job's output.
var Log = op.New(op.Spec{
	Name:        "hauler_log",
	Description: "Stream a job's output until the job has finished",
	Errors:      []*op.Error{ErrNoJob},
	MCP:         op.MCP{ReadOnly: true},
}, log)

func log(ctx context.Context, q *queue.Queue, in TicketInput) (LogResult, error) {
	r := LogResult{Tail: []string{}}
	if _, err := find(q, in.Ticket); err != nil {
		return r, err
	}
	file, err := q.Output(in.Ticket)
	if err != nil {
		return r, err
	}
	defer func() { _ = file.Close() }()

	output, line := bufio.NewReader(file), ""
	_, err = q.Watch(ctx, in.Ticket, func(j queue.Job) error {
		for {
			more, err := output.ReadString('\n')
			line += more
			if err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			if err != nil && (line == "" || !j.Finished()) {
				return nil // the rest of the line may yet come
			}
			line = strings.TrimSuffix(line, "\n")
			if err := op.Emit(ctx, line); err != nil {
				return err
			}
			r.Lines++
			r.Tail, line = append(r.Tail[max(0, len(r.Tail)-tailLines+1):], line), ""
		}
	})
	return r, err
}
