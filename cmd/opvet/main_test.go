package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"opvet": main})
}

// TestScripts runs testdata/script. Beside testscript's own commands, a script has:
//
//	module [PATH]      make the current folder a module that can import every library that opvet knows
//	fetch ARG...       run the go command with the network, to add another release of a library
//	exits N CMD ARG... run a command, and demand that exit status
//
// $OPVET is the path of the binary. No other command of a script uses the network.
func TestScripts(t *testing.T) {
	names := []string{"GOMODCACHE", "GOCACHE"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	binary, err := exec.LookPath("opvet")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"module": module, "fetch": fetch, "exits": exits},
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(strings.TrimSpace(string(values)), "\n") {
				env.Setenv(names[i], value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOFLAGS", "-buildvcs=false")
			env.Setenv("OPVET", binary)
			env.Setenv("OPVET_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
	})
}

// libraries is the module whose requirements scripts borrow.
var libraries = filepath.Join("..", "..", "testdata")

var downloadLibraries = sync.OnceValue(func() error {
	if out, err := exec.Command("go", "-C", libraries, "mod", "download").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

func module(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 1 {
		ts.Fatalf("usage: module [PATH]")
	}
	ts.Check(downloadLibraries())
	dir, err := filepath.Abs(libraries)
	ts.Check(err)
	file, err := modfile.Parse("go.mod", []byte(ts.ReadFile(filepath.Join(dir, "go.mod"))), nil)
	ts.Check(err)
	ts.Check(file.AddModuleStmt(append(args, "example.com/app")[0]))
	for _, r := range file.Replace {
		if modfile.IsDirectoryPath(r.New.Path) {
			ts.Check(file.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(dir, r.New.Path), ""))
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), modfile.Format(file.Syntax), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), []byte(ts.ReadFile(filepath.Join(dir, "go.sum"))), 0o600))
}

func fetch(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: fetch ARG...")
	}
	if out, err := exec.Command("go", append([]string{"-C", ts.MkAbs(".")}, args...)...).CombinedOutput(); err != nil {
		ts.Fatalf("%v: %s", err, out)
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N CMD ARG...")
	}
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
