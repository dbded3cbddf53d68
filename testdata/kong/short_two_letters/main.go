// kong.New fails because the short tag holds two letters.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type grammar struct {
	Namespace string `short:"ns"` // want `OP305 shorthand "ns" is more than one character`
}

func main() {
	_, err := kong.New(&grammar{})
	fmt.Println(err)
}
