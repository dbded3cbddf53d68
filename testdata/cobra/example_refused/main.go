// Each marked line of the help fails when it is typed; the others run.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\t' }), "")
}

const copyExample = "" +
	"  %[1]s copy a b\n" +
	"  %[1]s copy a\n" + // want `OP501 the example fails: "boxes copy" takes 2 arguments, not 1`
	"  %[1]s copy --wait 5 a b\n" // want `OP501 .* --wait of "boxes copy" takes a duration`

func main() {
	run := func(cmd *cobra.Command, args []string) { fmt.Println(cmd.Flags(), args) }
	root := &cobra.Command{Use: "boxes", Long: "boxes keeps things.\n\nStart with:\n  boxes list --every"} // want `OP501 .* "boxes list" has no flag --every`
	list := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Args: cobra.NoArgs, Run: run, Example: tidy(`
		# As tar --list does
		$ DEBUG=1 sudo boxes ls -an5 \
			--limit=$(nproc --all) | sort --reverse
		$ boxes list --limit <count> [--all]
		$ boxes list --gone
		Error: unknown flag: --gone
	`)}
	list.Flags().BoolP("all", "a", false, "")
	list.Flags().IntP("limit", "n", 0, "")
	copying := &cobra.Command{Use: "copy FROM TO", Args: cobra.ExactArgs(2), Run: run, Example: fmt.Sprintf(copyExample, root.Name())}
	copying.Flags().Duration("wait", 0, "")
	move := &cobra.Command{Use: "move", Run: run, Example: "boxes copy a b"} // want `OP501 the only example of "boxes move" runs "boxes copy"`
	//opvet:ignore OP501 it shows what the next release takes
	pack := &cobra.Command{Use: "pack", Run: run, Example: `
		boxes pack --tight`}
	// The first piece of an example is not all of it.
	seal := &cobra.Command{Use: "seal", Run: run, Example: explained(step("Do this after `boxes list`.", "$ boxes seal"))}
	root.AddCommand(list, copying, move, pack, seal)
	_ = root.Execute()
}

func step(why, line string) []string { return []string{why, line} }

func explained(pieces []string) string {
	text := ""
	for _, piece := range pieces {
		text += fmt.Sprintf("  %s\n", piece)
	}
	return text
}
