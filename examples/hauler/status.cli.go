package main

import "github.com/opvet/opvet/op"

// StatusCLI spells its lists in the singular, since their flags are repeated.
var StatusCLI = op.CLI(Status, op.Command[StatusInput, StatusResult]{
	Path:     []string{"status"},
	Aliases:  []string{"ls"},
	Examples: []string{"hauler status --lane ci --status queued --status running"},
	Flags: map[string]op.Flag{
		"laneKey":  {Name: "lane", Short: "l"},
		"statuses": {Name: "status"},
		"tickets":  {Name: "ticket"},
	},
})
