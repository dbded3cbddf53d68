// Set returns an error for the name not yet defined, and the later definition then panics.
package main

import (
	"flag"
	"fmt"
)

const preferredWorkers = "4"

func main() {
	fmt.Println(flag.Set("workers", preferredWorkers)) // want `OP306 -workers is not a flag here, since it is defined only later`
	workers := flag.Int("workers", 1, "parallel jobs")
	flag.Parse()
	fmt.Println(*workers)
}
