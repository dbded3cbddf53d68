package baseline_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/baseline"
	"github.com/opvet/opvet/internal/finding"
)

var root = filepath.FromSlash("/module")

// findings reads lines of the form "file declaration subject message".
func findings(lines ...string) (all []finding.Finding) {
	for i, line := range lines {
		words := strings.SplitN(line, " ", 4)
		all = append(all, finding.Finding{
			Code: "OP306", Position: finding.Position{File: filepath.Join(root, words[0]), Line: i + 1},
			Declaration: words[1], Subject: words[2], Message: words[3],
		})
	}
	baseline.Fingerprint(root, all)
	return all
}

func TestFilter(t *testing.T) {
	const old = "cmd/a.go Run json --json of list (root.go:7)"
	entries := []baseline.Entry{baseline.EntryOf(root, findings(old)[0])}
	for what, c := range map[string]struct {
		now   []string
		fresh []int // lines
		stale int
	}{
		"other lines in the message": {now: []string{"cmd/a.go Run json --json of list (root.go:90)"}},
		"another file":               {now: []string{"cmd/b.go Run json --json of list (root.go:7)"}},
		"another wording":            {now: []string{"cmd/a.go Run json no --json"}},
		"a renamed function":         {now: []string{"cmd/a.go List json --json of list (root.go:7)"}},
		"mended":                     {stale: 1},
		"another name":               {[]string{"cmd/a.go Run yaml --yaml of list (root.go:7)"}, []int{1}, 1},
		"another package":            {[]string{"sub/a.go Run json --json of list (root.go:7)"}, []int{1}, 1},
		"another function":           {[]string{"cmd/a.go View json --json of view (root.go:7)"}, []int{1}, 1},
		"a copy":                     {[]string{old, old}, []int{2}, 0},
		"its like, above it":         {[]string{"cmd/a.go Run json --json of view (root.go:7)", old}, []int{1}, 0},
	} {
		fresh, stale := baseline.Filter(root, findings(c.now...), entries)
		var lines []int
		for _, f := range fresh {
			lines = append(lines, f.Line)
		}
		if !slices.Equal(lines, c.fresh) || len(stale) != c.stale {
			t.Errorf("%s: the fresh lines are %v, and the stale entries %v", what, lines, stale)
		}
	}
}

// Checked-in baselines hold these hashes, so they must never change.
func TestFingerprintsLast(t *testing.T) {
	got := findings("cmd/a.go Run json one", "cmd/a.go Run json two")
	if got[0].Fingerprint != "bfb4184eb87da481" || got[1].Fingerprint != "bfb4184eb87da481-2" {
		t.Errorf("got %s and %s", got[0].Fingerprint, got[1].Fingerprint)
	}
}

func TestFiles(t *testing.T) {
	const good = "{\"opvet_baseline\": 1,\n\"findings\": [{\"code\": \"OP306\", \"later\": true}]}"
	for text, want := range map[string]struct {
		problem  string
		replaced bool
	}{
		good: {"", true},
		"\ufeff" + strings.ReplaceAll(good, "\n", "\r\n"):  {"", true},
		strings.Replace(good, "\n", "\n<<<<<<< HEAD\n", 1): {"merge conflict", true},
		"":                                 {"not valid", true},
		strings.Replace(good, "1", "2", 1): {"upgrade opvet", false},
		`{"name": "notes"}`:                {"did not write it", false},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(baseline.File(dir), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		entries, err := baseline.Read(dir)
		if want.problem == "" && len(entries) != 1 || want.problem != "" && (err == nil || !strings.Contains(err.Error(), want.problem)) {
			t.Errorf("%q: got %v, %v", text, entries, err)
		}
		err = baseline.Write(dir, nil)
		if now, _ := os.ReadFile(baseline.File(dir)); (err == nil) != want.replaced || (string(now) != text) != want.replaced {
			t.Errorf("%q: writing gave %v, and left %q", text, err, now)
		}
	}
}
