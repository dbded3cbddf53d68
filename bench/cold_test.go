//go:build unix

package bench

import (
	"cmp"
	"flag"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

var module = flag.String("module", "", "the absolute `folder` of the module to measure on; by default, a generated one of 100 packages")

func moduleDir(b *testing.B) string {
	if *module == "" {
		return generate(b, 100)
	}
	return *module
}

// BenchmarkCold times opvet ./... without its cache and with an empty one, and reports how many
// times longer and larger each peer is. Neither opvet nor the singlechecker loads tests; go vet always does.
func BenchmarkCold(b *testing.B) {
	dir := moduleDir(b)
	opvet := command{dir: dir, args: []string{build(b, "../cmd/opvet"), "./..."}, env: "OPVET_CACHE=off", mayFind: true}
	nothing := command{dir: dir, args: []string{build(b, "./testdata/nothing"), "-test=false", "./..."}}
	// Unmeasured runs download the dependencies, and fill the file cache and the go command's index.
	opvet.run(b)

	b.Run("singlechecker", func(b *testing.B) {
		nothing.run(b)
		var off, filling, theirs []cost
		for b.Loop() { // by turns, so that a busy machine slows all alike
			empty := opvet
			empty.env = "OPVET_CACHE=" + b.TempDir()
			off, filling, theirs = append(off, opvet.run(b)), append(filling, empty.run(b)), append(theirs, nothing.run(b))
		}
		contrast(b, "filling", median(filling), "peer", median(theirs))
		b.ReportMetric(median(off).seconds, "off-s")
		b.ReportMetric(median(off).megabytes, "off-MB")
	})
	b.Run("govet", func(b *testing.B) {
		var ours []cost
		for b.Loop() {
			ours = append(ours, opvet.run(b))
		}
		// Once is enough: the noise is small beside a run this long.
		vet := command{dir: dir, args: []string{"go", "vet", "./..."}, env: "GOCACHE=" + b.TempDir(), mayFind: true}
		contrast(b, "off", median(ours), "peer", vet.run(b))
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
	dir     string
	args    []string
	env     string
	mayFind bool // exit status 1 means findings
}

// cost is wall time, the CPU time of all processes, and the peak resident memory of the largest.
type cost struct{ seconds, cpu, megabytes float64 }

func (c command) run(b *testing.B) cost {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = cmp.Or(c.dir, *module)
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
	return cost{elapsed.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak / 1e6}
}

func median(costs []cost) cost {
	of := func(part func(cost) float64) float64 {
		sorted := slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(part(a), part(b)) })
		return part(sorted[len(sorted)/2])
	}
	return cost{
		of(func(c cost) float64 { return c.seconds }),
		of(func(c cost) float64 { return c.cpu }),
		of(func(c cost) float64 { return c.megabytes }),
	}
}

func compare(b *testing.B, ours, theirs cost) { contrast(b, "opvet", ours, "peer", theirs) }

// contrast reports two costs, and how many times the first the second is.
func contrast(b *testing.B, firstName string, first cost, secondName string, second cost) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first.seconds, firstName+"-s")
	b.ReportMetric(first.megabytes, firstName+"-MB")
	b.ReportMetric(second.seconds, secondName+"-s")
	b.ReportMetric(second.megabytes, secondName+"-MB")
	b.ReportMetric(second.seconds/first.seconds, "x-time")
	b.ReportMetric(second.cpu/first.cpu, "x-cpu")
	b.ReportMetric(second.megabytes/first.megabytes, "x-memory")
}
