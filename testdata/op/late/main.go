// What the program adds after Mount meets a projection's final spellings too.
package main

import (
	"context"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

type input struct {
	Ticket  string   `json:"ticket"`
	LaneKey string   `json:"laneKey,omitempty"`
	Limit   int      `json:"limit,omitempty" minimum:"1"`
	Argv    []string `json:"argv,omitempty"`
}

type (
	command = op.Command[input, any]
	flags   = map[string]op.Flag
)

func declare(name string) *op.Op[any, input, any] {
	return op.New(op.Spec{Name: name}, func(context.Context, any, input) (any, error) { return nil, nil })
}

func open(cmd *cobra.Command) (any, func(), error) {
	if _, err := cmd.Flags().GetBool("json"); err != nil {
		return nil, nil, err
	}
	_, err := cmd.Flags().GetString("stat") // want `OP306 .*stat`
	return nil, nil, err
}

func main() {
	root, jobs := &cobra.Command{Use: "app"}, &cobra.Command{Use: "jobs"}
	shared := declare("a")
	a := opcobra.Mount(root, op.CLI(shared, command{Flags: flags{
		"ticket":  {Short: "c"},    // want `OP303 -c of "app a" is also the shorthand of --config`
		"laneKey": {Name: "state"}, // want `OP301 --state of "app a", for key "laneKey", shadows the persistent flag of "app"`
	}}), open)
	a.Flags().Int("limit", 0, "") // want `OP301 --limit of "app a" is already defined`
	root.PersistentFlags().StringP("config", "c", "", "")
	root.PersistentFlags().String("state", "", "")
	root.AddCommand(&cobra.Command{Use: "a"})           // want `OP308 "a" of "app a" is already the name of another command`
	opcobra.Mount(jobs, op.CLI(shared, command{}), nil) // want `OP201 operation "a" has two projections in one tree, "app a" and "app jobs a"`
	root.AddCommand(jobs)
	_ = root.Execute()
}
