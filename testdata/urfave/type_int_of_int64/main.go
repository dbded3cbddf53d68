// The limit reads as 0 without complaint because Int is used on an Int64Flag.
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{
		Name:  "app",
		Flags: []cli.Flag{&cli.Int64Flag{Name: "limit"}},
		Action: func(_ context.Context, cmd *cli.Command) error {
			fmt.Println("limit:", cmd.Int("limit")) // want `OP307 --limit is of type int64`
			return nil
		},
	}
	fmt.Println(app.Run(context.Background(), []string{"app", "--limit", "25"}))
}
