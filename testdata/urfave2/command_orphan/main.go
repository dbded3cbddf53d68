// Nobody can run "prune". A function that only other programs call adds "debug".
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

var (
	app   = &cli.App{Name: "app", Commands: []*cli.Command{image}}
	image = &cli.Command{Name: "image", Subcommands: []*cli.Command{{Name: "pull"}}}
	prune = &cli.Command{Name: "prune", Action: dump, Subcommands: []*cli.Command{{Name: "all"}}} // want `OP103 command "prune" is never added to a parent nor executed`
	debug = &cli.Command{Name: "debug"}
)

func dump(c *cli.Context) error { return json.NewEncoder(os.Stdout).Encode(c.Command) }

func EnableDebug() { app.Commands = append(app.Commands, debug) }

func main() {
	fmt.Println(app.Run(os.Args))
}
