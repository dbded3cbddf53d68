// Panics in the second AddFlags call because two options structs both claim -p.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

type listenOptions struct{ port int }

func (o *listenOptions) AddFlags(fs *pflag.FlagSet) {
	fs.IntVarP(&o.port, "port", "p", 8080, "port to listen on")
}

type accountOptions struct{ profile string }

func (o *accountOptions) AddFlags(fs *pflag.FlagSet) {
	fs.StringVarP(&o.profile, "profile", "p", "", "account profile") // want `OP302 -p of --profile in "serve" is already the shorthand of --port`
}

func main() {
	var opts struct {
		listen  listenOptions
		account accountOptions
	}
	cmd := &cobra.Command{Use: "serve"}
	opts.listen.AddFlags(cmd.Flags())
	opts.account.AddFlags(cmd.Flags())
	fmt.Println(cmd.Execute())
}
