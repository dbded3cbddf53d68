// "app ls" panics: a tag on a blank field names the command, and a table gives it -o twice through a method's name.
package main

import (
	"reflect"

	"github.com/spf13/cobra"
)

type Base struct{}

type (
	list struct {
		Base `cmd:"-"`
		_    bool `cmd:"ls"`
	}
	remove struct {
		Base `cmd:"-"`
		_    bool `cmd:"rm"`
	}
)

func command(v any) *cobra.Command {
	cmd, t := new(cobra.Command), reflect.TypeOf(v)
	for i := range t.NumField() {
		if name, ok := t.Field(i).Tag.Lookup("cmd"); ok {
			cmd.Use = name
		}
	}
	return cmd
}

func define(cmd *cobra.Command, method string, args ...any) {
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	reflect.ValueOf(cmd.Flags()).MethodByName(method).Call(in)
}

func main() {
	root, ls := &cobra.Command{Use: "app"}, command(list{})
	root.AddCommand(ls, command(remove{}))
	define(ls, "StringVarP", new(string), "output", "o", "", "format")
	define(ls, "BoolVarP", new(bool), "old", "o", false, "old ones too") // want `OP302 -o of --old in "app ls"`
	_ = root.Execute()
}
