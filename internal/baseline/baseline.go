// Package baseline keeps the findings that a team has decided to live with for now, so that only new ones are reported.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
)

// version is that of the format. A later opvet must keep reading every earlier one.
const version = 1

// versionKey tells a baseline from any other file.
const versionKey = "opvet_baseline"

type document struct {
	Version  int     `json:"opvet_baseline"`
	Findings []Entry `json:"findings"`
}

// Entry is one recorded finding. It holds no line number, so that moving code changes nothing.
type Entry struct {
	Code        string `json:"code"`
	File        string `json:"file"` // from the module's folder, with forward slashes
	Message     string `json:"message"`
	Fingerprint string `json:"fingerprint"`
}

// EntryOf returns the entry for a finding of the module at root, once Fingerprint has seen it.
func EntryOf(root string, f finding.Finding) Entry {
	return Entry{Code: f.Code, File: relative(root, f.File), Message: withoutLines(f.Message), Fingerprint: f.Fingerprint}
}

// File returns the path of the baseline of the module at root, which need not exist.
func File(root string) string { return filepath.Join(root, settings.BaselineName) }

// Read returns the entries of the module at root. It has none if it has no baseline.
func Read(root string) ([]Entry, error) {
	data, err := os.ReadFile(File(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", File(root), err)
	}
	return entries, nil
}

// Parse returns the entries in the text of a baseline.
func Parse(data []byte) ([]Entry, error) {
	if bytes.Contains(data, []byte("\n<<<<<<< ")) {
		return nil, errors.New("it has a merge conflict; resolve that, or run: opvet baseline")
	}
	var doc document
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &doc)
	switch {
	case doc.Version > version:
		return nil, fmt.Errorf("it has version %d, and this opvet reads up to %d; upgrade opvet", doc.Version, version)
	case err != nil:
		return nil, fmt.Errorf("it is not valid UTF-8 JSON in the form that opvet baseline writes: %w", err)
	case doc.Version < 1:
		return nil, fmt.Errorf("it lacks %q, so opvet baseline did not write it", versionKey)
	}
	return doc.Findings, nil
}

// Write replaces the baseline of the module at root. It refuses to replace any other kind of file.
func Write(root string, entries []Entry) error {
	name := File(root)
	old, err := os.ReadFile(name)
	var doc document
	_ = json.Unmarshal(bytes.TrimPrefix(old, []byte("\ufeff")), &doc) // a damaged baseline may be replaced
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case len(bytes.TrimSpace(old)) > 0 && !bytes.Contains(old, []byte(versionKey)):
		return fmt.Errorf("%s is not a baseline, so it was left alone; delete it to write one", name)
	case doc.Version > version:
		return fmt.Errorf("%s was written by a newer opvet, so it was left alone", name)
	}

	doc = document{version, append([]Entry{}, entries...)}
	slices.SortFunc(doc.Findings, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return err
	}
	if err := atomic.WriteFile(name, &text); err != nil || old != nil {
		return err
	}
	return os.Chmod(name, 0o644) // it began as a private temporary file
}

func relative(root, file string) string {
	if rel, err := filepath.Rel(root, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}
