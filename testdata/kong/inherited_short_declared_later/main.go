// kong misses the clash when the parent's flag is declared after the command, and -c then fills the parent's field.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type grammar struct {
	Deploy struct {
		Cluster string `short:"c"` // want `OP303 -c of "inherited_short_declared_later deploy" is also the shorthand of --config, inherited from "inherited_short_declared_later"`
	} `cmd:""`
	Config string `short:"c"`
}

func main() {
	var g grammar
	_, err := kong.Must(&g).Parse([]string{"deploy", "-c", "north"})
	fmt.Printf("%+v %v\n", g, err)
}
