package driver

import (
	"crypto/sha256"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/internal/text/document"
)

// A documentFile is a document, and the hash of its content if there is a cache.
type documentFile struct {
	reference.Document
	sum snapshot.Sum
}

// ReadDocuments makes the Markdown, the scripts and the workflows of the main modules a part of the workspace.
// A host that cannot show findings in those files leaves them out. Unless o asks for their sections, so does a module
// that turns off the rules on them.
func (w *Workspace) ReadDocuments(o Options) {
	w.documents = map[string][]documentFile{}
	all := sha256.New()
	for _, module := range w.toolchain.Modules {
		if s, err := settings.Find(module.Dir); o.Drafts || !o.Sections && err == nil && !slices.ContainsFunc(reference.DocumentRules, s.Enabled) {
			continue
		}
		names := document.Find(module.Dir)
		if len(names) == 0 {
			continue
		}
		files := make([]documentFile, len(names))
		inParallel(len(files), func(i int) {
			data, _ := os.ReadFile(names[i]) // a file that cannot be read misleads nobody
			if files[i].Document = (reference.Document{File: names[i], Data: data}); w.store != nil {
				files[i].sum = sha256.Sum256(data)
			}
		})
		for _, f := range files {
			all.Write(append([]byte(f.File[len(module.Dir):]), f.sum[:]...))
		}
		w.documents[module.Dir] = files
	}
	w.documentsSum = snapshot.Sum(all.Sum(nil))
}

// inParallel calls f with each number below n, on all cores.
func inParallel(n int, f func(int)) {
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	running.Wait()
}

// Generated is a Markdown file that has generated sections.
type Generated struct {
	File string
	// Before is its content, and After that with each section brought up to date.
	Before, After string
	// Faults say why some sections cannot be written.
	Faults []finding.Finding
	// Unknown counts what the sections lack, since it is not known.
	Unknown int
}

// A verdict is the findings in a document that has no generated section, while its content has a hash.
type verdict struct {
	File     string
	Sum      snapshot.Sum
	Findings []finding.Finding
}

// judgeDocuments adds to a report what there is to say of the documents of one module.
func (w *Workspace) judgeDocuments(report *Report, a *codeReport, s *settings.Settings) {
	files := slices.DeleteFunc(slices.Clone(w.documents[s.Root]), func(f documentFile) bool { return s.Excluded(f.File) })
	if len(files) == 0 {
		return
	}
	type inputs struct {
		Programs *reference.Module
		Settings *settings.Settings
	}
	key, known := cache.KeyOf(w.store, inputs{a.Programs, s}), map[string]verdict{}
	if old := cache.Get[[]verdict](w.store, key); old != nil {
		for _, v := range *old {
			known[v.File] = v
		}
	}
	verdicts, generated := make([]verdict, len(files)), make([]*Generated, len(files))
	var judged atomic.Bool
	inParallel(len(files), func(i int) {
		f := files[i]
		if verdicts[i] = known[f.File]; verdicts[i].File != "" && verdicts[i].Sum == f.sum {
			return
		}
		findings, sections := analyzers.JudgeDocument(a.Programs, a.Subjects, f.Document, s)
		if verdicts[i] = (verdict{File: f.File, Findings: findings}); len(sections) > 0 {
			generated[i] = regenerate(f.Document, sections)
		} else {
			verdicts[i].Sum = f.sum
			judged.Store(true)
		}
	})
	for i, v := range verdicts {
		if report.Findings = append(report.Findings, v.Findings...); generated[i] != nil {
			report.Generated = append(report.Generated, *generated[i])
		}
	}
	if judged.Load() {
		cache.Put(w.store, key, &verdicts)
	}
}

func regenerate(d reference.Document, sections []reference.Section) *Generated {
	g := &Generated{File: d.File, Before: string(d.Data), After: string(d.Data)}
	for _, s := range slices.Backward(sections) {
		if g.Unknown += s.Unknown; s.Err != nil {
			g.Faults = slices.Insert(g.Faults, 0, finding.Finding{Position: d.Position(s.Marker.Start), Message: s.Err.Error()})
		} else if s.Stale(d) {
			g.After = g.After[:s.Marker.End] + s.Text + g.After[s.End:]
		}
	}
	return g
}
