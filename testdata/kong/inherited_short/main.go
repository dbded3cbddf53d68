// kong.New fails because a command reuses the short flag of its parent.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

var grammar struct {
	Config string `short:"c"`
	Deploy struct {
		Cluster string `short:"c"` // want `OP303 -c of "inherited_short deploy" is also the shorthand of --config, inherited from "inherited_short"`
	} `cmd:""`
}

func main() {
	_, err := kong.New(&grammar)
	fmt.Println(err)
}
