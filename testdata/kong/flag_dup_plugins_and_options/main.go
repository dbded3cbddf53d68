// Flags come from plugins, an interface and a negation, and kong.New fails on the first that meets another.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type tracing struct {
	NoColor bool // want `OP301 --no-color of "flag_dup_plugins_and_options" is already defined`
}

type store interface{}

type disk struct {
	Dir string `kong:"name='http-addr'"` // want `OP301 --http-addr of "flag_dup_plugins_and_options" is already defined`
}

type serve struct {
	Port int `aliases:"c"` // want `OP303 -c of "flag_dup_plugins_and_options serve" is also the shorthand of --color, inherited from "flag_dup_plugins_and_options"`
}

func main() {
	var grammar struct {
		Color    bool `negatable:"" short:"c"`
		HTTPAddr string
		kong.Plugins
		Store store `embed:""`
	}
	grammar.Plugins = kong.Plugins{&tracing{}}
	grammar.Store = &disk{}
	_, err := kong.New(&grammar, kong.Vars{"version": "1"}, kong.DynamicCommand("serve", "", "", &serve{}))
	fmt.Println(err)
}
