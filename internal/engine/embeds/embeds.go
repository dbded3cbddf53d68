// Package embeds finds the files that go:embed directives name. Lowering reads them through it,
// and the caches hash them through it, so both mean the same files.
package embeds

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/limit"
)

// Directive begins the comment that embeds files.
const Directive = "//go:embed"

// File is an embedded file. Only text that may declare or describe something is Known.
type File struct {
	Name  string // from the package's folder, with slashes
	Text  string
	Known bool
}

// Patterns returns those of the directives in some Go source.
func Patterns(src []byte) (patterns []string) {
	for {
		_, rest, found := bytes.Cut(src, []byte(Directive))
		if !found {
			return patterns
		}
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		src = rest[len(line):]
		for words := strings.TrimSpace(string(line)); words != ""; words = strings.TrimSpace(words) {
			word := strings.Fields(words)[0]
			pattern := word
			if quoted, err := strconv.QuotedPrefix(words); err == nil {
				word = quoted
				pattern, _ = strconv.Unquote(quoted) // it has just been found to be valid
			}
			patterns, words = append(patterns, pattern), words[len(word):]
		}
	}
}

// Load returns the files that a pattern names in a package's folder. It returns none if one cannot
// be read, or if together they are larger than a string may be, as the assets of a web page are.
func Load(dir, pattern string) (files []File) {
	folder, room := os.DirFS(dir), int64(limit.Size.Value*limit.TextBytes)
	pattern, all := strings.CutPrefix(pattern, "all:")
	matches, _ := fs.Glob(folder, pattern) // the compiler reports a bad one
	for _, match := range matches {
		err := fs.WalkDir(folder, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := name != match && !all && strings.ContainsAny(entry.Name()[:1], "._")
			if entry.IsDir() {
				if _, err := fs.Stat(folder, path.Join(name, "go.mod")); hidden || err == nil {
					return fs.SkipDir
				}
				return nil
			}
			info, err := entry.Info()
			if err != nil || hidden || !info.Mode().IsRegular() {
				return err
			}
			if room -= info.Size() + int64(len(name)); room < 0 {
				return fs.ErrInvalid
			}
			files = append(files, File{Name: name})
			return nil
		})
		if err != nil {
			return nil
		}
	}
	for i, f := range files {
		if slices.Contains(textual, path.Ext(f.Name)) {
			text, err := fs.ReadFile(folder, f.Name)
			files[i].Text, files[i].Known = string(text), err == nil && utf8.Valid(text)
		}
	}
	return files
}

var textual = []string{".json", ".yaml", ".yml", ".md", ".txt"}

// Sum hashes what Load has returned.
func Sum(files []File) [sha256.Size]byte {
	h := sha256.New()
	for _, f := range files {
		fmt.Fprintf(h, "%q %t %d %s", f.Name, f.Known, len(f.Text), f.Text)
	}
	return [sha256.Size]byte(h.Sum(nil))
}
