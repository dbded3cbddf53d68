// "app stop" is an unknown command: nothing calls the method that makes it.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

type app struct{}

func (app) start() *cobra.Command { return &cobra.Command{Use: "start"} }
func (app) stop() *cobra.Command  { return &cobra.Command{Use: "stop"} } // want `OP103 command "stop"`
func (app) extra() *cobra.Command { return &cobra.Command{Use: "extra"} }

var extras = make(chan interface{ extra() *cobra.Command }, 1)

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(app{}.start())
	if extras <- (app{}); len(os.Args) > 1 {
		root.AddCommand((<-extras).extra())
	}
	_ = root.Execute()
}
