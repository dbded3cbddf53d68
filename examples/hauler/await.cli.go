package main

import "github.com/opvet/opvet/op"

// AwaitCLI exits with the status of the job.
var AwaitCLI = op.CLI(Await, op.Command[AwaitInput, JobResult]{
	Path:        []string{"await"},
	Description: "Wait until a job has finished, and exit with its status",
	Positionals: []string{"ticket"},
	Examples:    []string{"hauler await --timeout 90s t1"},
	ExitCode:    func(r JobResult) int { return *r.ExitCode },
})
