// kong.New fails because a field name and a name tag both produce the command "list".
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type grammar struct {
	List    struct{} `cmd:""`
	ListAll struct{} `cmd:"" name:"list"` // want `OP308 "list" of "command_dup_name list" is already the name of another command`
}

func main() {
	_, err := kong.New(&grammar{})
	fmt.Println(err)
}
