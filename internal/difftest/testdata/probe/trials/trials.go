// Package trials runs command lines, and records what comes of each.
package trials

import (
	"encoding/json"
	"io"
	"os"
	"strings"
)

// Programs holds the entry of each program, by name.
type Programs map[string]func(args []string, out io.Writer) error

// Run tries the command lines of trials.json, and prints them again with their outcomes.
func Run(programs Programs) {
	var trials []struct {
		Program, Failure, Output string
		Args                     []string
		Env                      bool
	}
	data, err := os.ReadFile("trials.json")
	check(err)
	check(json.Unmarshal(data, &trials))
	for i, t := range trials {
		check(os.Unsetenv("THIRD"))
		if t.Env {
			check(os.Setenv("THIRD", "red"))
		}
		var out strings.Builder
		if err := programs[t.Program](t.Args, &out); err != nil {
			trials[i].Failure = err.Error()
		}
		trials[i].Output = out.String()
	}
	check(json.NewEncoder(os.Stdout).Encode(trials))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
