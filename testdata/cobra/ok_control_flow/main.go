// Runs normally: no path defines a flag twice, and every flag that is read is defined on the way.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var once sync.Once

func shared(cmd *cobra.Command) {
	once.Do(func() { cmd.Flags().Bool("once", false, "") })
}

func byMode(cmd *cobra.Command, mode string) {
	if mode == "fast" {
		cmd.Flags().IntP("jobs", "j", 8, "")
	}
	if mode == "slow" {
		cmd.Flags().IntP("jobs", "j", 1, "")
	}
	switch {
	case mode == "":
		cmd.Flags().String("mode", "", "")
		fallthrough
	case mode == "ask":
		cmd.Flags().Bool("ask", false, "")
	default:
		cmd.Flags().Bool("ask", true, "")
	}
}

func distinct(cmd *cobra.Command, names ...string) {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		cmd.Flags().String(name, "", "")
	}
}

func firstOnly(cmd *cobra.Command) {
rows:
	for _, row := range [][]string{{"row", "stop", "row"}, {"row"}} {
		for _, name := range row {
			if name == "stop" {
				break rows
			}
			cmd.Flags().String(name, "", "")
		}
	}
}

func unlessPresent(fs *pflag.FlagSet, name string) {
	var names []string
	fs.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if !slices.Contains(names, name) {
		fs.String(name, "", "")
	}
}

func jump(cmd *cobra.Command) {
	if len(os.Args) > 5 {
		cmd.Flags().Bool("long", true, "")
		goto done
	}
	cmd.Flags().Bool("long", false, "")
done:
	defer cmd.Flags().Bool("deferred", false, "")
}

func orDie(cmd *cobra.Command) {
	if os.Getenv("BROKEN") != "" {
		cmd.Flags().Bool("fatal", true, "")
		cobra.CheckErr(errors.New("broken"))
	}
	cmd.Flags().Bool("fatal", false, "")
}

func each[T any](items []T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for _, item := range items {
			if !yield(item) {
				return
			}
		}
	}
}

func main() {
	cmd := &cobra.Command{Use: "app", RunE: func(cmd *cobra.Command, _ []string) error {
		for _, name := range []string{"once", "ask", "long", "deferred", "fatal", "yielded", "n2"} {
			if _, err := cmd.Flags().GetBool(name); err != nil {
				return err
			}
		}
		if optional, err := cmd.Flags().GetString("plugin-option"); err == nil {
			fmt.Println(optional)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) { fmt.Println(f.Value) })
		return nil
	}}
	shared(cmd)
	shared(cmd)
	byMode(cmd, os.Getenv("MODE"))
	distinct(cmd, "a", "b", "a")
	firstOnly(cmd)
	unlessPresent(cmd.Flags(), "a")
	jump(cmd)
	orDie(cmd)
	for name := range each([]string{"yielded"}) {
		cmd.Flags().Bool(name, false, "")
	}
	for i := 0; i < 3; i++ {
		cmd.Flags().Bool(fmt.Sprintf("n%d", i), false, "")
	}
	cmd.SetArgs([]string{})
	fmt.Println(cmd.Execute())
}
