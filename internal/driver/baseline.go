package driver

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/internal/baseline"
	"github.com/opvet/opvet/internal/finding"
)

// Module is what a run found in one main module, with its baseline applied.
type Module struct {
	Root string
	// Current is the baseline that would cover every finding. It keeps the entries for files of other builds.
	Current []baseline.Entry
	// Hidden counts the findings that the checked-in baseline covers.
	Hidden int
	// Stale holds the entries that match no finding. Only a run on every module can tell.
	Stale []baseline.Entry
}

// applyBaselines gives the report's findings their fingerprints, and takes out those that the
// baseline of the module that they lie in covers, or that its settings exclude.
func (r *run) applyBaselines(report *Report, everything bool) error {
	byRoot := map[string][]finding.Finding{}
	for root := range r.modules {
		byRoot[root] = nil
	}
	for _, f := range report.Findings {
		root := r.rootOf(f.File)
		if s := r.modules[root]; s == nil || !s.Excluded(f.File) {
			byRoot[root] = append(byRoot[root], f)
		}
	}
	report.Findings = nil
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		findings := byRoot[root]
		baseline.Fingerprint(root, findings)
		if r.modules[root] == nil || r.Lenient {
			report.Findings = append(report.Findings, findings...)
			continue
		}
		entries, err := baseline.Read(root)
		if err != nil && !r.Rebaseline {
			return err
		}
		markAmbiguous(root, findings)
		fresh, unmatched := baseline.Filter(root, findings, entries)
		report.Findings = append(report.Findings, fresh...)

		module := Module{Root: root, Hidden: len(findings) - len(fresh)}
		for _, f := range findings {
			module.Current = append(module.Current, baseline.EntryOf(root, f))
		}
		for _, entry := range unmatched {
			if report.leftOut(filepath.Join(root, entry.File)) {
				module.Current = append(module.Current, entry)
			} else if everything {
				module.Stale = append(module.Stale, entry)
			}
		}
		report.Modules = append(report.Modules, module)
	}
	slices.SortStableFunc(report.Findings, finding.Compare)
	return nil
}

// rootOf returns the folder of the innermost main module that holds a file. A file outside
// all of them, which only a //line directive gives, goes with the first.
func (r *run) rootOf(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if r.modules[dir] != nil {
			return dir
		}
	}
	if len(r.modules) == 0 {
		return r.workspace.toolchain.Top()
	}
	return slices.Min(slices.Collect(maps.Keys(r.modules)))
}

// markAmbiguous marks the findings that could compete for one entry of a baseline with a finding
// that is not local. Which of them shows then depends on more than their own package.
func markAmbiguous(root string, findings []finding.Finding) {
	rivals := map[string]bool{}
	keys := func(f finding.Finding) (hash, words string) {
		entry := baseline.EntryOf(root, f)
		return baseline.Hash(entry.Fingerprint), entry.File + entry.Message
	}
	for _, f := range findings {
		if !f.Local {
			hash, words := keys(f)
			rivals[hash], rivals[words] = true, true
		}
	}
	for i, f := range findings {
		hash, words := keys(f)
		findings[i].Local = f.Local && !rivals[hash] && !rivals[words]
	}
}

// leftOut reports whether a Go file exists but was not analysed, as one for another platform is not.
func (r *Report) leftOut(file string) bool {
	if _, err := os.Stat(file); err != nil || filepath.Ext(file) != ".go" {
		return false
	}
	return !slices.ContainsFunc(r.Packages, func(p Package) bool {
		return p.Dir == filepath.Dir(file) && slices.Contains(p.Files, filepath.Base(file))
	})
}
