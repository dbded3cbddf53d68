// Panics before main because an imported package has already put -debug on the global set.
package main

import (
	"flag"
	"fmt"

	"example.com/cases/flag/flag_dup_imported_package/tracing"
)

var debug = flag.Bool("debug", false, "log more") // want `OP301 -debug is already defined`

func main() {
	flag.Parse()
	fmt.Println(*debug, tracing.Enabled())
}
