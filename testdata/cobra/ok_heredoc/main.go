// It prints its help and its example, which are unindented by a library.
package main

import (
	"fmt"

	"github.com/MakeNowJust/heredoc/v2"
	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{
		Use: "jars",
		Long: heredoc.Docf(`Count jars.
			Use %[1]sjars%[1]s for:

			  - jam
		`, "`"),
		Example: heredoc.Doc(`
			# Count them
			$ jars
		`),
		Run: func(cmd *cobra.Command, _ []string) { fmt.Printf("%q %q\n", cmd.Long, cmd.Example) },
	}
	_ = root.Execute()
}
