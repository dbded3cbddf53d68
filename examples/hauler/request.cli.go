package main

import (
	"context"
	"path/filepath"

	"github.com/opvet/opvet/op"
)

// RequestCLI takes the command to queue as its last words.
var RequestCLI = op.CLI(Request, op.Command[RequestInput, RequestResult]{
	Path:        []string{"request"},
	Aliases:     []string{"run"},
	Positionals: []string{"argv"},
	Examples:    []string{"hauler request --after t1,t2 -- go vet ./..."},
	Flags: map[string]op.Flag{
		"argv":    {Name: "command"},
		"cwd":     {Short: "C", Optional: true, Description: "The `folder` to run in (default the current one)"},
		"laneKey": {Name: "lane", Short: "l"},
		"after":   {Split: ","},
	},
	Confirm: op.ConfirmNever,
	// A server has no current folder that means anything to its client, but a shell has.
	MapInput: func(_ context.Context, in *RequestInput) (err error) {
		in.Cwd, err = filepath.Abs(in.Cwd)
		return err
	},
})
