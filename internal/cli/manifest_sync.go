package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/openrpc"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
	drafts "github.com/opvet/opvet/passes/manifest"
)

// manifestTarget is a manifest as its source gives it now, and the file where it belongs.
type manifestTarget struct {
	file     string
	fresh    []byte // nil if the file is left over from a program that is gone
	summary  string
	rewrite  string   // the arguments that make "opvet manifest write" refresh it, after a space
	remedy   string   // another way to mend a missing file, to follow the advice to write it
	notes    []string // what its reader should know
	refusal  error    // why it must not be written
	findings error    // its source breaks a rule, which fails check but does not stop write
}

// stale returns the ways in which a target's file is not what its source gives.
func (t manifestTarget) stale(cmd *cobra.Command) ([]manifest.Fault, error) {
	whole := func(message string) []manifest.Fault {
		return []manifest.Fault{{Code: manifest.CodeDrift, Line: 1, Column: 1, Message: message}}
	}
	if t.fresh == nil {
		return whole(drafts.LeftoverMessage), nil
	}
	old, err := readInput(cmd, t.file)
	if errors.Is(err, fs.ErrNotExist) {
		return whole("the manifest is missing"), nil
	}
	if err != nil {
		return nil, err
	}
	var faults []manifest.Fault
	for _, d := range manifest.Drift(old, t.fresh) {
		faults = append(faults, d.Fault)
	}
	return faults, nil
}

// printState prints a line on the target's file, and its notes.
func (t manifestTarget) printState(cmd *cobra.Command, state string) {
	fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(t.file+" "+state))
	for _, note := range t.notes {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Printable("  "+note))
	}
}

func newManifestSyncCommand(name, short string, act func(*cobra.Command, []manifestTarget) error) *cobra.Command {
	var document, out string
	var tools []string
	cmd := &cobra.Command{
		Use:   name + " [packages]",
		Short: short,
		Long:  short + ".\n\nWithout arguments it takes the module's main packages, and the manifests that " + settings.FileName + " lists.",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			var targets []manifestTarget
			var err error
			switch {
			case tools == nil:
				targets, err = manifestTargets(cmd, patterns, document, out)
			case document != "" || len(patterns) > 0:
				err = errors.New("give only one of packages, --openrpc and --tools")
			default:
				targets, err = toolsTargets(cmd, tools, out)
			}
			if err != nil {
				return err
			}
			return act(cmd, targets)
		},
	}
	cmd.Flags().StringVar(&document, "openrpc", "", "read this OpenRPC `file` (- is stdin), not Go source")
	cmd.Flags().StringArrayVar(&tools, "tools", nil, "read this saved answer to tools/list (- is stdin), not Go source; give one `file` for each page")
	cmd.Flags().StringVar(&out, "out", "", "the manifest's `file`")
	return cmd
}

// manifestTargets builds every manifest that the command line asks for. It prints the faults of
// their sources, and then gives none, so that write changes no file unless it can change them all.
func manifestTargets(cmd *cobra.Command, patterns []string, document, out string) ([]manifestTarget, error) {
	s, err := settings.Find(".")
	if err != nil {
		return nil, err
	}
	if document != "" && len(patterns) > 0 {
		return nil, errors.New("give either packages or --openrpc")
	}
	if document != "" && out != "" {
		return openRPCTargets(cmd, []settings.Manifest{{OpenRPC: document, File: out}})
	}
	var pairs []settings.Manifest
	for _, m := range s.Manifests {
		if m.OpenRPC != "" && (document == "" || nearby(s.Path(m.OpenRPC)) == nearby(document)) {
			pairs = append(pairs, settings.Manifest{OpenRPC: nearby(s.Path(m.OpenRPC)), File: nearby(s.Path(m.File))})
		}
	}
	switch {
	case document != "" && pairs == nil:
		return nil, fmt.Errorf("name the manifest with --out, or list it under manifests in %s", settings.FileName)
	case document != "":
		return openRPCTargets(cmd, pairs)
	case len(patterns) > 0 || out != "":
		pairs = nil
	}
	fromDocuments, documentsErr := openRPCTargets(cmd, pairs)
	fromGo, goErr := goManifestTargets(cmd, s, patterns, out)
	if err := gravest(documentsErr, goErr); err != nil {
		return nil, err
	}
	if len(fromDocuments)+len(fromGo) == 0 {
		return nil, fmt.Errorf("found no manifest to %s: name a main package, pass --openrpc or --tools, or list manifests in %s", cmd.Name(), settings.FileName)
	}
	return append(fromDocuments, fromGo...), nil
}

// gravest returns the first failure, or else errFindings if any of the errors is that.
func gravest(errs ...error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil && !errors.Is(err, errFindings) }); i >= 0 {
		return errs[i]
	}
	return errors.Join(errs...)
}

// nearby names a file from the working folder.
func nearby(name string) string {
	dir, _ := os.Getwd() // without one, the name stays as it is
	return nearbyFrom(dir, name)
}

func nearbyFrom(dir, name string) string {
	if rel, err := filepath.Rel(dir, name); err == nil {
		return rel
	}
	return filepath.Clean(name)
}

func openRPCTargets(cmd *cobra.Command, pairs []settings.Manifest) ([]manifestTarget, error) {
	var targets []manifestTarget
	var found error
	for _, pair := range pairs {
		data, err := readInput(cmd, pair.OpenRPC)
		if err != nil {
			return nil, err
		}
		m, faults := openrpc.Normalize(data)
		if faults, err = enabledFaults(faults); err != nil {
			return nil, err
		}
		if found = gravest(found, printFaults(cmd.OutOrStdout(), pair.OpenRPC, faults)); found == nil {
			targets = append(targets, manifestTarget{file: pair.File, fresh: m.Bytes(), summary: m.Summary(), rewrite: " --openrpc " + pair.OpenRPC + " --out " + pair.File})
		}
	}
	return targets, found
}

// enabledFaults drops the faults whose rules the settings turn off, but none that makes a document unusable.
func enabledFaults(faults []manifest.Fault) ([]manifest.Fault, error) {
	if !slices.ContainsFunc(faults, manifest.Fault.Optional) {
		return faults, nil
	}
	s, err := settings.Find(".")
	if err != nil {
		return faults, err
	}
	return slices.DeleteFunc(faults, func(f manifest.Fault) bool {
		return f.Optional() && slices.ContainsFunc(analyzers.Rules(), func(r rule.Info) bool { return r.Code == f.Code && !s.Enabled(r) })
	}), nil
}

func checkManifests(cmd *cobra.Command, targets []manifestTarget) error {
	var found error
	for _, t := range targets {
		faults, err := t.stale(cmd)
		if err != nil {
			return err
		}
		found = gravest(found, printFaults(cmd.OutOrStdout(), t.file, faults), t.refusal, t.findings)
		switch {
		case t.fresh == nil || t.refusal != nil:
		case faults != nil:
			t.printState(cmd, "is not up to date; run: opvet manifest write"+t.rewrite+t.remedy)
		default:
			t.printState(cmd, "is up to date: "+t.summary)
		}
	}
	return found
}

func writeManifests(cmd *cobra.Command, targets []manifestTarget) error {
	changed := make([]bool, len(targets))
	for i, t := range targets {
		if t.file == stdinName {
			return errors.New("--out takes the name of a file")
		}
		if t.refusal != nil {
			return t.refusal
		}
		if err := replaceable(t.file); err != nil {
			return err
		}
		old, err := readInput(cmd, t.file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if changed[i] = t.fresh != nil && !bytes.Equal(old, t.fresh); changed[i] {
			if err := printFaults(cmd.OutOrStdout(), t.file, manifest.Foreign(old)); err != nil {
				return err
			}
		}
	}
	for i, t := range targets {
		switch {
		case t.fresh == nil:
			t.printState(cmd, "is left as it is: "+drafts.LeftoverMessage)
		case !changed[i]:
			t.printState(cmd, "is up to date: "+t.summary)
		default:
			if err := replaceFile(t.file, t.fresh); err != nil {
				return err
			}
			t.printState(cmd, "written: "+t.summary)
		}
	}
	return nil
}

// replaceable refuses a name that is a folder or a device, which reading might even wait on.
func replaceable(name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	return nil
}

// replaceFile writes a file atomically. It keeps a symbolic link, and the mode of an existing file.
func replaceFile(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o200 == 0 {
			return fmt.Errorf("%s is read-only", name)
		}
		return atomic.WriteFile(target, bytes.NewReader(data))
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if err := atomic.WriteFile(name, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(name, 0o644) // it starts as a private temporary file
}
