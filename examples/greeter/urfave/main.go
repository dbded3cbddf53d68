// Command urfave offers an operation as a command of urfave/cli.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/opvet/opvet/examples/greeter/greet"
	"github.com/opvet/opvet/op"
)

func main() {
	cmd := &cli.Command{Name: greet.Op.Spec().Name, Usage: greet.Op.Spec().Description, Action: run, Flags: []cli.Flag{
		&cli.StringFlag{Name: "name", Usage: "Who to greet"},
		&cli.IntFlag{Name: "times", Usage: "How often", HideDefault: true},
	}}
	if cmd.Run(context.Background(), os.Args) != nil {
		os.Exit(2)
	}
}

func run(ctx context.Context, cmd *cli.Command) error {
	typed := map[string]any{} // only the flags that were typed, so that the others get their defaults
	for _, name := range cmd.LocalFlagNames() {
		typed[name] = cmd.Value(name)
	}
	arguments, _ := json.Marshal(typed) // strings and numbers always encode
	reply, err := greet.Op.CallJSON(ctx, "Hello", op.Request{Surface: "cli", Arguments: arguments})
	if err != nil {
		return cli.Exit(err, op.ErrorOf(err).Exit)
	}
	_, err = fmt.Print(reply.Text)
	return err
}
