// Panics on the third turn of the loop because the table lists --user twice.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

var settings = []struct{ name, usage string }{
	{"user", "account name"},
	{"database", "database name"},
	{"user", "owner of new tables"}, // want `OP301 --user of "migrate" is already defined`
}

func main() {
	cmd := &cobra.Command{Use: "migrate"}
	for _, s := range settings {
		cmd.Flags().String(s.name, "", s.usage)
	}
	fmt.Println(cmd.Execute())
}
