package flags_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestPflag(t *testing.T) {
	adaptertest.Run(t, library.Pflag, []adaptertest.Spec{{
		Says: "a definition gives a name, a shorthand, a type and a default",
		Main: `pflag.IntP("port", "p", 80, "")
	pflag.Duration("wait", time.Minute, "")
	pflag.CountP("verbose", "v", "")
	pflag.Parse()`,
		Shows: `command app
	--port, -p int default 80
	--verbose, -v count alone "+1"
	--wait duration default "1m0s"`,
	}, {
		Says: "markers and the fields of a flag both count",
		Main: `pflag.String("color", "", "")
	pflag.Lookup("color").NoOptDefVal = "auto"
	pflag.Bool("debug", false, "")
	pflag.CommandLine.MarkHidden("debug")
	pflag.Bool("old", false, "")
	pflag.CommandLine.MarkDeprecated("old", "use --new")
	pflag.Parse()`,
		Shows: `command app
	--color string alone "auto"
	--debug bool hidden
	--old bool hidden, deprecated`,
	}, {
		Says: "a Value whose Set refuses all but some words has them as choices",
		Decls: `type level string
	func (l *level) String() string { return string(*l) }
	func (*level) Type() string { return "level" }
	func (l *level) Set(s string) error {
		switch strings.ToLower(s) {
		case "debug", "info":
			*l = level(s)
			return nil
		case "trace":
			return errors.New("no longer supported")
		}
		return errors.New("unknown level")
	}`,
		Main: `pflag.Var(new(level), "level", "")
	pflag.Parse()`,
		Shows: `command app
	--level level one of debug|info`,
	}, {
		Says: "a Value that takes other words too has no choices",
		Decls: `type jobs struct{ n int }
	func (*jobs) String() string { return "" }
	func (*jobs) Type() string { return "jobs" }
	func (j *jobs) Set(s string) (err error) {
		if s != "auto" {
			j.n, err = strconv.Atoi(s)
		}
		return err
	}`,
		Main: `pflag.Var(new(jobs), "jobs", "")
	pflag.Parse()`,
		Shows: `command app
	--jobs jobs`,
	}, {
		Says: "a flag with a computed name can be only what its prefix and its type allow",
		Main: `set := pflag.NewFlagSet("app", pflag.ExitOnError)
	set.String("log-"+os.Getenv("PART"), "", "")
	set.GetString("log-level")
	set.GetString("level")
	set.GetInt("log-size")`,
		Finds: []string{"OP306 --level", "OP306 --log-size"},
	}, {
		Says: "a merge skips a name that the set has, which matters only to a variable of its own",
		Main: `a, b := pflag.NewFlagSet("a", pflag.ExitOnError), pflag.NewFlagSet("b", pflag.ExitOnError)
	var n, m int
	a.IntVar(&n, "same", 0, "")
	b.IntVar(&n, "same", 0, "")
	a.IntVar(&n, "other", 0, "")
	b.IntVar(&m, "other", 0, "")
	a.AddFlagSet(b)`,
		Finds: []string{"OP301 --other"},
	}, {
		Says: "names meet as the set normalises them",
		Main: `set := pflag.NewFlagSet("app", pflag.ExitOnError)
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	set.Bool("dry-run", false, "")
	set.Bool("dry_run", false, "")`,
		Finds: []string{"OP301 --dry-run"},
	}, {
		Says: "a function that comes later joins names without a panic, and earlier reads have found their flags",
		Main: `set := pflag.NewFlagSet("app", pflag.ExitOnError)
	set.Bool("dry-run", false, "")
	set.Bool("dry_run", false, "")
	set.Bool("no_wait", false, "")
	set.MarkHidden("dry_run")
	set.MarkHidden("no_wait")
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	set.GetBool("no-wait")
	set.GetBool("dry_run")
	set.GetBool("wait")`,
		Finds: []string{"OP306 --wait"},
	}, {
		Says: "a read that has been seen to work excuses the next, however many others lie between",
		Main: `set := pflag.NewFlagSet("app", pflag.ExitOnError)
	set.Bool("other", false, "")
	if _, err := set.GetBool("maybe"); err == nil {
		for range 100 {
			set.GetBool("other")
		}
		set.GetBool("maybe")
	}`,
	}, {
		Says: "a Value of type bool needs NoOptDefVal to be a switch",
		Decls: `type on struct{}
	func (on) String() string { return "" }
	func (on) Set(string) error { return nil }
	func (on) Type() string { return "bool" }`,
		Main: `pflag.Var(on{}, "strip", "")
	pflag.CommandLine.VarPF(on{}, "crop", "", "").NoOptDefVal = "true"
	pflag.Parse()`,
		Finds: []string{"OP307 --strip"},
	}, {
		Says: "what is stored in a flag whose name is not known may be in any",
		Decls: `type on struct{}
	func (on) String() string { return "" }
	func (on) Set(string) error { return nil }
	func (on) Type() string { return "bool" }
	var names = make(chan string)`,
		Main: `pflag.Var(on{}, "strip", "")
	pflag.Lookup(<-names).NoOptDefVal = "true"
	pflag.Lookup(<-names).Hidden = true
	pflag.Parse()`,
		Check: func(t *testing.T, m *model.Model) {
			for _, set := range m.FlagSets {
				if found := set.Named("strip"); len(found) > 0 && found[0].Hidden == model.Unsure && found[0].Deprecated.Is("") {
					return
				}
			}
			t.Error("--strip is known to be shown, or may be deprecated")
		},
	}})
}

func TestStandard(t *testing.T) {
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{{
		Says: "the standard package stops at the first argument, and asks a Value whether it needs a value",
		Decls: `type on struct{}
	func (on) String() string { return "" }
	func (on) Set(string) error { return nil }
	func (on) IsBoolFlag() bool { return true }`,
		Main: `flag.Var(on{}, "trace", "")
	flag.Parse()`,
		Shows: `command app
	-trace ? alone "true"`,
		Check: func(t *testing.T, m *model.Model) {
			if got := m.CommandLine().Roots[0].FlagsFirst; got != model.Yes {
				t.Errorf("FlagsFirst is %v", got)
			}
		},
	}, {
		Says: "definitions on paths that exclude each other are one flag, with what they disagree on unknown",
		Main: `if os.Getenv("MODE") == "" {
		flag.Int("n", 1, "")
	} else {
		flag.Int("n", 2, "")
	}
	flag.Parse()`,
		Shows: `command app
	-n int default ?`,
	}})
}
