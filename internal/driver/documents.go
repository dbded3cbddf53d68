package driver

import (
	"crypto/sha256"
	"os"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/driver/snapshot"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/text/document"
)

// ReadDocuments makes the Markdown, the scripts and the workflows of the main modules a part of the workspace.
// A host that cannot show findings in those files leaves them out.
func (w *Workspace) ReadDocuments() {
	w.documents = map[string][]reference.Document{}
	all := sha256.New()
	for _, module := range w.toolchain.Modules {
		for _, file := range document.Find(module.Dir) {
			if data, err := os.ReadFile(file); err == nil {
				w.documents[module.Dir] = append(w.documents[module.Dir], reference.Document{File: file, Data: data})
				all.Write([]byte(file[len(module.Dir):] + "\x00"))
				all.Write(data)
			}
		}
	}
	w.state.Documents = snapshot.Sum(all.Sum(nil))
}

func (r *run) documentFindings(m *reference.Module) (findings []finding.Finding) {
	for root, s := range r.modules {
		for _, d := range r.workspace.documents[root] {
			if !s.Excluded(d.File) {
				findings = append(findings, analyzers.JudgeDocument(m, d, s)...)
			}
		}
	}
	return findings
}
