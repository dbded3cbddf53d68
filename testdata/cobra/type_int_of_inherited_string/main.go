// The port reads as 0 because GetInt is used on an inherited string flag and its error is discarded.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

const portFlag = "port"

var serveCmd = &cobra.Command{Use: "serve", Run: func(cmd *cobra.Command, _ []string) {
	port, _ := cmd.Flags().GetInt(portFlag) // want `OP307 --port is of type string`
	fmt.Println("port:", port)
}}

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().String(portFlag, "8080", "port")
	root.AddCommand(serveCmd)
	root.SetArgs([]string{"serve", "--port", "9000"})
	fmt.Println(root.Execute())
}
