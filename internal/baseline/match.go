package baseline

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/finding"
)

// Fingerprint sets the fingerprints of the sorted findings of the module at root.
//
// A fingerprint hashes the rule, the package's folder, the enclosing declaration and the name that
// the fault is about. So it outlasts edits around the finding, and a move to another file of the
// package. Where several findings hash alike, the later ones get "-2", "-3" and so on.
func Fingerprint(root string, findings []finding.Finding) {
	seen := map[string]int{}
	for i := range findings {
		f := &findings[i]
		parts := []string{f.Code, path.Dir(relative(root, f.File)), f.Declaration, withoutLines(f.Subject)}
		hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
		f.Fingerprint = hash
		if seen[hash]++; seen[hash] > 1 {
			f.Fingerprint = fmt.Sprintf("%s-%d", hash, seen[hash])
		}
	}
}

// Hash returns a fingerprint without the number that tells it from its like.
func Hash(fingerprint string) string {
	hash, _, _ := strings.Cut(fingerprint, "-")
	return hash
}

var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\.\w+):\d+(:\d+)?`) })

// withoutLines turns each "file.go:12" in a text into "file.go".
func withoutLines(text string) string { return lineNumber().ReplaceAllString(text, "$1") }

// keys are the ways in which an entry can match a finding, best first. The message tells apart findings
// that hash alike. Alone, it finds a finding again after its function has been renamed.
var keys = []func(Entry) string{
	func(e Entry) string { return Hash(e.Fingerprint) + "\x00" + e.Message },
	func(e Entry) string { return Hash(e.Fingerprint) },
	func(e Entry) string { return e.Code + "\x00" + e.File + "\x00" + e.Message },
}

// Filter returns the findings of the module at root that no entry covers, and the entries that cover
// none. An entry covers one finding at most. Fingerprint must have seen the findings.
func Filter(root string, findings []finding.Finding, entries []Entry) (fresh []finding.Finding, stale []Entry) {
	fresh, stale = findings, entries
	for _, key := range keys {
		if len(fresh) == 0 || len(stale) == 0 {
			break
		}
		unused := map[string]int{}
		for _, e := range stale {
			unused[key(e)]++
		}
		var uncovered []finding.Finding
		for _, f := range fresh {
			if k := key(EntryOf(root, f)); unused[k] > 0 {
				unused[k]--
			} else {
				uncovered = append(uncovered, f)
			}
		}
		var left []Entry
		for _, e := range stale {
			if k := key(e); unused[k] > 0 {
				unused[k]--
				left = append(left, e)
			}
		}
		fresh, stale = uncovered, left
	}
	return fresh, stale
}
