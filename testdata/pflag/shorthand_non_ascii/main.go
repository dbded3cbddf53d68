// Panics at the definition because the shorthand is one letter but two bytes.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

const microShort = "µ"

func main() {
	pflag.BoolP("micro", microShort, false, "print microseconds") // want `OP305 shorthand "µ" is more than one ASCII character`
	pflag.Parse()
	fmt.Println("parsed")
}
