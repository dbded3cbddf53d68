package main

import (
	"time"

	"github.com/opvet/opvet/op"
)

// AwaitCLI is: hauler await --timeout 90s t1
var AwaitCLI = op.CLI(Await, op.Command[AwaitInput, JobResult]{
	Path:        []string{"await"},
	Description: "Wait until a job has finished, and exit with its status",
	Positionals: []string{"ticket"},
	Flags: map[string]op.Flag{
		"timeoutMs": {Name: "timeout", Description: "Give up after this `duration`, such as 90s", Parse: milliseconds},
	},
	ExitCode: func(r JobResult) int { return *r.ExitCode },
})

func milliseconds(word string) (any, error) {
	d, err := time.ParseDuration(word)
	return d.Milliseconds(), err
}
