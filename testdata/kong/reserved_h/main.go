// kong.New accepts the short flag, but -h still means help, so "-h db" fails with an unexpected argument.
package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type grammar struct {
	Host string `short:"h"` // want `OP304 -h of --host is also the shorthand of the --help that kong adds`
}

func main() {
	var g grammar
	_, err := kong.Must(&g).Parse([]string{"-h", "db"})
	fmt.Printf("%+v %v\n", g, err)
}
