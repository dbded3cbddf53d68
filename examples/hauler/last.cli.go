package main

import "github.com/opvet/opvet/op"

// LastCLI is: hauler last --lane ci
var LastCLI = op.CLI(Last, op.Command[LastInput, JobResult]{
	Path:  []string{"last"},
	Flags: map[string]op.Flag{"laneKey": {Name: "lane", Short: "l"}},
})
