// Package queue keeps jobs in a folder, so that any number of processes can share them.
//
// Each job has a folder of its own and a worker process, which alone writes its record. The worker holds a
// lock for as long as it lives, so a job whose worker died is seen to have failed and never blocks its lane.
package queue

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
)

// The statuses of a job.
const (
	Queued  = "queued"
	Running = "running"
	Done    = "done"
	Failed  = "failed"
	Killed  = "killed"
)

// Job is a command and what became of it.
type Job struct {
	Ticket   string   `json:"ticket"`
	LaneKey  string   `json:"laneKey"`
	Argv     []string `json:"argv"`
	Cwd      string   `json:"cwd"`
	After    []string `json:"after,omitempty"`
	Status   string   `json:"status" enum:"queued,running,done,failed,killed"`
	ExitCode *int     `json:"exitCode,omitempty" jsonschema:"Set once the job has finished"`
	Reason   string   `json:"reason,omitempty" jsonschema:"Why the command did not run to its end"`
}

// Finished reports whether the job will change no more.
func (j Job) Finished() bool { return j.ExitCode != nil }

func (j Job) finish(status string, exit int, reason string) Job {
	j.Status, j.ExitCode, j.Reason = status, &exit, reason
	return j
}

// Queue is a folder of jobs.
type Queue struct{ dir string }

// Open opens the queue in dir, creating it if need be.
func Open(dir string) (*Queue, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Queue{dir}, os.MkdirAll(dir, 0o700)
}

func (q *Queue) path(ticket, name string) string { return filepath.Join(q.dir, ticket, name) }

// Output opens what a job has printed so far.
func (q *Queue) Output(ticket string) (*os.File, error) { return os.Open(q.path(ticket, "log")) }

func (q *Queue) save(j Job) error {
	record, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return atomic.WriteFile(q.path(j.Ticket, "job.json"), bytes.NewReader(record))
}

func (q *Queue) load(ticket string) (j Job, err error) {
	record, err := os.ReadFile(q.path(ticket, "job.json"))
	if err != nil {
		return j, err
	}
	return j, json.Unmarshal(record, &j)
}

// Job returns a job as it stands. The error for an unknown ticket is [fs.ErrNotExist].
func (q *Queue) Job(ticket string) (Job, error) {
	j, err := q.load(ticket)
	if err != nil || j.Finished() {
		return j, err
	}
	lock, err := os.Open(q.path(ticket, "lock"))
	if err != nil {
		return j, err
	}
	defer func() { _ = lock.Close() }()
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil {
		return j, nil // its worker is alive
	}
	if j, err = q.load(ticket); err != nil || j.Finished() { // it may have finished just now
		return j, err
	}
	return j.finish(Failed, 1, "its worker died"), nil
}

// compareTickets puts t2 before t10.
func compareTickets(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// Jobs returns all jobs, oldest first.
func (q *Queue) Jobs() ([]Job, error) {
	entries, err := os.ReadDir(q.dir)
	if err != nil {
		return nil, err
	}
	jobs := []Job{}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		switch j, err := q.Job(entry.Name()); {
		case err == nil:
			jobs = append(jobs, j)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	slices.SortFunc(jobs, func(a, b Job) int { return compareTickets(a.Ticket, b.Ticket) })
	return jobs, nil
}

// Watch calls see with the job, again and again, until the job has finished.
func (q *Queue) Watch(ctx context.Context, ticket string, see func(Job) error) (Job, error) {
	for {
		j, err := q.Job(ticket)
		if err == nil {
			err = see(j)
		}
		if err != nil || j.Finished() {
			return j, err
		}
		select {
		case <-ctx.Done():
			return j, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Wait returns the job once it has finished.
func (q *Queue) Wait(ctx context.Context, ticket string) (Job, error) {
	return q.Watch(ctx, ticket, func(Job) error { return nil })
}

// Kill has a job's worker stop it, and returns the finished job.
func (q *Queue) Kill(ctx context.Context, ticket string) (Job, error) {
	if err := os.WriteFile(q.path(ticket, "kill"), nil, 0o600); err != nil {
		return Job{}, err
	}
	return q.Wait(ctx, ticket)
}
