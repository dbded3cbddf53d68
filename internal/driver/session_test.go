package driver

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/opvet/opvet/internal/driver/overlay"
	"github.com/opvet/opvet/internal/finding"
)

// TestSessionFollowsEdits demands the findings of a run without a cache after every round of edits, of
// which most stay unsaved. Some runs are cancelled first, as they are when the user types on.
func TestSessionFollowsEdits(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*editSeed, 1))
	p := newProgram(t)
	p.write()
	q := Query{Dir: p.dir, Env: offline}
	session, saved := NewSession(q, t.TempDir()), p.Files()
	findings := func(report *Report) []finding.Finding {
		if report == nil {
			return nil
		}
		return report.Findings
	}
	for step := range *editSteps {
		unsaved, save := overlay.Files{}, random.IntN(4) == 0
		for name, text := range p.Files() {
			switch {
			case text == saved[name]:
			case !save && text != "" && strings.HasSuffix(name, ".go"):
				unsaved[filepath.Join(p.dir, name)] = []byte(text)
			default:
				p.Put(filepath.Join(p.dir, name), text)
				saved[name] = text
			}
		}
		if random.IntN(3) == 0 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(5000))*time.Microsecond)
			_, _ = session.Run(ctx, unsaved)
			cancel()
		}
		got, gotErr := session.Run(t.Context(), unsaved)
		q.Overlay = unsaved
		want, wantErr := analyse(t, q, "", Options{})
		if !reflect.DeepEqual(findings(got), findings(want)) || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("step %d, choices %v:\ngot %+v, %v\nwant %+v, %v", step, p.Chosen, findings(got), gotErr, findings(want), wantErr)
		}
		p.Edit(random)
	}
}

// A session trusts the size and time of an old file, but must notice when either changes.
func TestSessionSeesOldFilesChange(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	session := NewSession(Query{Dir: dir, Env: offline}, "")
	for age, name := range []string{"ab", "ab", "ab", "-b", "ab"} {
		file, text := filepath.Join(dir, "main.go"), "package main\nimport \"flag\"\nfunc main() { flag.Bool(\""+name+"\", false, \"\") }"
		at := time.Unix(1e9+int64(max(age, 2)), 0)
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m"), 0o600), os.WriteFile(file, []byte(text), 0o600), os.Chtimes(file, at, at)); err != nil {
			t.Fatal(err)
		}
		if report, err := session.Run(t.Context(), nil); err != nil || len(report.Findings) != strings.Count(name, "-") {
			t.Fatalf("with %s: got %+v, %v", name, report, err)
		}
	}
}
