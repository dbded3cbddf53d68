// Final spellings meet each other, the automatic flags, and what the tree has by the time of Mount.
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

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "")
	root.PersistentFlags().Bool("json", false, "")
	root.AddCommand(&cobra.Command{Use: "list", Aliases: []string{"ls"}})
	opcobra.Mount(root, op.CLI(declare("a"), command{Flags: flags{
		"ticket": {Name: "config"},   // want `OP301 --config of "app a", for key "ticket", shadows the persistent flag of "app"`
		"limit":  {Name: "lane-key"}, // want `OP301 --lane-key of "app a" spells key "limit", and already spells key "laneKey"`
	}}), nil)
	opcobra.Mount(root, op.CLI(declare("b"), command{Flags: flags{
		"ticket":  {Short: "c"}, // want `OP303 -c of "app b", for --ticket, is also the shorthand of --config`
		"laneKey": {Short: "l"},
		"limit":   {Short: "l"},   // want `OP302 -l of "app b" is the shorthand of both --lane-key and --limit`
		"argv":    {Short: "arg"}, // want `OP305 shorthand "arg" of --argv`
	}}), nil)
	opcobra.Mount(root, op.CLI(declare("c"), command{Flags: flags{
		"ticket": {Name: "yes"}, // want `OP304 --yes of "app c", for key "ticket", is an automatic flag`
		"limit":  {Short: "h"},  // want `OP304 -h of "app c"`
	}}), nil)
	opcobra.Mount(root, op.CLI(declare("ls"), command{}), nil) // want `OP308 "app ls", which operation "ls" asks for, already runs the command "list"`
	opcobra.Mount(root, op.CLI(declare("d"), command{Confirm: op.ConfirmNever, Flags: flags{
		"ticket":  {Name: "yes"},
		"laneKey": {Name: "config", Inherit: true},
	}}), nil)
	opcobra.Mount(root, op.CLI(declare("e"), command{Aliases: []string{"d"}}), nil) // want `OP308 "app d", which operation "e" asks for`
	_ = root.Execute()
}
