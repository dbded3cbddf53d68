//go:build unix

package bench

import (
	"flag"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

var module = flag.String("module", "", "the absolute `folder` of the module to measure on")

// BenchmarkCold times opvet ./... without its cache, and reports how many times longer and
// larger each peer is. Neither opvet nor the singlechecker loads tests; go vet always does.
func BenchmarkCold(b *testing.B) {
	if *module == "" {
		b.Skip("name a module with -module")
	}
	opvet := command{args: []string{build(b, "../cmd/opvet"), "./..."}, env: "OPVET_CACHE=off", mayFind: true}
	nothing := command{args: []string{build(b, "./testdata/nothing"), "-test=false", "./..."}}
	// Unmeasured runs download the dependencies, and fill the file cache and the go command's index.
	opvet.run(b)

	b.Run("singlechecker", func(b *testing.B) {
		nothing.run(b)
		var ours, theirs []cost
		for b.Loop() { // by turns, so that a busy machine slows both alike
			ours, theirs = append(ours, opvet.run(b)), append(theirs, nothing.run(b))
		}
		compare(b, median(ours), median(theirs))
	})
	b.Run("govet", func(b *testing.B) {
		var ours []cost
		for b.Loop() {
			ours = append(ours, opvet.run(b))
		}
		// Once is enough: the noise is small beside a run this long.
		vet := command{args: []string{"go", "vet", "./..."}, env: "GOCACHE=" + b.TempDir(), mayFind: true}
		compare(b, median(ours), vet.run(b))
	})
}

func build(b *testing.B, pkg string) string {
	binary := filepath.Join(b.TempDir(), filepath.Base(pkg))
	if out, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		b.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return binary
}

type command struct {
	args    []string
	env     string
	mayFind bool // exit status 1 means findings
}

// cost is wall time, and the peak resident memory of the largest process.
type cost struct{ seconds, megabytes float64 }

func (c command) run(b *testing.B) cost {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = *module
	if c.env != "" {
		cmd.Env = append(cmd.Environ(), c.env)
	}
	start := time.Now()
	out, err := cmd.CombinedOutput()
	elapsed := time.Since(start)
	if err != nil && (!c.mayFind || cmd.ProcessState.ExitCode() != 1) {
		b.Fatalf("%v: %v\n%s", c.args, err, out)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{elapsed.Seconds(), peak / 1e6}
}

func median(costs []cost) cost {
	var seconds, megabytes []float64
	for _, c := range costs {
		seconds, megabytes = append(seconds, c.seconds), append(megabytes, c.megabytes)
	}
	slices.Sort(seconds)
	slices.Sort(megabytes)
	return cost{seconds[len(costs)/2], megabytes[len(costs)/2]}
}

func compare(b *testing.B, ours, theirs cost) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.seconds, "opvet-s")
	b.ReportMetric(ours.megabytes, "opvet-MB")
	b.ReportMetric(theirs.seconds, "peer-s")
	b.ReportMetric(theirs.megabytes, "peer-MB")
	b.ReportMetric(theirs.seconds/ours.seconds, "x-time")
	b.ReportMetric(theirs.megabytes/ours.megabytes, "x-memory")
}
