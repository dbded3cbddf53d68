//go:build tsc

package typescript

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

const compiler = "typescript@5.9.3"

// TestCompiler needs npm. testdata/use.ts holds right values, and wrong ones under @ts-expect-error,
// which is itself an error if the value compiles. The project's own manifests must compile too.
func TestCompiler(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	manifests := []string{goManifest("", ""), goManifest(goOperation, "")}
	for _, pattern := range []string{"contracts", "examples/contracts", "examples/*/contracts"} {
		files, _ := filepath.Glob("../../../" + pattern + "/*.manifest.json")
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			manifests = append(manifests, string(data))
		}
	}
	modules := map[string]string{"api.ts": shop(t)}
	for i, text := range manifests {
		module, faults := generate(t, text)
		if faults != nil {
			t.Fatal(faults)
		}
		modules["module"+strconv.Itoa(i)+".ts"] = module
	}
	cmd := exec.Command("npm", "exec", "--yes", "--package="+compiler, "--", "tsc", "--strict", "--noEmit", "use.ts")
	for name, module := range modules {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(module), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd.Args = append(cmd.Args, name)
	}
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, modules["api.ts"])
	}
}
