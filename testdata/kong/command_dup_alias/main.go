// kong accepts two commands with the alias "s" and picks the first.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type grammar struct {
	Start struct{} `cmd:"" aliases:"s"`
	Stop  struct{} `cmd:"" aliases:"s"` // want `OP308 "s" of "command_dup_alias stop" is already an alias of "start"`
}

func main() {
	ctx, err := kong.Must(&grammar{}).Parse([]string{"s"})
	fmt.Println(ctx.Command(), err)
}
