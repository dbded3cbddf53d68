// The marked advice fails with "unknown command" or "unknown flag".
package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "notes"}
	auth := &cobra.Command{Use: "auth", RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	auth.AddCommand(&cobra.Command{Use: "login", Run: func(*cobra.Command, []string) {}})
	root.AddCommand(auth, &cobra.Command{Use: "push", RunE: func(_ *cobra.Command, args []string) error {
		return errors.Join(
			errors.New("no credentials; run `notes login` first"),         // want `OP502 .* "notes" has no command "login"; did you mean "notes auth login"`
			fmt.Errorf("try %q, as %s", "notes auth logon", args),         // want `OP502 .* "notes auth" has no command "logon"; did you mean "login"`
			fmt.Errorf("run notes push %s --force to replace it", args),   // want `OP502 .* "notes push" has no flag --force`
			errors.New("notes needs a full clone; run `git fetch --all`"), // a sentence, and another program
			errors.New("`notes sync` was removed; use `notes push`"),
			fmt.Errorf("run 'notes %s' again", args),
		)
	}})
	_ = root.Execute()
}
