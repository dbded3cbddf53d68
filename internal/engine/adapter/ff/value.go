package ff

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// values models the constructors of ffval as the literals that they stand for.
var values = adapter.Funcs{
	"NewValue": newValue("Value"), "NewValueDefault": newValue("Value", "Default"), "NewEnum": newValue("Enum", "Valid"),
	"NewList": newValue("List"), "NewUniqueList": newValue("UniqueList"),
}

func newValue(typeName string, more ...string) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		s := &eval.Struct{Type: adapter.StructType(library.FFVal, typeName)}
		for i, field := range append([]string{"Pointer"}, more...) {
			s.Fields = append(s.Fields, eval.Field{Name: field, Value: c.Args[i]})
		}
		return c.NewPtr(s)
	}
}

// describeValue gives a flag what its Value says. One of ffval's is known by its type.
func (l *Library) describeValue(flag *model.Flag, value eval.Value) {
	box, ok := value.(*eval.Box)
	if !ok || box.Type.Base().PkgPath() != library.FFVal || len(box.Type.Base().Args) != 1 || l.IsSet(l.FieldOf(box.Value, "ParseFunc")) != model.No {
		flags.DescribeValue(l.Env, flag, value)
		return
	}
	t, initial := box.Type.Base(), l.FieldOf(box.Value, "Default")
	switch flag.Type = adapter.FlagType(t.Args[0]); t.Name {
	case library.FFVal + ".Value":
		flag.Implied = model.NewFlag(flag.Name, flag.Type).Implied
	case library.FFVal + ".Enum":
		valid := l.FieldOf(box.Value, "Valid")
		if items, known := l.Exact(valid); known && len(items) > 0 && initial == (eval.Nil{}) {
			initial = items[0]
		}
		l.SetChoices(flag, valid)
	default:
		flag.Type = adapter.FlagType(&ir.Type{Kind: reflect.Slice, Elem: t.Args[0]})
	}
	flag.Default = l.FlagDefault(initial, flag.Type)
	l.Bind(l.FieldOf(box.Value, "Pointer"))
	l.Escape(value)
}
