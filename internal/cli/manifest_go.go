package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/settings"
	drafts "github.com/opvet/opvet/passes/manifest"
)

// goManifestTargets builds the manifest of each main package that the patterns match, or of the
// module's if there are none. out, if set, is the file of the only one. It prints what stands in
// the way and returns errFindings, or returns a failure.
func goManifestTargets(cmd *cobra.Command, s *settings.Settings, patterns []string, out string) ([]manifestTarget, error) {
	all, err := draftsOf(cmd, s, patterns, out)
	switch {
	case err != nil:
		return nil, err
	case out != "" && len(all) > 1:
		return nil, fmt.Errorf("--out takes one main package, and %s and %s are two", all[0].Package, all[1].Package)
	}
	var targets []manifestTarget
	var found error
	for i, d := range all {
		if j := slices.IndexFunc(all[:i], func(other *drafts.Draft) bool { return other.File == d.File }); j >= 0 {
			return nil, fmt.Errorf("%s and %s would share %s; give one a file of its own under manifests in %s", all[j].Package, d.Package, nearby(d.File), settings.FileName)
		}
		if len(d.Exhausted) > 0 {
			at := d.Exhausted[0]
			return nil, fmt.Errorf("the manifest of %s would be incomplete: the evaluation ran out of budget at %s:%d", d.Package, nearby(at.File), at.Line)
		}
		t := manifestTarget{file: nearby(d.File), fresh: d.Bytes, summary: d.Summary, rewrite: " " + d.Package}
		if out != "" {
			t.file, t.rewrite = out, t.rewrite+" --out "+out
		}
		targets, found = append(targets, t), gravest(found, printDraftFaults(cmd.OutOrStdout(), d))
	}
	return targets, found
}

// draftsOf analyses the packages in the manifests' own build context.
func draftsOf(cmd *cobra.Command, s *settings.Settings, patterns []string, out string) ([]*drafts.Draft, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// A module that lists documents may have no Go manifest, and no Go code, at all.
	implicit := len(patterns) == 0 && out == ""
	onlyKnown := implicit && slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return m.OpenRPC != "" })
	if implicit && (s.Root == "" || onlyKnown && !hasGoManifests(s)) {
		return nil, nil
	}
	if implicit {
		dir = s.Root
	}
	tags := s.Build.Tags
	if len(tags) == 0 {
		tags = []string{""} // which overrides those of GOFLAGS
	}
	type view struct{ Drafts []*drafts.Draft }
	result, err := analyseFor(cmd, golist.Query{Dir: dir, Patterns: patterns, Tags: tags, Env: drafts.Env(s.Build)},
		driver.Options{Drafts: true}, func(r *driver.Report) *view { return &view{r.Drafts} })
	if err != nil {
		return nil, err
	}
	for _, d := range result.Drafts {
		if own, err := settings.Find(d.Dir); err == nil && fmt.Sprint(own.Build) != fmt.Sprint(s.Build) {
			return nil, fmt.Errorf("%s has build settings of its own; run this in %s", d.Package, nearby(d.Dir))
		}
	}
	// A script or a generator has nothing to promise, and needs no manifest unless it is named.
	named := len(patterns) > 0 && len(result.Drafts) == len(patterns)
	return slices.DeleteFunc(result.Drafts, func(d *drafts.Draft) bool {
		listed := slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return s.Path(m.File) == d.File })
		return !named && !listed && !d.CheckedIn && (d.Empty || onlyKnown)
	}), nil
}

func hasGoManifests(s *settings.Settings) bool {
	files, _ := fs.Glob(os.DirFS(s.Root), settings.ManifestGlob) // the pattern is valid
	for _, m := range s.Manifests {
		if m.Package != "" {
			return true
		}
		files = slices.DeleteFunc(files, func(file string) bool { return s.Path(file) == s.Path(m.File) })
	}
	return len(files) > 0
}

// printDraftFaults prints why a draft would not verify, and returns errFindings if it would not.
func printDraftFaults(w io.Writer, d *drafts.Draft) error {
	var found error
	for _, f := range d.Faults {
		fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s:%d:%d: %s %s", nearby(f.File), f.Line, f.Column, f.Code, f.Message)))
		found = errFindings
	}
	_, faults := manifest.Read(d.Bytes)
	for _, f := range faults {
		if f.Code != manifest.CodeGeneric {
			fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s: %s %s: %s (opvet shows where)", d.Package, f.Code, f.Path, f.Message)))
			found = errFindings
		}
	}
	return found
}
