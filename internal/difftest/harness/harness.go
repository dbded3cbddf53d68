// Package harness is what the differential tests share: a module for generated programs, and ways to run them and opvet there.
package harness

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/cli"
)

// asOpvet is the environment variable that makes the test binary act as the command.
const asOpvet = "DIFFTEST_AS_OPVET"

// Main is the TestMain of a package that calls Opvet or Lint.
func Main(m *testing.M) {
	if os.Getenv(asOpvet) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// NewModule returns the folder of an empty module that has the library versions of the rules' own cases.
func NewModule(t *testing.T) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		Copy(t, filepath.Join(dir, name), filepath.Join(filepath.Dir(file), "../../../testdata", name))
	}
	const opvet = "github.com/opvet/opvet" // only the cases of op need it
	Go(t, dir, nil, "mod", "edit", "-droprequire="+opvet, "-dropreplace="+opvet)
	return dir
}

// Go returns the output of the go command, which is given input.
func Go(t *testing.T, dir string, input []byte, args ...string) []byte {
	t.Helper()
	return run(t, dir, input, 0, "go", args)
}

// Opvet returns the output of opvet.
func Opvet(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	return run(t, dir, nil, 0, self(t), args)
}

// Lint is Opvet where the exit status for findings is no failure.
func Lint(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	return run(t, dir, nil, 1, self(t), args)
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	Must(t, err)
	return path
}

func run(t *testing.T, dir string, input []byte, allowed int, name string, args []string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(input), &stderr
	cmd.Env = append(cmd.Environ(), asOpvet+"=1", "GOWORK=off", "OPVET_CACHE="+filepath.Join(dir, ".cache"))
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != allowed {
		t.Fatalf("%s %s: %v\n%.2000s%.4000s", filepath.Base(name), strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

// Decode reads JSON.
func Decode[T any](t *testing.T, data []byte, into *T) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%v in %.500s", err, data)
	}
}

// Write writes a file, and makes its folder.
func Write(t *testing.T, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte(text), 0o666))
}

// Copy is Write with the text of another file.
func Copy(t *testing.T, path, source string) {
	t.Helper()
	data, err := os.ReadFile(source)
	Must(t, err)
	Write(t, path, string(data))
}

// Must ends the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
