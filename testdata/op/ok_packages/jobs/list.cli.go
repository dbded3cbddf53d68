package jobs

import (
	"time"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"

	"example.com/cases/op/ok_packages/kit"
)

var Common = map[string]op.Flag{"region": {Inherit: true}, "timeout": {Default: 2 * time.Second}}

var (
	ListCLI = op.CLI(List, op.Command[Input, any]{Path: []string{"job", "list"}, Flags: Common})
	ShowCLI = kit.At(Show, "job", "show")
	JobCLI  = kit.At(Job)
)

func Mount(parent *cobra.Command) { opcobra.Mount(parent, ListCLI, nil) }
