package op

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/gosdk"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// serve models opmcp.Add.
func (l *lib) serve(c *eval.Call) eval.Value {
	c.Escape(c.Args[2])
	o, ok := c.Args[1].(*operation)
	if !ok {
		if c.Escape(c.Args[1]); l.InProgram {
			l.UnknownTool()
		}
		return nil
	}
	o.infer()
	t := o.Tool
	o.Claimed, o.Public, t.Registered, t.Resolves = true, o.Public || l.InProgram, true, true
	o.Served = append(o.Served, l.Here())
	if !slices.Contains(l.Model.Tools, t) { // a tool of another library had taken its place
		l.Model.Tools = append(l.Model.Tools, t)
	}
	l.Servers(c.Args[0], gosdk.ServerType, func(s *tool.Server) {
		s.Changes = append(s.Changes, model.Change{Tool: t, Name: t.Name, Moment: l.Now(), Place: l.Here()})
	})
	return nil
}

// schemas models Op.Schemas, with which a program serves an operation on a library of its own choice.
func (o *operation) schemas(*eval.Call) eval.Value {
	l := o.lib
	o.infer()
	o.Claimed = true
	fields := []eval.Field{{Name: "Input", Value: &adapter.Doc{Node: o.Tool.Input}}}
	if o.Tool.Output != nil {
		fields = append(fields, eval.Field{Name: "Result", Value: &adapter.Doc{Node: o.Tool.Output}})
	}
	// The tools that get these schemas are made after this call, and some are declared only by their own Later.
	l.Later(func() { l.Later(o.adoptTools) })
	return eval.Tuple{&eval.Struct{Type: adapter.StructType(library.Op, "Schemas"), Fields: fields}, eval.Nil{}}
}

// adoptTools makes the operation known as the one behind each tool of another library that has its name and its
// very schema. Such a tool then stands for the operation in Model.Tools, so that it is not listed twice.
func (o *operation) adoptTools() {
	m, own := o.lib.Model, o.Tool
	adopted := false
	for _, t := range m.Tools {
		if t.Operation == nil && t.Input == own.Input && own.Name.Known && t.Name.Is(own.Name.Text) {
			t.Operation, t.Defaults, adopted = o.Operation, true, true
			o.Public = o.Public || t.Reached && t.Claimed
			if t.Output == own.Output {
				t.Result = own.Result
			}
		}
	}
	if adopted && !own.Registered {
		m.Tools = slices.DeleteFunc(m.Tools, func(t *model.Tool) bool { return t == own })
	}
}

// callJSON models Op.CallJSON.
func (o *operation) callJSON(c *eval.Call) eval.Value {
	l := o.lib
	o.Claimed, o.Public = true, o.Public || l.InProgram
	if surface := l.Name(l.Field(c.Args[3], "Surface", nil)); surface.Given() && !slices.Contains(o.Surfaces, surface.Text) {
		o.Surfaces = append(o.Surfaces, surface.Text)
	}
	return c.Free()
}
