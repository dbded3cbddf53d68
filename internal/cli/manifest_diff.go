package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/manifest/diff"
)

func newManifestDiffCommand() *cobra.Command {
	var format string
	formats := strings.Join(slices.Sorted(maps.Keys(diff.Formats)), ", ")
	cmd := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Call each change between two manifests breaking or compatible",
		Long:    "Call each change between two manifests breaking or compatible. Either may be REV:path in git.\nA breaking change exits 1.",
		Example: "  opvet manifest diff main:contracts/app.manifest.json contracts/app.manifest.json",
		Args:    operands(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			render := diff.Formats[format]
			if render == nil {
				return fmt.Errorf("unknown format %q; the formats are %s", format, formats)
			}
			before, beforeErr := loadManifest(cmd, args[0], readFileOrRevision)
			after, afterErr := loadManifest(cmd, args[1], readFileOrRevision)
			if err := gravest(beforeErr, afterErr); err != nil {
				return err
			}
			changes := diff.Compare(before, after)
			if _, err := io.WriteString(cmd.OutOrStdout(), render(changes)); err != nil {
				return err
			}
			if format == "text" {
				fmt.Fprintln(cmd.ErrOrStderr(), diff.Summary(changes))
			}
			if slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Verdict == diff.Breaking }) {
				return errFindings
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "one of "+formats)
	return cmd
}

// readFileOrRevision reads a file, or REV:path in git if no file has that name.
func readFileOrRevision(cmd *cobra.Command, name string) ([]byte, error) {
	data, err := readInput(cmd, name)
	if _, unopened := errors.AsType[*fs.PathError](err); !unopened || !strings.Contains(name, ":") {
		return data, err
	}
	data, err = exec.CommandContext(cmd.Context(), "git", "cat-file", "blob", "--end-of-options", name).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s is no file, and git says: %s", name, strings.TrimSpace(string(exit.Stderr)))
	}
	return data, err
}
