package reference_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

// A back-quoted command becomes the name of a flag's value only in the library's own list of flags.
func TestValueNamesInOwnHelp(t *testing.T) {
	program := func(help string) string {
		return `root, get := &cobra.Command{Use: "app"}, &cobra.Command{Use: "get", Run: func(c *cobra.Command, _ []string) { fmt.Println(c.Flags().GetString("zone")) }}
			get.Flags().String("zone", "", "see 'app get'")
			` + help + "\nroot.AddCommand(get)\n_ = root.Execute()"
	}
	shown := []string{`OP504 the help shows "--zone app get"`}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "cobra's help has it", Main: program(""), Finds: shown},
		{Says: "a template may have it", Main: program(`root.SetUsageTemplate("{{.LocalFlags.FlagUsages}}")`), Finds: shown},
		{Says: "or not", Main: program(`root.SetUsageTemplate("{{table .LocalFlags}}")`)},
		{
			Says: "a function may lead to it", Main: program(`root.SetHelpFunc(func(c *cobra.Command, _ []string) { list(c) })`), Finds: shown,
			Decls: "func list(c *cobra.Command) { fmt.Println(c.LocalFlags().FlagUsagesWrapped(80)) }",
		},
		{Says: "a copy of the command keeps that", Main: program(`root.SetUsageTemplate("{{table .LocalFlags}}"); root = new(*root)`)},
		{
			Says:  "a set that the program is not seen to parse has no help",
			Decls: `func Options(words []string) error { set := pflag.NewFlagSet("", 0); set.String("zone", "", "run 'app get'"); return set.Parse(words) }`,
		},
		{Says: "or list them by itself", Main: program(`root.SetUsageFunc(func(c *cobra.Command) error { c.Println(c.Short); return nil })`)},
	}, library.Pflag)
}
