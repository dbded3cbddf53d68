package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/revision"
	"github.com/opvet/opvet/internal/settings"
)

func newManifestDiffCommand() *cobra.Command {
	g := &gate{unnamed: true}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Call each change between two manifests breaking or compatible",
		Long: "Call each change between two manifests breaking or compatible. Either may be REV:path in git.\n" +
			"A change that breaks, or that cannot be told, exits 1 until it is accepted.",
		Example: "  opvet manifest diff main:contracts/app.manifest.json contracts/app.manifest.json",
		Args:    operands(2),
		RunE:    g.compareManifests,
	}
	g.register(cmd)
	return cmd
}

// manifestOperand is a file, in the working tree or in a revision.
type manifestOperand struct {
	name string // as it was written
	file string
	rev  *revision.Revision
}

// findOperand takes a name for REV:path in git if it has a colon and no file has that name.
func findOperand(cmd *cobra.Command, name string) (manifestOperand, error) {
	revName, path, hasColon := strings.Cut(name, ":")
	if name == stdinName {
		return manifestOperand{name, name, nil}, nil
	}
	if _, err := os.Stat(name); err == nil || !hasColon || filepath.IsAbs(name) {
		file, err := filepath.Abs(name)
		return manifestOperand{name, file, nil}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return manifestOperand{}, err
	}
	rev, err := revision.Find(cmd.Context(), dir, revName)
	if err != nil {
		return manifestOperand{}, fmt.Errorf("%s is no file, and %w", name, err)
	}
	return manifestOperand{name, rev.Locate(path), rev}, nil
}

func (o manifestOperand) load(cmd *cobra.Command) (*manifest.Document, error) {
	return loadManifest(cmd, o.name, func(cmd *cobra.Command, _ string) ([]byte, error) { return readVersion(cmd, o.rev, o.file) })
}

func (g *gate) compareManifests(cmd *cobra.Command, args []string) error {
	s, err := g.start(cmd)
	if err != nil {
		return err
	}
	before, beforeErr := findOperand(cmd, args[0])
	after, afterErr := findOperand(cmd, args[1])
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	var p versions
	p.old, beforeErr = before.load(cmd)
	p.cur, afterErr = after.load(cmd)
	// A file that only one of its two versions has belongs to a program that is new, or gone.
	absent := errors.Is(beforeErr, fs.ErrNotExist) && afterErr == nil || errors.Is(afterErr, fs.ErrNotExist) && beforeErr == nil
	if err := gravest(beforeErr, afterErr); err != nil && (!absent || before.file != after.file) {
		return err
	}
	known := func(file string) bool {
		matched, _ := filepath.Match(filepath.FromSlash(settings.ManifestGlob), nearbyFrom(g.root, file)) // the pattern is valid
		return matched || slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return s.Path(m.File) == file })
	}
	if p.program = programName(g.root, after.file); !known(after.file) && known(before.file) {
		p.program = programName(g.root, before.file)
	}
	g.base, g.head, g.anyProgram = before.rev, after.rev, !known(before.file) && !known(after.file)
	return g.judge(cmd, []versions{p})
}
