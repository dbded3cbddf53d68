//go:build unix

package fix_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/fix"
)

func holds(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestReadOnlyFileIsLeftAlone(t *testing.T) {
	name := create(t, source)
	if err := os.Chmod(name, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := (fix.Change{File: name, Before: source, After: "package q\n"}).Write(); err == nil {
		t.Error("there was no error")
	}
	holds(t, name, source)
}

func TestOwnerIsKept(t *testing.T) {
	name := create(t, source)
	if err := os.Chown(name, 4321, 4321); err != nil {
		t.Skip("only the superuser can give a file away")
	}
	if err := (fix.Change{File: name, Before: source, After: "package q\n"}).Write(); err != nil {
		t.Fatal(err)
	}
	holds(t, name, "package q\n")
	var stat syscall.Stat_t
	if err := syscall.Stat(name, &stat); err != nil || stat.Uid != 4321 || stat.Gid != 4321 {
		t.Errorf("the owner is %d:%d (%v)", stat.Uid, stat.Gid, err)
	}
}

// Packages that share a file through links each have findings in it.
func TestFileOfSeveralNamesIsChangedOnce(t *testing.T) {
	for kind, link := range map[string]func(string, string) error{"symbolic": os.Symlink, "hard": os.Link} {
		name := create(t, source)
		one, two := name+".one.go", name+".two.go"
		if err := errors.Join(link(name, one), link(name, two)); err != nil {
			t.Fatal(err)
		}
		changes, err := fix.Plan(slices.Concat(
			findings(one, []finding.Edit{edit(4, 6, "1", "3")}),
			findings(two, []finding.Edit{edit(4, 6, "1", "3")}, []finding.Edit{edit(6, 6, "2", "4")})))
		if err != nil || len(changes) != 1 || changes[0].Write() != nil {
			t.Fatalf("%s links: got %q, %v", kind, changes, err)
		}
		for _, name := range []string{name, one, two} {
			holds(t, name, strings.NewReplacer("1", "3", "2", "4").Replace(source))
		}
	}
}

func TestDiffAppliesWhateverTheName(t *testing.T) {
	for _, apply := range [][]string{{"patch", "-p1"}, {"git", "apply"}} {
		if _, err := exec.LookPath(apply[0]); err != nil {
			t.Skip(err)
		}
		for _, name := range []string{"my file.go", `a"b\c.go`, "tab\there.go", "größe 1.go"} {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, name), []byte("x\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(apply[0], apply[1:]...)
			cmd.Dir, cmd.Stdin = dir, strings.NewReader(fix.Change{Before: "x\n", After: "y\n"}.Diff(name))
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s on %q: %v: %s", apply[0], name, err, out)
			}
			holds(t, filepath.Join(dir, name), "y\n")
		}
	}
}
