package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/typescript"
	"github.com/opvet/opvet/internal/output/report"
)

func newManifestTypeScriptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "typescript FILE",
		Short: "Print the TypeScript types of a manifest's operations",
		Args:  operands(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := loadManifest(cmd, args[0], readInput)
			if err != nil {
				return err
			}
			module, faults := typescript.Module(doc)
			if err := printFaults(cmd.ErrOrStderr(), args[0], faults); err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), module)
			return err
		},
	}
}

func newManifestValidateCommand() *cobra.Command {
	var request, result bool
	cmd := &cobra.Command{
		Use:     "validate FILE METHOD --request|--result",
		Short:   "Check the JSON payload on stdin against an operation's schema",
		Example: `  echo '{"limit": 5}' | opvet manifest validate contracts/app.manifest.json jobs.list --request`,
		Args:    operands(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			side := manifest.Request
			switch {
			case request == result:
				return errors.New("pass either --request or --result")
			case args[0] == stdinName:
				return errors.New("stdin holds the payload, so the manifest must be a file")
			case result:
				side = manifest.Result
			}
			doc, err := loadManifest(cmd, args[0], readInput)
			if err != nil {
				return err
			}
			payload, err := readInput(cmd, stdinName)
			if err != nil {
				return err
			}
			if len(payload) > jsonv.MaxSize {
				return fmt.Errorf("the payload is larger than the limit of %d MiB", jsonv.MaxSize>>20)
			}
			faults, err := doc.CheckPayload(args[1], side, bytes.TrimPrefix(payload, []byte(jsonv.BOM)))
			if err != nil {
				return err
			}
			for _, f := range faults {
				fmt.Fprintln(cmd.OutOrStdout(), report.Printable(f.String()))
			}
			if faults != nil {
				return errFindings
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&request, "request", false, "the payload is a request's parameters, by name")
	cmd.Flags().BoolVar(&result, "result", false, "the payload is a result")
	return cmd
}
