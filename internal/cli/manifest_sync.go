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

	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/openrpc"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
)

// manifestTarget is a manifest as its source gives it now, and the file where it belongs.
type manifestTarget struct {
	file    string
	fresh   []byte
	summary string
	rewrite string // the arguments that make "opvet manifest write" refresh it, after a space
}

func newManifestSyncCommand(name, short string, act func(*cobra.Command, []manifestTarget) error) *cobra.Command {
	var document, out string
	cmd := &cobra.Command{
		Use:   name + " [packages]",
		Short: short,
		Long:  short + ".\n\nWithout arguments it takes the module's main packages, and the manifests that " + settings.FileName + " lists.",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			targets, err := manifestTargets(cmd, patterns, document, out)
			if err != nil {
				return err
			}
			return act(cmd, targets)
		},
	}
	cmd.Flags().StringVar(&document, "openrpc", "", "read this OpenRPC `file` (- is stdin), not Go source")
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
		return nil, fmt.Errorf("found no manifest to %s: name a main package, pass --openrpc, or list manifests in %s", cmd.Name(), settings.FileName)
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
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, name); err == nil {
			return rel
		}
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
			targets = append(targets, manifestTarget{pair.File, m.Bytes(), m.Summary(), " --openrpc " + pair.OpenRPC + " --out " + pair.File})
		}
	}
	return targets, found
}

// enabledFaults drops the generic results if the settings turn that rule off. No other fault can be.
func enabledFaults(faults []manifest.Fault) ([]manifest.Fault, error) {
	generic := func(f manifest.Fault) bool { return f.Code == manifest.CodeGeneric }
	if !slices.ContainsFunc(faults, generic) {
		return faults, nil
	}
	s, err := settings.Find(".")
	if err != nil || s.Enabled(rule.Info{Code: manifest.CodeGeneric, Name: "generic-result"}) {
		return faults, err
	}
	return slices.DeleteFunc(faults, generic), nil
}

func checkManifests(cmd *cobra.Command, targets []manifestTarget) error {
	var found error
	for _, t := range targets {
		old, err := readInput(cmd, t.file)
		var faults []manifest.Fault
		switch {
		case errors.Is(err, fs.ErrNotExist):
			faults = append(faults, manifest.Fault{Code: manifest.CodeDrift, Line: 1, Column: 1, Message: "the manifest is missing"})
		case err != nil:
			return err
		default:
			for _, d := range manifest.Drift(old, t.fresh) {
				faults = append(faults, d.Fault)
			}
		}
		state := "is up to date: " + t.summary
		if printFaults(cmd.OutOrStdout(), t.file, faults) != nil {
			found, state = errFindings, "is not up to date; run: opvet manifest write"+t.rewrite
		}
		fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(t.file+" "+state))
	}
	return found
}

func writeManifests(cmd *cobra.Command, targets []manifestTarget) error {
	changed := make([][]byte, len(targets))
	for i, t := range targets {
		if t.file == stdinName {
			return errors.New("--out takes the name of a file")
		}
		old, err := readInput(cmd, t.file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(old, t.fresh) {
			if err := printFaults(cmd.OutOrStdout(), t.file, manifest.Foreign(old)); err != nil {
				return err
			}
			changed[i] = t.fresh
		}
	}
	for i, t := range targets {
		state := "is up to date"
		if changed[i] != nil {
			if err := replaceFile(t.file, changed[i]); err != nil {
				return err
			}
			state = "written"
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s %s: %s\n", report.Printable(t.file), state, t.summary)
	}
	return nil
}

// replaceFile writes a file atomically. It keeps a symbolic link, and the mode of an existing file.
func replaceFile(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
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
