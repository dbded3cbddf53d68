// Package reference holds the rules on text that contradicts the program: its help, its messages and its documents.
//
// Most of them compare the text of one package, or of a file that is no Go at all, with a program in another. So
// they do not run on a package's model, but on a Module: what all the packages at hand offer.
package reference

import (
	"github.com/opvet/opvet/analyzers/check"
)

// Rules are the package's rules.
var Rules = []*check.Rule{docsDrift, exampleInvalid, mentionUnknown, docsInvalid, usageMismatch}

// DocumentRules are those that read files other than Go source.
var DocumentRules = []check.Info{docsDrift.Info, docsInvalid.Info}

var exampleInvalid = &check.Rule{Info: check.Info{
	Code: "OP501", Name: "example-invalid", Severity: check.Error,
	Summary: "the program would refuse a command line in its own help, or a command's only example runs a sibling",
	Doc: "People and agents copy examples. Each line of the help that runs the program is read as a shell would read it, and then as the program's library would: " +
		"commands, aliases, flags, values, the number of arguments, required flags and groups of flags. " +
		"Placeholders such as `<name>`, `NAME` and `$NAME` stand for any word.\n\n" +
		"To silence a line inside a raw string, put the directive above the line on which the string begins.",
	Bad: `func main() {
	root := &cobra.Command{Use: "app", Example: "app --listen localhost", Run: func(cmd *cobra.Command, _ []string) {
		fmt.Println(cmd.Flags().GetString("listen-host"))
	}}
	root.Flags().String("listen-host", "", "address to bind")
	_ = root.Execute()
}`,
	Good: `func main() {
	root := &cobra.Command{Use: "app", Example: "app --listen-host localhost", Run: func(cmd *cobra.Command, _ []string) {
		fmt.Println(cmd.Flags().GetString("listen-host"))
	}}
	root.Flags().String("listen-host", "", "address to bind")
	_ = root.Execute()
}`,
}}

var mentionUnknown = &check.Rule{Info: check.Info{
	Code: "OP502", Name: "mention-unknown", Severity: check.Warning,
	Summary: "help, a message or a description tells the reader to use a command, flag or tool that does not exist",
	Doc: "Advice in an error outlives the command that it names. The rule reads the module's strings for quoted command lines, " +
		"for a flag that the reader is told to pass and that no command has, and for a tool or an argument that the reader is told to use and that the server lacks.\n\n" +
		"It spares a sentence that says the thing is gone, deprecated or not to be used.",
	Bad: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "login", Run: func(*cobra.Command, []string) {}})
	if root.Execute() != nil {
		fmt.Println("no credentials; run 'app signin' first")
	}
}`,
	Good: `func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "login", Run: func(*cobra.Command, []string) {}})
	if root.Execute() != nil {
		fmt.Println("no credentials; run 'app login' first")
	}
}`,
}}

var docsInvalid = &check.Rule{Info: check.Info{
	Code: "OP503", Name: "docs-invalid", Severity: check.Warning,
	Summary: "the program would refuse a command line in the module's Markdown, skill files, scripts or workflows",
	Doc: "The command lines in code blocks, code spans, shell scripts and the steps of workflows are checked as those of OP501 are. " +
		"The rule spares changelogs, release notes, blogs, proposals and upgrade guides, a line that is shown with its refusal, and a script that tests for a failure.\n\n" +
		"`<!-- opvet:ignore OP503 reason -->` silences the next block of Markdown, and `# opvet:ignore OP503 reason` a line of a script. " +
		"Only the `opvet` command reads these files, when it runs on a whole module.",
}}
