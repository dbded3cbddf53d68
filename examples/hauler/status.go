package main

import (
	"context"
	"slices"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
)

// StatusInput selects jobs.
type StatusInput struct {
	LaneKey  string   `json:"laneKey,omitempty" jsonschema:"Only jobs in this lane"`
	Statuses []string `json:"statuses,omitempty" jsonschema:"Only jobs with these statuses" enum:"queued,running,done,failed,killed"`
	Tickets  []string `json:"tickets,omitempty" jsonschema:"Only these jobs"`
	Limit    int      `json:"limit,omitempty" jsonschema:"The most jobs to list, keeping the newest" minimum:"1" default:"20"`
}

// StatusResult lists jobs, oldest first. Being only a list of records, it prints as a table.
type StatusResult struct {
	Jobs []queue.Job `json:"jobs"`
}

// Status lists jobs.
var Status = op.New(op.Spec{Name: "hauler_status", Description: "List jobs", MCP: op.MCP{ReadOnly: true}}, status)

func status(_ context.Context, q *queue.Queue, in StatusInput) (StatusResult, error) {
	jobs, err := q.Jobs()
	jobs = slices.DeleteFunc(jobs, func(j queue.Job) bool {
		return in.LaneKey != "" && j.LaneKey != in.LaneKey ||
			len(in.Statuses) > 0 && !slices.Contains(in.Statuses, j.Status) ||
			len(in.Tickets) > 0 && !slices.Contains(in.Tickets, j.Ticket)
	})
	return StatusResult{jobs[max(0, len(jobs)-in.Limit):]}, err
}
