package difftest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
)

// terms is the plan of one command's contract, in no library's terms.
type terms struct {
	flags       []term
	least, most int // arguments; most is -1 for any number
	values      bool
	exclusive   bool // its first two flags exclude each other
	oneRequired bool // and one of them is needed
	together    bool // its last two go together
	version     bool
}

type term struct {
	name                                 string
	required, hidden, enum, implied, env bool
}

// colours are the words that command lines use. An enum takes all but the last.
var colours = []string{"red", "green", "blue"}

const colourList = `[]string{"red", "green"}`

func (p *program) terms() terms {
	t := terms{least: p.IntN(3), values: p.oneIn(3), exclusive: p.oneIn(2), together: p.oneIn(3), version: p.oneIn(2)}
	t.most, t.oneRequired = pick(p, -1, t.least, t.least+1), t.exclusive && p.oneIn(2)
	for i, name := range []string{"first", "second", "third", "fourth", "fifth"} {
		t.flags = append(t.flags, term{name, i == 2 && p.oneIn(2), p.oneIn(4), p.oneIn(3), p.oneIn(4), i == 2 && p.oneIn(2)})
	}
	return t
}

func when(cond bool, format string, args ...any) string {
	if !cond {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// colourCheck returns statements that return an error unless the string s is in the enum.
func (p *program) colourCheck() string {
	return pick(p,
		"switch s {\ncase \"red\", \"green\":\nreturn nil\n}\nreturn errors.New(s)",
		"if !slices.Contains("+colourList+", s) {\nreturn fmt.Errorf(\"%q\", s)\n}\nreturn nil",
		"for _, c := range "+colourList+" {\nif strings.EqualFold(c, s) {\nreturn nil\n}\n}\nreturn errors.New(s)",
		"if _, ok := map[string]int{\"red\": 1, \"green\": 2}[strings.ToLower(s)]; ok {\nreturn nil\n}\nreturn errors.New(s)",
	)
}

// The writers give the body of func Run(args []string, out io.Writer) error.
var contractWriters = map[string]func(*program, terms) string{"cobra": cobraContract, "urfave2": urfave2Contract, "urfave3": urfave3Contract, "kong": kongContract}

func cobraContract(p *program, t terms) string {
	validator := fmt.Sprintf("cobra.RangeArgs(%d, %d)", t.least, t.most)
	switch {
	case p.oneIn(2):
		validator = fmt.Sprintf("func(_ *cobra.Command, args []string) error {\nif n := len(args); n < %d %s {\nreturn errors.New(\"count\")\n}\nreturn nil\n}", t.least, when(t.most >= 0, "|| n > %d", t.most))
	case t.most < 0:
		validator = fmt.Sprintf("cobra.MinimumNArgs(%d)", t.least)
	case t.most == t.least:
		validator = fmt.Sprintf("cobra.ExactArgs(%d)", t.least)
	}
	if t.values {
		validator = "cobra.MatchAll(" + validator + ", cobra.OnlyValidArgs)"
	}
	p.declare("type colour struct{}\nfunc (colour) String() string { return \"\" }\nfunc (colour) Type() string { return \"colour\" }\nfunc (colour) Set(s string) error {\n%s\n}", p.colourCheck())
	body := fmt.Sprintf("x := &cobra.Command{Use: \"app\", Args: %s, ValidArgs: %s, Version: %q, Run: func(*cobra.Command, []string) {}}\n", validator, colourList, when(t.version, "1"))
	for _, f := range t.flags {
		body += when(f.enum, "x.Flags().Var(colour{}, %q, \"\")\n", f.name) + when(!f.enum, "x.Flags().String(%q, \"\", \"\")\n", f.name) +
			when(f.required, "_ = x.MarkFlagRequired(%q)\n", f.name) + when(f.implied, "x.Flags().Lookup(%q).NoOptDefVal = \"red\"\n", f.name) +
			when(f.hidden, pick(p, "_ = x.Flags().MarkHidden(%q)\n", "x.Flag(%q).Hidden = true\n", "_ = x.Flags().MarkDeprecated(%q, \"gone\")\n"), f.name)
	}
	return body + when(t.exclusive, "x.MarkFlagsMutuallyExclusive(\"first\", \"second\")\n") + when(t.oneRequired, "x.MarkFlagsOneRequired(\"first\", \"second\")\n") +
		when(t.together, "x.MarkFlagsRequiredTogether(\"fourth\", \"fifth\")\n") + "x.SetArgs(args)\nx.SetOut(out)\nx.SetErr(out)\nreturn x.Execute()"
}

func urfave2Contract(_ *program, t terms) string {
	flags := ""
	for _, f := range t.flags {
		flags += fmt.Sprintf("&cli.StringFlag{Name: %q, Required: %t, Hidden: %t%s},\n", f.name, f.required, f.hidden, when(f.env, `, EnvVars: []string{"THIRD"}`))
	}
	return fmt.Sprintf("return (&cli.App{Name: \"app\", Version: %q, Writer: out, ErrWriter: out, Flags: []cli.Flag{\n%s},\n"+
		"Action: func(*cli.Context) error { return nil }}).Run(append([]string{\"app\"}, args...))", when(t.version, "1"), flags)
}

func urfave3Contract(p *program, t terms) string {
	var flags []string
	for _, f := range t.flags {
		flags = append(flags, fmt.Sprintf("&cli.StringFlag{Name: %q, Required: %t, Hidden: %t%s%s}", f.name, f.required, f.hidden,
			when(f.env, `, Sources: cli.EnvVars("THIRD")`), when(f.enum, ", Validator: func(s string) error {\n%s\n}", p.colourCheck())))
	}
	fields := ""
	if t.exclusive {
		fields = fmt.Sprintf("MutuallyExclusiveFlags: []cli.MutuallyExclusiveFlags{{Required: %t, Flags: [][]cli.Flag{{%s}, {%s}}}},\n", t.oneRequired, flags[0], flags[1])
		flags = flags[2:]
	}
	fields += when(t.most != 0, "Arguments: []cli.Argument{&cli.StringArgs{Name: \"files\", Min: %d, Max: %d}},\n", t.least, t.most)
	return fmt.Sprintf("return (&cli.Command{Name: \"app\", Version: %q, Writer: out, ErrWriter: out, %sFlags: []cli.Flag{%s},\n"+
		"Action: func(context.Context, *cli.Command) error { return nil }}).Run(context.Background(), append([]string{\"app\"}, args...))",
		when(t.version, "1"), fields, strings.Join(flags, ", "))
}

func kongContract(_ *program, t terms) string {
	fields := ""
	for i, f := range t.flags {
		fields += fmt.Sprintf("F%d *string `name:%q%s%s%s%s%s%s`\n", i, f.name, when(f.required || t.oneRequired && i < 2, ` required:""`), when(f.hidden, ` hidden:""`),
			when(f.enum, ` enum:"red,green"`), when(f.env, ` env:"THIRD"`), when(t.exclusive && i < 2, ` xor:"x"`), when(t.together && i > 2, ` and:"a"`))
	}
	for i := range max(t.least, t.most) {
		fields += fmt.Sprintf("A%d string `arg:\"\"%s`\n", i, when(i >= t.least, ` optional:""`))
	}
	fields += when(t.most < 0, "Rest []string `arg:\"\" optional:\"\"`\n")
	return fmt.Sprintf("_, err := kong.Must(&struct {\n%s}{}, kong.Name(\"app\"), kong.Writers(out, out), kong.Exit(func(int) {})).Parse(args)\nreturn err", fields)
}

// A trial is one command line for one program, and what came of it.
type trial struct {
	Program string
	Args    []string
	Env     bool // THIRD is set
	Failure string
	Output  string
}

func (p *program) trial() trial {
	t := trial{Program: p.folder(), Args: []string{}, Env: p.oneIn(3)}
	for _, name := range []string{"first", "second", "third", "fourth", "fifth"} {
		if p.oneIn(2) {
			t.Args = append(t.Args, "--"+name+"="+pick(p, append(colours, "red", "green", "red")...))
		}
	}
	for range p.IntN(4) {
		t.Args = append(t.Args, pick(p, append(colours, "red", "green")...))
	}
	// A flag without its value goes last, where it can take no other word. urfave/cli v2 parses no flag after an argument.
	if p.oneIn(5) && p.library != "urfave2" {
		t.Args = append(t.Args, "--fifth")
	}
	return t
}

// accepts predicts, from what inspect says of a command alone, whether it takes a command line.
func (c *listedCommand) accepts(t trial) bool {
	given, count := map[string]bool{}, 0
	for _, word := range t.Args {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		if !strings.HasPrefix(word, "--") {
			if count++; len(c.Args.Choices) > 0 && !slices.Contains(c.Args.Choices, word) {
				return false
			}
			continue
		}
		i := slices.IndexFunc(c.Flags, func(f listedFlag) bool { return f.Name == name })
		switch {
		case i < 0:
			return false
		case c.Flags[i].Builtin:
			return true
		case !hasValue && c.Flags[i].Implied == "", hasValue && len(c.Flags[i].Choices) > 0 && !slices.Contains(c.Flags[i].Choices, value):
			return false
		}
		given[name] = true
	}
	for _, f := range c.Flags {
		if f.Required && !given[f.Name] && (!t.Env || !slices.Contains(f.Env, "THIRD")) {
			return false
		}
	}
	for _, group := range c.Groups {
		n := len(slices.DeleteFunc(slices.Clone(group.Flags), func(name string) bool { return !given[name] }))
		if group.Rule == "exclusive" && n > 1 || group.Rule == "one_required" && n == 0 || group.Rule == "together" && n > 0 && n < len(group.Flags) {
			return false
		}
	}
	return count >= c.Args.Min && (c.Args.Max == nil || count <= *c.Args.Max)
}

// TestContractsPredictRuns demands that what inspect says of arguments, choices, groups, optional values,
// environment variables and --version tells exactly which command lines run, and of hidden flags which the help shows.
func TestContractsPredictRuns(t *testing.T) {
	dir, names := newModule(t), []string{"cobra", "urfave2", "urfave3", "kong"}
	imports, table := map[string]string{"trials": modulePath + "/probe/trials"}, ""
	var trials []trial
	for i := range uint64(*count) {
		id := *seed + i
		p := &program{Rand: rand.New(rand.NewPCG(id, 2)), id: id, library: names[id%uint64(len(names))]}
		p.declare("func Run(args []string, out io.Writer) error {\n%s\n}", contractWriters[p.library](p, p.terms()))
		harness.Write(t, filepath.Join(dir, "apart", p.folder(), "run.go"), goFile(p.folder(), p.files[0].String(), libraries[p.library].imports))
		imports[p.folder()], table = modulePath+"/apart/"+p.folder(), table+fmt.Sprintf("%q: %[1]s.Run,\n", p.folder())
		trials = append(trials, trial{Program: p.folder(), Args: []string{"--help"}}, trial{Program: p.folder(), Args: []string{"--version"}})
		for range 60 {
			trials = append(trials, p.trial())
		}
	}
	data, err := json.Marshal(trials)
	if err != nil {
		t.Fatal(err)
	}
	harness.Write(t, filepath.Join(dir, "trials.json"), string(data))
	harness.Write(t, filepath.Join(dir, "together", "main.go"), goFile("main", "func main() {\ntrials.Run(trials.Programs{\n"+table+"})\n}\n", imports))
	harness.Decode(t, harness.Go(t, dir, nil, "run", "-mod=mod", "./together"), &trials)

	var s surface
	harness.Decode(t, harness.Opvet(t, dir, "inspect", "--format", "json", "./apart/..."), &s)
	commands := map[string]*listedCommand{}
	for _, c := range s.Commands {
		commands[filepath.Base(filepath.Dir(c.File))] = c
	}
	accepted, failed := 0, map[string]bool{}
	for _, tried := range trials {
		c, problem := commands[tried.Program], ""
		switch {
		case c == nil || c.Args.Partial:
			problem = "opvet does not know the command, or not all that it accepts"
		case slices.Contains(tried.Args, "--help"):
			for _, f := range c.Flags {
				if strings.Contains(tried.Output, "--"+f.Name) == f.Hidden {
					problem = fmt.Sprintf("--%s is hidden: %t, but the help is:\n%s", f.Name, f.Hidden, tried.Output)
				}
			}
		case c.accepts(tried) != (tried.Failure == ""):
			problem = fmt.Sprintf("%q (THIRD set: %t) is taken to run: %t, but its error is %q", tried.Args, tried.Env, c.accepts(tried), tried.Failure)
		case tried.Failure == "":
			accepted++
		}
		if problem != "" && !failed[tried.Program] {
			failed[tried.Program] = true
			t.Errorf("-seed %s -programs 1: %s", tried.Program[1:], problem)
		}
	}
	if t.Logf("%d of %d command lines ran", accepted, len(trials)); *count >= 32 && (accepted < len(trials)/10 || accepted > len(trials)*9/10) {
		t.Error("the round tests only one side")
	}
}
