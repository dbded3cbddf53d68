package opcobra_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkStart times whole processes, since a start happens once, with a cold heap. A program on cobra alone takes turns
// with one that imports op and mounts some projections. The figures are medians of their differences, so they include the import.
func BenchmarkStart(b *testing.B) {
	dir := b.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "./testdata/start/bare", "./testdata/start/mounted").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	run := func(b *testing.B, program string, projections int) (wall, cpu float64) {
		cmd := exec.Command(filepath.Join(dir, program), "command-0", "t1", "--status", "done")
		cmd.Env = append(os.Environ(), fmt.Sprint("PROJECTIONS=", projections))
		began := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return time.Since(began).Seconds() * 1000, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
	}
	median := func(v []float64) float64 { return slices.Sorted(slices.Values(v))[len(v)/2] }
	for _, n := range []int{1, 20, 200, 1000} {
		b.Run(fmt.Sprint("projections=", n), func(b *testing.B) {
			var bare, addedWall, addedCPU []float64
			for b.Loop() {
				bareWall, bareCPU := run(b, "bare", 0)
				wall, cpu := run(b, "mounted", n)
				bare, addedWall, addedCPU = append(bare, bareWall), append(addedWall, wall-bareWall), append(addedCPU, cpu-bareCPU)
			}
			b.ReportMetric(median(bare), "bare-ms")
			b.ReportMetric(median(addedWall), "added-ms")
			b.ReportMetric(median(addedCPU), "added-cpu-ms")
		})
	}
}
