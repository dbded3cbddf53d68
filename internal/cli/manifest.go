package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/output/report"
)

func newManifestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifest",
		Short: "Write, check and compare contract manifests",
		Args:  cobra.NoArgs, // with RunE, so that a mistyped subcommand fails
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("name a subcommand; see %s --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(
		newManifestSyncCommand("write", "Write the manifests of Go packages, OpenRPC documents or a saved tools/list", writeManifests),
		newManifestSyncCommand("check", "Fail if a checked-in manifest is stale", checkManifests),
		newManifestVerifyCommand(),
		newManifestDiffCommand(),
		newManifestTypeScriptCommand(),
		newManifestValidateCommand(),
	)
	return cmd
}

// operands demands n arguments, and answers a mistake with the command's usage.
func operands(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

const stdinName = "-"

// readInput reads a file or stdin, up to just past the size at which the JSON reader refuses it.
func readInput(cmd *cobra.Command, name string) ([]byte, error) {
	var data bytes.Buffer
	r := cmd.InOrStdin()
	if name != stdinName {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close() //nolint:errcheck // it is only read
		if info, err := f.Stat(); err == nil {
			data.Grow(int(min(info.Size(), jsonv.MaxSize)) + bytes.MinRead)
		}
		r = f
	}
	_, err := data.ReadFrom(io.LimitReader(r, jsonv.MaxSize+1))
	return data.Bytes(), err
}

// printFaults prints a document's faults, and returns errFindings if there are any.
func printFaults(w io.Writer, name string, faults []manifest.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	if name == stdinName {
		name = "<stdin>"
	}
	for _, f := range faults {
		fmt.Fprintln(w, report.Printable(name+":"+f.String()))
	}
	return errFindings
}

// loadManifest reads a manifest for a command whose stdout is its product, so that faults go to stderr.
func loadManifest(cmd *cobra.Command, name string, read func(*cobra.Command, string) ([]byte, error)) (*manifest.Document, error) {
	data, err := read(cmd, name)
	if err != nil {
		return nil, err
	}
	doc, faults := manifest.Read(data)
	if doc == nil {
		return nil, printFaults(cmd.ErrOrStderr(), name, faults)
	}
	return doc, nil
}

func newManifestVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a manifest's envelope, schemas and references",
		Args:  operands(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := readInput(cmd, args[0])
			if err != nil {
				return err
			}
			doc, faults := manifest.Read(data)
			if faults, err = enabledFaults(faults); err != nil {
				return err
			}
			if err := printFaults(cmd.OutOrStdout(), args[0], faults); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "%s is valid: %s\n", report.Printable(args[0]), doc.Summary())
			return nil
		},
	}
}
