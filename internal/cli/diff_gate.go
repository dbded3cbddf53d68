package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/diff"
	"github.com/opvet/opvet/internal/output/changes"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/revision"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/internal/tokens"
)

// gate is what "opvet diff" and "opvet manifest diff" share: their flags, the accepted changes and the outcome.
type gate struct {
	format, accept string

	// base and head are the revisions that are compared, or nil for files of the working tree.
	base, head *revision.Revision
	// root is the folder of the module, which has the accepted changes.
	root string
	// unnamed says that one program is compared, and the output does not name it. anyProgram says
	// that it is none of the module's, so that any entry may accept its changes.
	unnamed, anyProgram bool
}

// versions are the two manifests of a program. Either is nil if the program is not there.
type versions struct {
	program  string
	old, cur *manifest.Document
}

func formatNames() string { return strings.Join(slices.Sorted(maps.Keys(changes.Formats)), ", ") }

func (g *gate) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&g.format, "format", "text", "one of "+formatNames())
	cmd.Flags().StringVar(&g.accept, "accept", "", "record the changes that fail in "+diff.AcceptedFile+", with this `reason`")
}

// start checks the flags, and returns the settings of the working folder.
func (g *gate) start(cmd *cobra.Command) (*settings.Settings, error) {
	if changes.Formats[g.format] == nil {
		return nil, fmt.Errorf("unknown format %q; the formats are %s", g.format, formatNames())
	}
	if g.accept = strings.TrimSpace(g.accept); g.accept == "" && cmd.Flags().Changed("accept") {
		return nil, errors.New("--accept needs the reason for the change")
	}
	s, err := settings.Find(".")
	if err != nil {
		return nil, err
	}
	if g.root = s.Root; g.root == "" {
		g.root, err = os.Getwd()
	}
	return s, err
}

// programName is how changes name the program whose manifest is, or would be, the given file.
func programName(root, file string) string {
	rel := filepath.ToSlash(nearbyFrom(root, file))
	before, after, _ := strings.Cut(settings.ManifestGlob, "*")
	if strings.HasPrefix(rel, before) && strings.HasSuffix(rel, after) {
		return rel[len(before) : len(rel)-len(after)]
	}
	return rel
}

// judge compares the programs, prints their changes, and returns errFindings if any of them fails.
func (g *gate) judge(cmd *cobra.Command, programs []versions) error {
	r := changes.Report{Tokens: func() []changes.Cost { return g.costs(programs) }}
	for _, p := range programs {
		r.Changes = append(r.Changes, diff.CompareProgram(p.program, p.old, p.cur)...)
		if p.cur != nil {
			for _, reason := range p.cur.Unanalysed {
				r.Uncovered = append(r.Uncovered, fmt.Sprintf("in %s, %s", p.program, reason))
			}
		}
	}
	r.Changes = diff.Sort(r.Changes)
	if err := g.markAccepted(cmd, r.Changes); err != nil {
		return err
	}
	if g.unnamed {
		for i := range r.Changes {
			r.Changes[i].Program = ""
		}
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), changes.Formats[g.format](r)); err != nil {
		return err
	}
	for _, sentence := range r.Uncovered {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Printable("not covered: "+sentence))
	}
	if g.format == "text" {
		fmt.Fprintln(cmd.ErrOrStderr(), r.Summary())
	}
	if !slices.ContainsFunc(r.Changes, diff.Change.Fails) {
		return nil
	}
	if g.format == "text" && g.head == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "If these changes are meant, run the same command with --accept REASON, and commit "+diff.AcceptedFile)
	}
	return errFindings
}

// markAccepted marks the changes that are on record, after it has added the failing ones if --accept says so.
func (g *gate) markAccepted(cmd *cobra.Command, found []diff.Change) error {
	if g.accept != "" && g.head != nil {
		return errors.New("--accept records changes in the working tree, so the new side cannot be a revision")
	}
	file := filepath.Join(g.root, diff.AcceptedFile)
	accepted, err := readAccepted(cmd, g.head, file)
	if err != nil || !slices.ContainsFunc(found, diff.Change.Fails) {
		return err
	}
	var earlier diff.Accepted
	if g.base != nil {
		earlier, _ = readAccepted(cmd, g.base, file) // if it was broken then, the change that mends it must be able to pass
	}
	valid := accepted.Since(earlier)
	if g.anyProgram {
		for i := range valid {
			valid[i].Program = found[0].Program
		}
	}
	if valid.Mark(found); g.accept == "" {
		return nil
	}
	var added diff.Accepted
	for _, c := range found {
		if c.Fails() {
			added = append(added, c.Acceptance(g.accept))
		}
	}
	if added == nil {
		return nil
	}
	added.Mark(found)
	if err := replaceFile(file, append(accepted, added...).Bytes()); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s written: %d newly accepted\n", report.Printable(nearby(file)), len(added))
	return nil
}

// readAccepted reads the accepted changes of a revision, or with nil of the working tree.
func readAccepted(cmd *cobra.Command, rev *revision.Revision, file string) (diff.Accepted, error) {
	data, err := readVersion(cmd, rev, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	accepted, err := diff.ParseAccepted(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return accepted, nil
}

// readVersion reads a file as it is in a revision, or with nil in the working tree.
func readVersion(cmd *cobra.Command, rev *revision.Revision, file string) ([]byte, error) {
	if rev != nil {
		return rev.ReadFile(cmd.Context(), file)
	}
	return readInput(cmd, file)
}

// costs returns what the tools of each program cost before and after. Of a tool's variants, the first counts.
func (g *gate) costs(programs []versions) []changes.Cost {
	count := func(doc *manifest.Document) (sum int) {
		if doc != nil && doc.Source.Format != manifest.FormatOpenRPC {
			for _, variants := range doc.Methods() {
				sum += tokens.OfTool(variants[0].Method, variants[0].Description, variants[0].Request)
			}
		}
		return sum
	}
	var costs []changes.Cost
	for _, p := range programs {
		if g.unnamed {
			p.program = ""
		}
		costs = append(costs, changes.Cost{Program: p.program, Before: count(p.old), After: count(p.cur)})
	}
	return costs
}
