// kong.New fails because a type's Signature gives its command the name of another.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type remove struct{}

func (*remove) Signature() string { return `cmd:"" name:"rm"` }

type grammar struct {
	Rm     struct{} `cmd:""`
	Remove remove   // want `OP308 "rm" of "command_dup_signature rm" is already the name of another command`
}

func main() {
	_, err := kong.New(&grammar{})
	fmt.Println(err)
}
