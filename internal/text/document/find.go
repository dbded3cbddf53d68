// Package document reads the files of a module that show or run its programs: Markdown, shell scripts and workflows.
package document

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/settings"
)

// Kind is the format of a document.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Markdown
	Script
	Workflow
)

// KindOf tells the kind of a file by its name.
func KindOf(file string) Kind {
	switch name := filepath.Base(file); strings.ToLower(filepath.Ext(name)) {
	case ".md", ".mdx", ".mdc", ".markdown", ".cursorrules", ".windsurfrules":
		return Markdown
	case ".sh", ".bash", "": // Find takes a file without an extension only if a shell runs it
		return Script
	case ".yml", ".yaml":
		if filepath.Base(filepath.Dir(file)) == "workflows" || strings.HasPrefix(name, "action.") {
			return Workflow
		}
	case ".txt":
		if name == "llms.txt" {
			return Markdown
		}
	}
	return None
}

// hiddenFolders are those that hold instructions for agents, or workflows. Other hidden folders are tools' own.
var hiddenFolders = strings.Fields(".github .gitea .forgejo .ci .agent .agents .claude .claude-plugin .codex .cursor .gemini .kiro .opencode .windsurf")

// foreignFolders hold other people's files, the input of tests, or forms to fill in.
var foreignFolders = strings.Fields("vendor node_modules third_party testdata fixtures ISSUE_TEMPLATE")

// Find returns the documents of the module at root, in order. It follows no symbolic link.
// list gives the names in a folder, in order, with their types.
func Find(root string, list func(dir string) iter.Seq2[string, fs.FileMode]) (files []string) {
	var visit func(dir string)
	visit = func(dir string) {
		entries := list(dir)
		for name := range entries {
			if name == "go.mod" && dir != root && settings.HasProgram(dir) { // a site that Hugo builds has a go.mod too
				return
			}
		}
		for name, mode := range entries {
			switch path := dir + string(filepath.Separator) + name; {
			case mode.IsRegular() && KindOf(path) != None && (filepath.Ext(name) != "" || forShell(path)):
				files = append(files, path)
			case mode.IsDir() && !slices.Contains(foreignFolders, name) && (name[0] != '.' || slices.Contains(hiddenFolders, name)):
				visit(path)
			}
		}
	}
	visit(root)
	return files
}

// forShell reports whether the first line of a file names sh or bash as its interpreter.
func forShell(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }() // nothing was written
	var head [64]byte
	n, _ := f.Read(head[:])
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	return strings.HasPrefix(line, "#!") && slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return filepath.Base(word) == "sh" || filepath.Base(word) == "bash"
	})
}

// history holds the words, and the pairs of words, that name text about other versions than this one:
// earlier ones, or those that someone has in mind.
var history = strings.Split("changelog,changelogs,change log,changes,changeset,release notes,release history,releasenotes,relnotes,s new,whats new,proposal,proposals,proposed,"+
	"roadmap,todo,ideas,backlog,upgrade guide,upgrade notes,upgrading,migration guide,migrating,migration from,migrate from,deprecated,deprecations,"+
	"future,planned,alternatives,removed,legacy", ",")

// historicalPlaces are such words too, but only in a path. In a heading they are as likely to be the program's subject.
var historicalPlaces = strings.Fields("history releases news blog blogs posts rfc rfcs rfd adr adrs kep keps enhancements decisions design designs plan plans planning " +
	"prd prds spec specs openspec research retro retros migration archive archived versioned")

var versionOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^a-z])v\d+[._][\dxv]|(^|/|\[)\d+\.[\dx]+\.|(^|/)v\d+(\.[\dx]+)?/|\d{4}-\d\d-\d\d`)
})

// Historical reports whether a file's path within its module says that it is about other versions than this one.
func Historical(path string) bool {
	path = filepath.ToSlash(path)
	return KindOf(path) == Markdown && (historicalHeading(path) || says(path, historicalPlaces) || strings.EqualFold(filepath.Base(path), "upgrade.md") && !strings.Contains(path, "/"))
}

// HistoricalName reports whether a Go declaration, such as releaseNotes, is named as a list of changes.
func HistoricalName(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "changelog") || strings.Contains(name, "releasenotes") || strings.Contains(name, "version") && strings.Contains(name, "changes")
}

func historicalHeading(title string) bool {
	return says(title, history) || hasVersion(title)
}

func hasVersion(title string) bool {
	for i := 0; i+1 < len(title); i++ { // the pattern is slow, and needs a digit after a "v" or before one of these
		if '0' <= title[i] && title[i] <= '9' && (i > 0 && title[i-1] == 'v' || strings.IndexByte(".-", title[i+1]) >= 0 && !strings.HasPrefix(title[i+1:], ".md")) {
			return versionOrDate().MatchString(title)
		}
	}
	return false
}

// says reports whether a title has one of some words, or pairs of words.
func says(title string, phrases []string) bool {
	previous := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(phrases, word) || slices.Contains(phrases, previous+" "+word) {
			return true
		}
		previous = word
	}
	return false
}
