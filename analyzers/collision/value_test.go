package collision_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

// siblings is a tree of the commands a and b, which run the given code and are then set up by more.
func siblings(runA, runB, more string) string {
	return `var n int
	_ = n
	a := &cobra.Command{Use: "a", Run: func(cmd *cobra.Command, _ []string) { ` + runA + ` }}
	b := &cobra.Command{Use: "b", Run: func(cmd *cobra.Command, _ []string) { ` + runB + ` }}
	root := &cobra.Command{Use: "app"}
	root.AddCommand(a, b)
	` + more + `
	_ = root.Execute()`
}

func TestSharedVariables(t *testing.T) {
	const show, define = "fmt.Println(n)", `a.Flags().IntVar(&n, "rows", 25, ""); b.Flags().IntVar(&n, "rows", 0, "")`
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "the last default is in force", Main: siblings(show, show, define), Finds: []string{`OP311 --rows has the variable of --rows of "app a"`}},
		{Says: "a command may ask whether its flag was given", Main: siblings(`fmt.Println(n, cmd.Flags().Changed("rows"))`, show, define)},
		{Says: "or put its default back", Main: siblings(`if n == 0 { n = 25 }; `+show, show, define)},
		{Says: "the last definition may restore it", Main: siblings(show, show, define+`; a.Flags().IntVar(&n, "limit", 25, ""); _ = b.MarkFlagRequired("rows")`)},
	})
}

func TestBindings(t *testing.T) {
	const show = `fmt.Println(viper.GetInt("rows"))`
	const define = `a.Flags().Int("rows", 0, ""); b.Flags().Int("rows", 0, "")
	`
	const bindApart = define + `_ = viper.BindPFlag("log.rows", a.Flags().Lookup("rows")); _ = viper.BindPFlags(b.Flags())`
	const bindBoth = define + `_ = viper.BindPFlags(a.Flags()); _ = viper.BindPFlag("ROWS", b.Flags().Lookup("rows"))`
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "keys are the same in any case", Main: siblings(show, show, bindBoth), Finds: []string{`OP312 the key "ROWS" is already bound to --rows of "app a"`}},
		{Says: "a hook may bind again", Main: siblings(`_ = viper.BindPFlags(cmd.Flags()); `+show, show, bindBoth)},
		{Says: "each instance has its own keys", Main: siblings(show, show, define+`_ = viper.New().BindPFlags(a.Flags()); _ = viper.BindPFlags(b.Flags())`)},
		{Says: "a key may never be asked for", Main: siblings("fmt.Println()", show, bindApart), Finds: []string{`OP104 --rows of "app a" is bound to the key "log.rows"`}},
		{Says: "any code may ask for it, or for its parent", Decls: `func work([]string) { fmt.Println(viper.GetStringMap("Log")) }`, Main: siblings("work(os.Environ())", show, bindApart)},
		{Says: "or decode all keys", Decls: `func work(v []string) { _ = viper.Unmarshal(&v) }`, Main: siblings("work(os.Environ())", show, bindApart)},
		{Says: "a flag that is not bound is not read", Main: siblings(show, show, define+`_ = viper.BindPFlags(b.Flags())`), Finds: []string{`OP104 --rows of "app a" is never bound to viper`}},
	}, library.Viper)
}

func TestHiddenHooks(t *testing.T) {
	hooks := func(own string) string {
		return `root.PersistentFlags().IntVar(&n, "level", 0, "")
		root.PersistentPreRun = func(*cobra.Command, []string) { fmt.Println(n) }
		a.PersistentPreRun = func(cmd *cobra.Command, args []string) { ` + own + ` }`
	}
	const work = "fmt.Println()"
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "the root's hook alone reads the variable", Main: siblings(work, work, hooks(work)), Finds: []string{`OP313 the PersistentPreRun of "app a" replaces the hook of "app", which alone reads --level`}},
		{Says: "the command may read it", Main: siblings("fmt.Println(n)", work, hooks(work))},
		{Says: "its hook may call the root's", Main: siblings(work, work, hooks("cmd.Root().PersistentPreRun(cmd, args)"))},
		{Says: "an empty hook is meant to hide it", Main: siblings(work, work, hooks(""))},
	})
}
