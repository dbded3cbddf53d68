package cobra_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestContract(t *testing.T) {
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says:  "cobra's validators give the number of arguments and their values",
		Decls: `func run(*cobra.Command, []string) {}`,
		Main: `root := &cobra.Command{Use: "app", Run: run}
	root.AddCommand(
		&cobra.Command{Use: "any", Run: run},
		&cobra.Command{Use: "exact FILE...", Run: run, Args: cobra.ExactArgs(12)},
		&cobra.Command{Use: "least FILE...", Run: run, Args: cobra.MinimumNArgs(20)},
		&cobra.Command{Use: "none", Run: run, Args: cobra.NoArgs},
		&cobra.Command{Use: "range FILE...", Run: run, Args: cobra.RangeArgs(1, 100)},
		&cobra.Command{Use: "shell NAME", Run: run, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"bash\tGNU", "zsh"}},
	)
	root.Execute()`,
		Shows: `command app
	arguments: none
	command app any
	command app exact
	arguments: 12
	command app least
	arguments: 20 or more
	command app none
	arguments: none
	command app range
	arguments: 1 to 100
	command app shell
	arguments: 1, one of bash|zsh`,
	}, {
		Says: "the program's own validator is tried, and what it checks besides the number is marked",
		Decls: `func run(*cobra.Command, []string) {}
	func pairOrNone(_ *cobra.Command, args []string) error {
		if len(args) != 0 && len(args) != 2 {
			return errors.New("want two")
		}
		return nil
	}
	func path(cmd *cobra.Command, args []string) error {
		if err := cobra.ExactArgs(1)(cmd, args); err != nil {
			return err
		}
		_, err := os.Stat(args[0])
		return err
	}`,
		Main: `root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "diff", Run: run, Args: pairOrNone}, &cobra.Command{Use: "open FILE", Run: run, Args: path})
	root.Execute()`,
		Shows: `command app
	command app diff
	arguments: 0 to 2, but not 1
	command app open
	arguments: 1, checked further`,
	}, {
		Says: "groups of flags, hidden and deprecated commands, and a version flag that yields its shorthand",
		Main: `root := &cobra.Command{Use: "app", Version: "1"}
	root.Flags().BoolP("verbose", "v", false, "")
	root.Flags().Bool("quiet", false, "")
	root.MarkFlagsMutuallyExclusive("verbose", "quiet")
	root.MarkFlagsOneRequired("verbose", "quiet")
	root.AddCommand(&cobra.Command{Use: "old", Hidden: true, Deprecated: "use new"})
	root.Execute()`,
		Shows: `command app
	--quiet bool
	--verbose, -v bool
	--version bool built in
	at most one of: --verbose --quiet
	at least one of: --verbose --quiet
	command app old (hidden, deprecated)`,
	}, {
		Says: "help, examples and the validator keep their places",
		Main: `(&cobra.Command{
		Use: "app FILE",
		Long: "Reads a file.",
		Example: "app notes.txt",
		Args: cobra.ExactArgs(1),
		Run: func(*cobra.Command, []string) {},
	}).Execute()`,
		Check: func(t *testing.T, m *model.Model) {
			c := m.Commands[0]
			if !c.Usage.Is("app FILE") || !c.Help.Is("Reads a file.") || !c.Example.Is("app notes.txt") || c.Runnable != model.Yes {
				t.Errorf("the contract is %+v", c.Contract)
			}
			for i, at := range []model.Loc{c.Help.At, c.Example.At, c.Args.At} {
				if want := c.Usage.At.Line + 1 + int32(i); at.Line != want {
					t.Errorf("place %d is on line %d, want %d", i, at.Line, want)
				}
			}
		},
	}}, library.Pflag)
}

func TestFlags(t *testing.T) {
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says: "persistent flags are in Flags only once cobra has merged them, which Find does",
		Main: `root := &cobra.Command{Use: "app"}
	root.PersistentFlags().String("early", "", "")
	root.PersistentFlags().String("found", "", "")
	root.Flags().GetString("early")
	root.Find(os.Args[1:])
	root.Flags().GetString("found")
	root.Execute()`,
		Finds: []string{"OP306 --early"},
	}, {
		Says: "InitDefaultHelpFlag and InitDefaultVersionFlag define their flags at once",
		Main: `root := &cobra.Command{Use: "app", Version: "1"}
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	root.Flags().Bool("help", false, "")
	root.Flags().BoolP("verbose", "v", false, "")
	root.Execute()`,
		Finds: []string{"OP301 --help", "OP302 -v"},
	}, {
		Says: "with EnableTraverseRunHooks the hooks of all ancestors run",
		Main: `cobra.EnableTraverseRunHooks = true
	root := &cobra.Command{Use: "app", PersistentPreRun: func(cmd *cobra.Command, _ []string) { cmd.Flags().String("stage", "", "") }}
	root.AddCommand(&cobra.Command{
		Use: "sync", PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(cmd *cobra.Command, _ []string) { cmd.Flags().GetString("stage") },
	})
	root.Execute()`,
		Shows: `command app
	command app sync`,
	}, {
		Says: "calls that only read the tree leave it closed",
		Main: `root := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { cmd.Flags().GetBool("missing") }}
	root.Find(os.Args[1:])
	root.Flags().VisitAll(func(f *pflag.Flag) { fmt.Println(f.Name) })
	root.GenBashCompletion(os.Stdout)
	fmt.Println(root, root.UsageString(), root.Commands())
	fmt.Fprintf(os.Stderr, "%v", root.Flags())
	root.Execute()`,
		Shows: `command app`,
		Finds: []string{"OP306 --missing"},
	}}, library.Pflag)
}

func TestTree(t *testing.T) {
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says: "the program's own help command is a subcommand of the root, and inherits its flags",
		Main: `root, help := &cobra.Command{Use: "app"}, &cobra.Command{Use: "help"}
	root.PersistentFlags().StringP("config", "c", "", "")
	help.Flags().BoolP("compact", "c", false, "")
	root.AddCommand(&cobra.Command{Use: "status"})
	root.SetHelpCommand(help)
	root.Execute()`,
		Shows: `command app
	--config, -c string persistent
	command app help
	--compact, -c bool
	command app status`,
		Finds: []string{"OP303 -c"},
	}, {
		Says: "the help command's group must exist too",
		Main: `root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "status"})
	root.SetHelpCommandGroupID("other")
	root.Execute()`,
		Finds: []string{`OP309 group "other"`},
	}, {
		Says: "with EnableCaseInsensitive siblings meet in any case",
		Main: `cobra.EnableCaseInsensitive = true
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{Use: "list", Aliases: []string{"l"}})
	root.AddCommand(&cobra.Command{Use: "log", Aliases: []string{"L"}})
	root.Execute()`,
		Finds: []string{`OP308 "L"`},
	}, {
		Says: "a tree that a hook builds and executes is a tree of its own, with all its flags",
		Decls: `func session(*cobra.Command, []string) {
		root, list := &cobra.Command{Use: "remote"}, &cobra.Command{Use: "list"}
		list.Flags().Bool("all", false, "")
		root.AddCommand(list)
		root.Execute()
	}`,
		Main: `(&cobra.Command{Use: "app", Run: session}).Execute()`,
		Shows: `command app
	command remote
	command remote list
	--all bool`,
		Check: func(t *testing.T, m *model.Model) {
			line := m.CommandLine()
			if !line.Roots[0].InProgram || line.Roots[1].InProgram || !line.Incomplete {
				t.Error("the inner tree is taken for the program's own command line, or is dropped in silence")
			}
		},
	}, {
		Says: "a hook that builds the whole tree again comes to an end",
		Decls: `func tree() *cobra.Command {
		root := &cobra.Command{Use: "app"}
		root.AddCommand(&cobra.Command{Use: "shell", Run: func(*cobra.Command, []string) { tree().Execute() }})
		return root
	}`,
		Main: `tree().Execute()`,
		Shows: `command app
	command app shell`,
	}, {
		Says: "a flag is inherited at any depth",
		Main: `root := &cobra.Command{Use: "app"}
	root.PersistentFlags().BoolP("verbose", "v", false, "")
	leaf := root
	for range 300 {
		child := &cobra.Command{Use: "down"}
		leaf.AddCommand(child)
		leaf = child
	}
	leaf.Flags().BoolP("volume", "v", false, "")
	root.Execute()`,
		Finds: []string{"OP303 -v"},
	}, {
		Says: "levels that share their commands are listed only so often, from the top, and that is said",
		Main: `root := &cobra.Command{Use: "app"}
	level := []*cobra.Command{root}
	for range 24 {
		next := []*cobra.Command{{Use: "left"}, {Use: "right"}}
		for _, parent := range level {
			parent.AddCommand(next...)
		}
		level = next
	}
	root.Execute()`,
		Check: adaptertest.CutShort,
	}}, library.Pflag)
}
