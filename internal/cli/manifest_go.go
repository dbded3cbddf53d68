package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/settings"
	drafts "github.com/opvet/opvet/passes/manifest"
)

// draft is the manifest of a main package, and where that package is.
type draft struct {
	*drafts.Draft
	PackageDir string
	Helper     bool // the settings say that it has no contract to keep
}

// inManifestBuild returns a query for the build that the module's manifests describe.
func inManifestBuild(q golist.Query, s *settings.Settings) golist.Query {
	if q.Tags, q.Env = s.Build.Tags, slices.Concat(q.Env, drafts.Env(s.Build)); len(q.Tags) == 0 {
		q.Tags = []string{""} // which overrides those of GOFLAGS
	}
	return q
}

// analyseDrafts returns the drafts of the main packages of q, which it analyses in the manifests' own build context.
func analyseDrafts(cmd *cobra.Command, s *settings.Settings, q golist.Query) ([]draft, error) {
	type mainPackage struct {
		Draft *drafts.Draft
		Dir   string
	}
	type view struct{ Mains []mainPackage }
	result, err := analyseFor(cmd, inManifestBuild(q, s), driver.Options{Drafts: true, SummaryOnly: true}, func(r *driver.Report) *view {
		dirs, v := map[string]string{}, &view{}
		for _, p := range r.Packages {
			dirs[p.Path] = p.Dir
		}
		for _, d := range r.Drafts {
			v.Mains = append(v.Mains, mainPackage{d, dirs[d.Package]})
		}
		return v
	})
	if err != nil {
		return nil, err
	}
	var all []draft
	for _, m := range result.Mains {
		own, err := settings.Find(m.Draft.Dir)
		if err != nil {
			return nil, err
		}
		if fmt.Sprint(own.Build) != fmt.Sprint(s.Build) {
			return nil, fmt.Errorf("%s has build settings of its own; run this in %s", m.Draft.Package, nearby(m.Draft.Dir))
		}
		all = append(all, draft{m.Draft, m.Dir, own.IsHelper(m.Draft.Package, m.Dir)})
	}
	return all, nil
}

// goManifestTargets builds the manifest of each main package that the patterns match, or of the
// module's if there are none. out, if set, is the file of the only one. It prints what stands in
// the way and returns errFindings, or returns a failure.
func goManifestTargets(cmd *cobra.Command, s *settings.Settings, patterns []string, out string) ([]manifestTarget, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// A module that lists documents may have no Go manifest, and no Go code, at all.
	wholeModule := len(patterns) == 0 && out == ""
	onlyKnown := wholeModule && slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return m.OpenRPC != "" })
	if wholeModule && (s.Root == "" || onlyKnown && !hasGoManifests(s)) {
		return nil, nil
	}
	if wholeModule {
		dir = s.Root
	}
	all, err := analyseDrafts(cmd, s, golist.Query{Dir: dir, Patterns: patterns})
	if err != nil {
		return nil, err
	}
	var targets []manifestTarget
	if wholeModule {
		var plain []*drafts.Draft
		for _, d := range all {
			plain = append(plain, d.Draft)
		}
		for _, file := range drafts.Leftovers(s, plain) {
			targets = append(targets, manifestTarget{file: nearby(file)})
		}
	}
	named := len(patterns) > 0 && len(all) == len(patterns) && !slices.ContainsFunc(patterns, func(p string) bool { return strings.Contains(p, "...") })
	var wanted []draft
	var found error
	for _, d := range all {
		listed := slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return s.Path(m.File) == d.File })
		expected := named || listed || d.CheckedIn
		if d.Helper && !named || !expected && (d.Empty || onlyKnown) { // a script or a generator has nothing to promise
			continue
		}
		doc, err := manifest.ReadFresh(d.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.Package, err)
		}
		t := manifestTarget{file: nearby(d.File), fresh: d.Bytes, summary: d.Summary, rewrite: " " + d.Package, notes: notesOn(doc)}
		if doc.Empty() {
			t.refusal = fmt.Errorf("%s has no command or tool that opvet can see, so its manifest would pass every check%s", d.Package, because(doc.Unanalysed))
		}
		if t.refusal != nil && !expected {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Printable("left out: "+t.refusal.Error()))
			continue
		}
		if !expected {
			t.remedy = fmt.Sprintf("; or, if this program has no contract to keep, list it under helpers in %s", settings.FileName)
		}
		if out != "" {
			t.file, t.rewrite = out, t.rewrite+" --out "+out
		}
		for _, other := range wanted {
			if out != "" {
				return nil, fmt.Errorf("--out takes one main package, and %s and %s are two", other.Package, d.Package)
			}
			if other.File == d.File {
				return nil, fmt.Errorf("%s and %s would share %s; give one a file of its own under manifests in %s, or list it under helpers",
					other.Package, d.Package, t.file, settings.FileName)
			}
		}
		wanted, targets = append(wanted, d), append(targets, t)
		found = gravest(found, printDraftFaults(cmd.OutOrStdout(), d, doc))
	}
	return targets, found
}

// because ends a sentence with reasons, if there are any.
func because(reasons []string) string {
	if len(reasons) == 0 {
		return ""
	}
	return ": " + strings.Join(reasons, "; ")
}

// notesOn says what a manifest leaves out, and what would help.
func notesOn(doc *manifest.Document) (notes []string) {
	for _, reason := range doc.Unanalysed {
		notes = append(notes, "not covered: "+reason)
	}
	return notes
}

func hasGoManifests(s *settings.Settings) bool {
	return slices.ContainsFunc(s.Manifests, func(m settings.Manifest) bool { return m.Package != "" }) || len(drafts.Unlisted(s)) > 0
}

// printDraftFaults prints why a draft would not verify, and returns errFindings if it would not.
func printDraftFaults(w io.Writer, d draft, doc *manifest.Document) error {
	var found error
	for _, f := range d.Faults {
		fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s:%d:%d: %s %s", nearby(f.File), f.Line, f.Column, f.Code, f.Message)))
		found = errFindings
	}
	faults, _ := doc.Text.Faults()
	for _, f := range faults {
		if !f.Optional() { // an optional rule is reported at the source, where it can be suppressed
			fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s: %s %s: %s (run opvet to see where in the source)", d.Package, f.Code, f.Path, f.Message)))
			found = errFindings
		}
	}
	return found
}
