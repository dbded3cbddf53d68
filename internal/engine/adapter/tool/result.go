package tool

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// describeResults records the results of a tool that has an output schema, on the paths where its handler succeeds.
func (c *invocation) describeResults(results eval.Value, success model.Guard) {
	tuple, ok := results.(eval.Tuple)
	if !ok || c.tool.Output == nil {
		return
	}
	c.Under(success, func() {
		c.Do(c.Narrow(tuple[0]), func(result eval.Value) {
			c.Do(c.Load(result), func(result eval.Value) {
				s, ok := result.(*eval.Struct)
				if !ok || !slices.Contains(resultTypes, s.Type.Name) || asksForInput(s) || c.On(c.Field(s, "IsError", ir.Basic(reflect.Bool))) != model.No {
					c.tool.Results = append(c.tool.Results, model.ToolResult{Structured: new(jsonv.Node)})
					return
				}
				c.Do(c.Field(s, "StructuredContent", nil), func(content eval.Value) {
					r := model.ToolResult{Place: model.Place{At: s.At}}
					if content != (eval.Nil{}) {
						r.Structured = c.JSON(content)
					}
					r.Proven, _ = c.Logic.Attempt(c.Guard, c.entry)
					c.tool.Results = append(c.tool.Results, r)
				})
			})
		})
	})
}

// asksForInput reports whether a result may be no answer yet, but a request to the client for more.
func asksForInput(result *eval.Struct) bool {
	return slices.ContainsFunc(result.Fields, func(f eval.Field) bool {
		return !slices.Contains([]string{"Content", "StructuredContent", "IsError", "Meta", "Result"}, f.Name)
	})
}
