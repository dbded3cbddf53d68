package driver

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"iter"
	"maps"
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

// A documentFile is a document and, once it has been read with a cache at hand, the hash of its content.
type documentFile struct {
	name string
	sum  snapshot.Sum
	data []byte // if it was read ahead
}

func (f *documentFile) hashed() bool { return f.sum != snapshot.Sum{} }

// FindDocuments makes the Markdown, the scripts and the workflows of the main modules a part of the workspace.
// A host that cannot show findings in those files leaves them out. Unless o asks for their sections, so does a module
// that turns off the rules on them.
func (w *Workspace) FindDocuments(o Options) {
	w.documents = map[string][]documentFile{}
	for _, module := range w.toolchain.Modules {
		s, err := settings.Find(module.Dir)
		if o.Drafts || err != nil || !o.Sections && !slices.ContainsFunc(reference.DocumentRules, s.Enabled) {
			continue // the run reports the error
		}
		var files []documentFile
		for _, name := range document.Find(module.Dir, w.list) {
			if !s.Excluded(name) {
				files = append(files, documentFile{name: name})
			}
		}
		if len(files) > 0 {
			w.documents[module.Dir] = files
		}
	}
}

// list gives the names in a folder. Most folders have just been read for their Go files.
func (w *Workspace) list(dir string) iter.Seq2[string, fs.FileMode] {
	entries, covered := w.files.Entries(dir)
	if !covered {
		entries, _ = w.query.Overlay.ReadDir(dir) // a folder that cannot be read has no reader to mislead
	}
	return func(yield func(string, fs.FileMode) bool) {
		for _, entry := range entries {
			if !yield(entry.Name, entry.Type) {
				return
			}
		}
	}
}

// load reads a document. One that cannot be read misleads nobody, and counts as empty.
func (w *Workspace) load(l *document.Loader, f *documentFile) reference.Document {
	data := f.data
	if data == nil {
		if data = l.Load(f.name); w.store != nil {
			f.sum = sha256.Sum256(data)
		}
	}
	return reference.Document{File: f.name, Data: data}
}

// readAhead reads the documents that have not been hashed. It takes one core, as the go command and the last evaluation leave one idle.
func (w *Workspace) readAhead() {
	var l document.Loader
	defer l.Close()
	for _, files := range w.documents {
		for i := range files {
			if f := &files[i]; !f.hashed() {
				f.data = bytes.Clone(w.load(&l, f).Data)
			}
		}
	}
}

// documentsSum hashes all the documents. It reads those that have not been read.
func (w *Workspace) documentsSum() snapshot.Sum {
	all := sha256.New()
	for _, dir := range slices.Sorted(maps.Keys(w.documents)) {
		files := w.documents[dir]
		inParallel(len(files), func(l *document.Loader, i int) {
			if !files[i].hashed() {
				w.load(l, &files[i])
			}
		})
		var record []byte
		for _, f := range files {
			record = append(append(record[:0], f.name[len(dir):]...), f.sum[:]...)
			all.Write(record)
		}
	}
	return snapshot.Sum(all.Sum(nil))
}

// inParallel calls f with each number below n, on all cores. Neighbours mostly get the same loader, as they share a folder.
func inParallel(n int, f func(*document.Loader, int)) {
	const batch = 16
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(1+n/batch, runtime.GOMAXPROCS(0)) {
		running.Go(func() {
			var l document.Loader
			defer l.Close()
			for end := int(next.Add(batch)); end-batch < n; end = int(next.Add(batch)) {
				for i := end - batch; i < min(end, n); i++ {
					f(&l, i)
				}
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
	files := w.documents[s.Root]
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
	checker := a.Programs.DocumentChecker(s.Root)
	inParallel(len(files), func(l *document.Loader, i int) {
		f := &files[i]
		verdicts[i] = known[f.name]
		stands := func() bool { return f.hashed() && verdicts[i].Sum == f.sum }
		if stands() {
			return
		}
		d := w.load(l, f)
		if stands() {
			return
		}
		findings, sections := analyzers.JudgeDocument(checker, a.Subjects, d, s)
		if verdicts[i] = (verdict{File: f.name, Findings: findings}); len(sections) > 0 {
			generated[i] = regenerate(d, sections)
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
