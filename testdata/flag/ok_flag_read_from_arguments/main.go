// The program looks for -plain among its arguments by itself, two calls away from os.Args.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
)

var plainFlag = "-plain"

func isPlain(args []string) bool { return slices.Contains(args, plainFlag) }

func greet(args []string) { fmt.Println("plain:", isPlain(args)) }

func main() {
	greet(os.Args)
	flag.Bool("plain", false, "use no colour")
	name := flag.String("name", "", "whom to greet")
	flag.Parse()
	fmt.Println(*name)
}
