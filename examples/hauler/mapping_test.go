package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
)

func maps[In, Out any](t *testing.T, p *op.Projection[*queue.Queue, In, Out], line string, want In) {
	t.Helper()
	if got, err := opcobra.Parse(t.Context(), p, strings.Fields(line)...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v, %v\nwant %+v", line, got, err, want)
	}
}

func refuses[In, Out any](t *testing.T, p *op.Projection[*queue.Queue, In, Out], line, want string) {
	t.Helper()
	if _, err := opcobra.Parse(t.Context(), p, strings.Fields(line)...); opcobra.ExitCode(err) != 2 || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("%s: got %v, want %s", line, err, want)
	}
}

func TestMappings(t *testing.T) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	maps(t, RequestCLI, "--after t1,t2 -- go vet ./...",
		RequestInput{Argv: []string{"go", "vet", "./..."}, Cwd: here, LaneKey: "default", After: []string{"t1", "t2"}})
	maps(t, RequestCLI, "-l ci -C queue go test -l --json",
		RequestInput{Argv: []string{"go", "test", "-l", "--json"}, Cwd: filepath.Join(here, "queue"), LaneKey: "ci"})
	refuses(t, RequestCLI, "--after -- go vet", "flag needs an argument: --after")
	refuses(t, RequestCLI, "--lane ci", "<command> is required")

	maps(t, StatusCLI, "", StatusInput{Limit: 20})
	maps(t, StatusCLI, "--lane ci --status queued --status running --ticket t1 --ticket t2 --limit 3",
		StatusInput{LaneKey: "ci", Statuses: []string{"queued", "running"}, Tickets: []string{"t1", "t2"}, Limit: 3})
	refuses(t, StatusCLI, "--status lost", "--status must be one of")

	maps(t, AwaitCLI, "--timeout 90s t1", AwaitInput{TicketInput{"t1"}, 90 * time.Second})
	refuses(t, AwaitCLI, "t1 --timeout 90", "--timeout must be a duration")

	maps(t, ResultCLI, "t1", TicketInput{"t1"})
	maps(t, KillCLI, "t1 --yes", TicketInput{"t1"})
	maps(t, LastCLI, "-l ci", LastInput{LaneKey: "ci"})
	maps(t, LogCLI, "t1", TicketInput{"t1"})
	refuses(t, LogCLI, "../t1", "<ticket> must match")
}
