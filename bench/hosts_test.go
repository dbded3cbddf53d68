//go:build unix

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/opvet/opvet/internal/host/lsptest"
)

var (
	typeIn          = flag.String("type-in", "", "the `file` of the module to type in")
	typeAfter       = flag.String("after", "", "the `text` in that file after which to type")
	mistake         = flag.String("mistake", "", "the `statement` to type, with %d in a name that its finding shows")
	binaries        = flag.String("binaries", "", "a `folder` with the hosts as opvet install has built them")
	golangciVersion = flag.String("golangci-lint", "latest", "the `version` to measure")
	goplsVersion    = flag.String("gopls", "latest", "the `version` to measure")
)

func installHost(b *testing.B, name, version string) string {
	if *binaries != "" {
		return filepath.Join(*binaries, name)
	}
	binary := filepath.Join(b.TempDir(), name)
	if out, err := exec.Command("go", "run", "../cmd/opvet", "install", name, "--version", version, "--out", binary).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// A timing is wall time, and the CPU time that is the better guide on a busy machine.
type timing struct{ wall, cpu []float64 }

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkGolangci runs the standard linters, by turns without and with opvet in the configuration.
// Cold is without the caches of golangci-lint and opvet. Go's build cache is always warm, which shrinks the time that opvet's is set against.
func BenchmarkGolangci(b *testing.B) {
	if *module == "" {
		b.Skip("name a module with -module")
	}
	dir, binary := b.TempDir(), installHost(b, "golangci-lint", *golangciVersion)
	sides := [2]struct{ config, cache string }{
		{`{version: "2"}`, b.TempDir()},
		{`{version: "2", linters: {enable: [opvet], settings: {custom: {opvet: {type: module}}}}}`, b.TempDir()},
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
		cmd := exec.Command(binary, "run", "--allow-parallel-runners", "--config", config, "./...")
		cmd.Dir = *module
		cmd.Env = append(cmd.Environ(), "GOLANGCI_LINT_CACHE="+s.cache, "OPVET_CACHE="+s.cache)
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
			b.ReportMetric(middle(without.wall), "without-s")
			b.ReportMetric(middle(with.wall), "with-s")
			b.ReportMetric(100*(middle(with.wall)/middle(without.wall)-1), "added-%")
			b.ReportMetric(100*(middle(with.cpu)/middle(without.cpu)-1), "added-cpu-%")
		})
	}
}

// BenchmarkGopls times a keystroke until gopls has published the last diagnostic, without gopls's own delay.
// One gopls has opvet turned off and one has it on, and they are typed in by turns. Each keystroke changes the
// name in a mistake, so it is new to every cache, and every package that builds the command is evaluated again.
func BenchmarkGopls(b *testing.B) {
	before, after, ok := strings.Cut(*mistake, "%d")
	if *module == "" || *typeIn == "" || *typeAfter == "" || !ok {
		b.Skipf("name a module with -module, its file with -type-in, a text in that with -after, and a -mistake with %%d in it")
	}
	gopls, file := installHost(b, "gopls", *goplsVersion), filepath.Join(*module, *typeIn)
	var editors [2]*lsptest.Editor
	for side := range editors {
		editors[side] = lsptest.Start(b, gopls, *module, b.TempDir(), map[string]any{"analyses": map[string]bool{"opvet": side == 1}})
		editors[side].Open(file)
		editors[side].AwaitIdle()
	}
	original := editors[0].Text(file)
	var took [2][]float64
	for i := 1000; b.Loop(); i++ {
		text := strings.Replace(original, *typeAfter, fmt.Sprint(*typeAfter, "\n", before, strconv.Itoa(i), after), 1)
		for side, e := range editors {
			start := time.Now()
			e.Edit(file, text)
			took[side] = append(took[side], time.Since(start).Seconds()*1000)
		}
		if !slices.ContainsFunc(editors[1].Diagnostics(file), func(d lsptest.Diagnostic) bool {
			return d.Source == "opvet" && strings.Contains(d.Message, strconv.Itoa(i))
		}) {
			b.Fatalf("the mistake is not marked: %+v", editors[1].Diagnostics(file))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(middle(took[0]), "without-ms")
	b.ReportMetric(middle(took[1]), "with-ms")
	b.ReportMetric(middle(took[1])-middle(took[0]), "added-ms")
}
