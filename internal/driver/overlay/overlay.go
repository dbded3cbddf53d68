// Package overlay reads files as the go command does under -overlay: some of them from memory.
package overlay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Files maps absolute file names to the contents that stand in for them. A nil content deletes a file.
// A nil Files is the plain disk.
type Files map[string][]byte

// description is the JSON that the flag -overlay names.
type description struct{ Replace map[string]string }

// Load reads the description of an overlay. Relative names, in it and of it, start at dir.
func Load(dir, name string) (Files, error) {
	abs := func(name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	data, err := os.ReadFile(abs(name))
	if err != nil {
		return nil, fmt.Errorf("reading the overlay: %w", err)
	}
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, fmt.Errorf("reading the overlay %s: %w", name, err)
	}
	files := Files{}
	for file, replacement := range d.Replace {
		if files[abs(file)] = nil; replacement == "" {
			continue
		}
		if files[abs(file)], err = os.ReadFile(abs(replacement)); err != nil {
			return nil, fmt.Errorf("reading the overlay: %w", err)
		}
	}
	return files, nil
}

// Save writes the contents and their description into dir, and returns the name to give to -overlay.
func (files Files) Save(dir string) (string, error) {
	d := description{Replace: map[string]string{}}
	for file, content := range files {
		if d.Replace[file] = ""; content == nil {
			continue
		}
		d.Replace[file] = filepath.Join(dir, strconv.Itoa(len(d.Replace)))
		if err := os.WriteFile(d.Replace[file], content, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(d)
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, data, 0o600)
}

// Open is os.Open.
func (files Files) Open(name string) (io.ReadCloser, error) {
	content, replaced := files[name]
	switch {
	case !replaced:
		return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // which saves four system calls, and means nothing to a file
	case content == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

// ReadFile is os.ReadFile. The caller must not change the result.
func (files Files) ReadFile(name string) ([]byte, error) {
	content, replaced := files[name]
	switch {
	case !replaced:
		return os.ReadFile(name)
	case content == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return content, nil
}

// Entry is a file or a folder in a folder.
type Entry struct {
	Name string
	Type fs.FileMode
}

// ReadDir is os.ReadDir. A folder exists if the overlay has a file below it.
func (files Files) ReadDir(dir string) ([]Entry, error) {
	onDisk, err := os.ReadDir(dir)
	entries := make([]Entry, len(onDisk))
	for i, entry := range onDisk {
		entries[i] = Entry{entry.Name(), entry.Type()}
	}
	for file, content := range files {
		rest, below := strings.CutPrefix(file, dir+string(filepath.Separator))
		if !below {
			continue
		}
		name, _, deeper := strings.Cut(rest, string(filepath.Separator))
		i, present := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
		switch {
		case content == nil && present && !deeper:
			entries = slices.Delete(entries, i, i+1)
		case content != nil && !present && deeper:
			entries, err = slices.Insert(entries, i, Entry{name, fs.ModeDir}), nil
		case content != nil && !present:
			entries, err = slices.Insert(entries, i, Entry{Name: name}), nil
		}
	}
	return entries, err
}

// Touches reports whether the overlay has a file directly in dir.
func (files Files) Touches(dir string) bool {
	for file := range files {
		if filepath.Dir(file) == dir {
			return true
		}
	}
	return false
}
