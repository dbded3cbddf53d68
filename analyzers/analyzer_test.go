package analyzers_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/opvet/opvet/analyzers"
)

// cases returns the module of small programs, one to a folder, with its requirements downloaded.
func cases(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../testdata")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// TestCases demands exactly the findings that the programs' comments want.
func TestCases(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, cases(t), analyzers.Analyzer, "./...")
}
