package cli

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/spelling"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CODE|name]",
		Short: "Print a rule's page, or list the rules",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rules := analyzers.Rules()
			if len(args) == 0 {
				table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
				for _, r := range rules {
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.Code, r.Name, r.Default(), r.Summary)
				}
				return table.Flush()
			}
			i := slices.IndexFunc(rules, func(r rule.Info) bool { return r.Is(args[0]) })
			if i < 0 {
				return unknownRule(args[0], rules)
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), rules[i].Page())
			return err
		},
	}
}

func unknownRule(word string, rules []rule.Info) error {
	var names []string
	for _, r := range rules {
		names = append(names, r.Name)
	}
	if near := spelling.Nearest(word, names); near != "" {
		return fmt.Errorf("there is no rule %q; did you mean %q?", word, near)
	}
	return fmt.Errorf("there is no rule %q; opvet explain lists them", word)
}
