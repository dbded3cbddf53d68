package main

import "github.com/opvet/opvet/op"

// ResultCLI is: hauler result t1
var ResultCLI = op.CLI(Result, op.Command[TicketInput, JobResult]{
	Path:        []string{"result"},
	Positionals: []string{"ticket"},
})
