// Houserule is a linter with one rule of a team's own: a command that has --force also has --dry-run.
package main

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/model"
)

var dryRun = &check.Rule{
	Info: check.Info{Code: "TEAM1", Name: "dry-run", Severity: check.Error, Summary: "a command with --force has no --dry-run"},
	Run: func(p *check.Pass) {
		for command := range p.CommandLine().All() {
			named := func(name string) int {
				return slices.IndexFunc(command.Flags, func(flag model.Listed) bool { return flag.Key == name })
			}
			// Nothing is missing from a command that may have more flags than opvet can see.
			if force := named("force"); force >= 0 && named("dry-run") < 0 && len(command.MoreFlags) == 0 {
				p.Report(check.Report{
					Message: fmt.Sprintf("%q has --force, but no --dry-run", command.Path()),
					Parties: []check.Party{{Place: command.Flags[force].Name.Place}},
				})
			}
		}
	},
}

var analyzer = analyzers.Custom("houserule", "check our own rules for commands", dryRun)

func main() { singlechecker.Main(analyzer) }
