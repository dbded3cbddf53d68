package main

import "github.com/opvet/opvet/op"

// StatusCLI is: hauler status --lane ci --status queued --status running
var StatusCLI = op.CLI(Status, op.Command[StatusInput, StatusResult]{
	Path:    []string{"status"},
	Aliases: []string{"ls"},
	Flags: map[string]op.Flag{
		"laneKey":  {Name: "lane", Short: "l"},
		"statuses": {Name: "status"},
		"tickets":  {Name: "ticket"},
	},
})
