// Package kit wraps op, with arguments that only its callers know.
package kit

import (
	"context"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

func Query[In any](name string) *op.Op[any, In, any] {
	return op.New(op.Spec{Name: name, MCP: op.MCP{ReadOnly: true}}, func(context.Context, any, In) (any, error) { return nil, nil })
}

func At[In any](o *op.Op[any, In, any], path ...string) *op.Projection[any, In, any] {
	return op.CLI(o, op.Command[In, any]{Path: path})
}

func Mounter[In any](p *op.Projection[any, In, any]) func(*cobra.Command) {
	return func(parent *cobra.Command) { opcobra.Mount(parent, p, nil) }
}
