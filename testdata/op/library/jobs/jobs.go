// Package jobs has a projection that cannot be mounted anywhere. // want package:"1 proven"
package jobs

import (
	"context"

	"github.com/opvet/opvet/op"
)

type Input struct {
	Lane string `json:"lane,omitempty"`
}

var List = op.New(op.Spec{Name: "list"}, func(context.Context, any, Input) (any, error) { return nil, nil })

var ListCLI = op.CLI(List, op.Command[Input, any]{Flags: map[string]op.Flag{
	"lane":  {Short: "l"},
	"lanes": {}, // want `OP202 Flags of "list" names "lanes"`
}})
