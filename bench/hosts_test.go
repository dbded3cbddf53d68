//go:build unix

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opvet/opvet/internal/host/lsptest"
)

var (
	typeIn          = flag.String("type-in", "", "the `files` of the module to type in, parted by commas")
	golangciVersion = flag.String("golangci-lint", "v2.15.0", "the `version` to measure")
	goplsVersion    = flag.String("gopls", "v0.23.0", "the `version` to measure")
)

func installHost(b *testing.B, name, version string) string {
	binary := filepath.Join(b.TempDir(), name)
	if out, err := exec.Command("go", "run", "../cmd/opvet", "install", name, "--version", version, "--out", binary).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// A timing is wall time, and the CPU time that is the better guide on a busy machine.
type timing struct{ wall, cpu []float64 }

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkGolangci runs the standard linters in a stock golangci-lint, and by turns with opvet beside them.
// Cold is without golangci-lint's cache. Go's build cache is always warm, which shrinks the time that opvet's is set against.
func BenchmarkGolangci(b *testing.B) {
	if *module == "" {
		b.Skip("name a module with -module")
	}
	dir := b.TempDir()
	stock := exec.Command("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@"+*golangciVersion)
	stock.Env = append(stock.Environ(), "GOBIN="+dir)
	if out, err := stock.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	sides := [2]struct{ binary, config, cache string }{
		{filepath.Join(dir, "golangci-lint"), `{version: "2"}`, b.TempDir()},
		{installHost(b, "golangci-lint", *golangciVersion), `{version: "2", linters: {enable: [opvet], settings: {custom: {opvet: {type: module}}}}}`, b.TempDir()},
	}
	lint := func(b *testing.B, side int, cold bool, into *timing) {
		s, config := sides[side], filepath.Join(dir, "golangci.yml")
		if err := os.WriteFile(config, []byte(s.config), 0o600); err != nil {
			b.Fatal(err)
		}
		if cold {
			if err := os.RemoveAll(s.cache); err != nil {
				b.Fatal(err)
			}
		}
		cmd := exec.Command(s.binary, "run", "--allow-parallel-runners", "--config", config, "./...")
		cmd.Dir = *module
		cmd.Env = append(cmd.Environ(), "GOLANGCI_LINT_CACHE="+s.cache)
		start := time.Now()
		out, err := cmd.CombinedOutput()
		if err != nil && cmd.ProcessState.ExitCode() != 1 || strings.Contains(string(out), "(typecheck)") {
			b.Fatalf("%v\n%s", err, out)
		}
		into.wall = append(into.wall, time.Since(start).Seconds())
		into.cpu = append(into.cpu, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	}
	for _, name := range []string{"warm", "cold"} {
		b.Run(name, func(b *testing.B) {
			lint(b, 0, false, new(timing))
			lint(b, 1, false, new(timing))
			var without, with timing
			for b.Loop() {
				lint(b, 0, name == "cold", &without)
				lint(b, 1, name == "cold", &with)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(middle(without.wall), "stock-s")
			b.ReportMetric(middle(with.wall), "opvet-s")
			b.ReportMetric(100*(middle(with.wall)/middle(without.wall)-1), "added-%")
			b.ReportMetric(100*(middle(with.cpu)/middle(without.cpu)-1), "added-cpu-%")
		})
	}
}

// BenchmarkGopls times a keystroke until gopls has published the last diagnostic, without gopls's
// own delay. One gopls has opvet turned off and one has it on, and they are typed in by turns.
func BenchmarkGopls(b *testing.B) {
	if *module == "" || *typeIn == "" {
		b.Skip("name a module with -module, and its files with -type-in")
	}
	gopls, cache := installHost(b, "gopls", *goplsVersion), [2]string{b.TempDir(), b.TempDir()}
	for name := range strings.SplitSeq(*typeIn, ",") {
		b.Run(name, func(b *testing.B) {
			file := filepath.Join(*module, name)
			var editors [2]*lsptest.Editor
			for side := range editors {
				editors[side] = lsptest.Start(b, gopls, *module, cache[side], map[string]any{"analyses": map[string]bool{"opvet": side == 1}})
				editors[side].Open(file)
				editors[side].AwaitIdle()
			}
			// Each edit is new to every cache, and moves all the code down.
			text := editors[0].Text(file)
			var took [2][]float64
			for i := 0; b.Loop(); i++ {
				text = fmt.Sprintf("// %d\n\n%s", i, text)
				for side, e := range editors {
					start := time.Now()
					e.Edit(file, text)
					took[side] = append(took[side], time.Since(start).Seconds()*1000)
				}
			}
			// gopls skips analysers in code that does not compile, so prove that opvet ran.
			editors[1].Edit(file, text+"\n//opvet:probe\n")
			if !slices.ContainsFunc(editors[1].Diagnostics(file), func(d lsptest.Diagnostic) bool { return d.Code == "OP901" }) {
				b.Fatalf("opvet did not run: %+v", editors[1].Diagnostics(file))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(middle(took[0]), "without-ms")
			b.ReportMetric(middle(took[1]), "with-ms")
			b.ReportMetric(middle(took[1])-middle(took[0]), "added-ms")
		})
	}
}
