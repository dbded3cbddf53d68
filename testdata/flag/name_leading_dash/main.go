// Panics at the definition because the name begins with a dash.
package main

import (
	"flag"
	"fmt"
)

const defaultLimit = 10

func main() {
	limit := flag.Int("-limit", defaultLimit, "rows to print") // want `OP305 flag name "-limit" begins with a dash`
	skip := flag.Int("skip", 0, "rows to leave out")
	flag.Parse()
	fmt.Println(*limit, *skip)
}
