// kong.New fails because a command may not redefine a flag of its parent.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type exportCmd struct {
	Format string // want `OP301 --format of "flag_dup_child_of_parent export" is also a flag of "flag_dup_child_of_parent"`
}

type grammar struct {
	Format string
	Export exportCmd `cmd:""`
}

func main() {
	_, err := kong.New(&grammar{})
	fmt.Println(err)
}
