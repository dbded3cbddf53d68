package cli

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/host/install"
)

func newInstallCommand() *cobra.Command {
	var names []string
	for _, h := range install.Hosts {
		names = append(names, h.Name)
	}
	var o install.Options
	cmd := &cobra.Command{
		Use:   "install " + strings.Join(names, "|"),
		Short: "Build gopls or golangci-lint with opvet inside",
		Long: `Build gopls or golangci-lint with opvet inside, and say how to use it.

The binary is gopls-opvet or golangci-lint-opvet, in the folder that go install uses.
A file that exists is replaced only if --out names it.`,
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(names, args[0]) {
				return fmt.Errorf("name what to install: %s", strings.Join(names, " or "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt) // so that the scratch folder goes
			defer stop()
			h := install.Hosts[slices.Index(names, args[0])]
			o.Log = cmd.ErrOrStderr()
			path, err := h.Install(ctx, o)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "installed %s\n\n%s", path, h.Advice(path))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&o.Out, "out", "", "write the binary to this `file`")
	cmd.Flags().StringVar(&o.Version, "version", "", "the host's `version` (default: the newest that your Go can build)")
	cmd.Flags().StringVar(&o.Source, "source", "", "a `folder` with opvet's source (default: what this binary was built from)")
	return cmd
}
