package main

import "github.com/opvet/opvet/op"

// LogCLI is: hauler log t1
var LogCLI = op.CLI(Log, op.Command[TicketInput, LogResult]{
	Path:        []string{"log"},
	Positionals: []string{"ticket"},
})
