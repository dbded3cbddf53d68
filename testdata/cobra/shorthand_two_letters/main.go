// Panics at the definition because the shorthand is two letters long.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

const namespaceShort = "ns"

func main() {
	cmd := &cobra.Command{Use: "get"}
	cmd.Flags().StringP("namespace", namespaceShort, "", "namespace") // want `OP305 shorthand "ns" is more than one ASCII character`
	fmt.Println(cmd.Execute())
}
