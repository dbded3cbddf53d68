package main

import "github.com/opvet/opvet/op"

// KillCLI is: hauler kill t1. It asks first, because the operation is not read-only.
var KillCLI = op.CLI(Kill, op.Command[TicketInput, JobResult]{
	Path:        []string{"kill"},
	Positionals: []string{"ticket"},
})
