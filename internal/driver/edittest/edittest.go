// Package edittest makes random edits to a small program of several packages, for the tests of every cache.
package edittest

import (
	_ "embed"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

//go:embed program.txtar
var template string

var choice = regexp.MustCompile(`«[^»]*»`)

// breaks starts each option that breaks the build.
const breaks = "✗"

// A Program is program.txtar, with one option chosen at each of its choices.
type Program struct {
	t       *testing.T
	text    string
	options [][]string
	Chosen  []int
}

// New returns the program with the first option of each choice. It borrows the checksums of the file goSum.
func New(t *testing.T, goSum string) *Program {
	sums, err := os.ReadFile(goSum)
	if err != nil {
		t.Fatal(err)
	}
	archive := txtar.Parse([]byte(template))
	archive.Comment, archive.Files = nil, append(archive.Files, txtar.File{Name: "go.sum", Data: sums})
	p := &Program{t: t, text: string(txtar.Format(archive))}
	for _, options := range choice.FindAllString(p.text, -1) {
		p.options, p.Chosen = append(p.options, strings.Split(strings.Trim(options, "«»"), "¦")), append(p.Chosen, 0)
	}
	return p
}

// Edit mends what is broken, and changes one to three choices.
func (p *Program) Edit(random *rand.Rand) {
	for i, options := range p.options {
		if strings.HasPrefix(options[p.Chosen[i]], breaks) {
			p.Chosen[i] = 0
		}
	}
	for range 1 + random.IntN(3) {
		i := random.IntN(len(p.options))
		p.Chosen[i] = (p.Chosen[i] + 1 + random.IntN(len(p.options[i])-1)) % len(p.options[i])
	}
}

// Files returns the text of each file, by its name. That of a file that does not exist is empty.
func (p *Program) Files() map[string]string {
	i := -1
	text := choice.ReplaceAllStringFunc(p.text, func(string) string {
		i++
		return strings.TrimPrefix(p.options[i][p.Chosen[i]], breaks)
	})
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		if files[file.Name] = string(file.Data); strings.TrimSpace(files[file.Name]) == "" {
			files[file.Name] = ""
		}
	}
	return files
}

// Write puts every file into dir.
func (p *Program) Write(dir string) {
	for name, text := range p.Files() {
		p.Put(filepath.Join(dir, name), text)
	}
}

// Put writes a file, or deletes it if text is empty. Every file gets the same time, so that many edits change
// neither a time nor a size. It lies in the future, so that the go command does not trust its index of the folder.
func (p *Program) Put(name, text string) {
	err := os.RemoveAll(name)
	if text != "" {
		at := time.Now().Add(24 * time.Hour).Truncate(24 * time.Hour)
		err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600), os.Chtimes(name, at, at))
	}
	if err != nil {
		p.t.Fatal(err)
	}
}
