// kong.New fails because an embedded field and a name tag both produce --log-level.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type Logging struct {
	LogLevel string
}

type grammar struct {
	Logging `embed:""`
	Level   string `name:"log-level"` // want `OP301 --log-level of "flag_dup_embedded" is already defined`
}

func main() {
	_, err := kong.New(&grammar{})
	fmt.Println(err)
}
