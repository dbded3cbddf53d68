package cli

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// typeChecked counts the packages that the process has lowered from source.
var typeChecked atomic.Int64

// lastLive is the size of the heap after the last collection, or 0 before the first.
var lastLive atomic.Uint64

// collectLate adjusts the garbage collector now, and again soon after each collection. It polls,
// because a cleanup waits for the sweeper, and the heap may grow manyfold by then.
func collectLate() {
	debug.SetGCPercent(growth(0, 0, 0))
	go func() {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
		for range time.Tick(10 * time.Millisecond) {
			metrics.Read(samples)
			if live := samples[0].Value.Uint64(); live != lastLive.Load() {
				debug.SetGCPercent(growth(live, samples[1].Value.Uint64(), typeChecked.Load()))
				lastLive.Store(live)
			}
		}
	}()
}

// collectLater doubles the room before the first collection. It is for a run after a small edit, which then seldom needs one.
func collectLater() {
	if lastLive.Load() == 0 && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(2 * growth(0, 0, 0))
	}
}

// growth returns the percentage by which the heap may grow before the next collection.
//
// That is at least 64 MB, so that a run on a warm cache seldom collects at all. A larger heap may
// double. It may quadruple where marking it would free little: over a third of all that was ever
// allocated is in use, and the run makes few syntax trees, which are in use only for a moment.
// Before the first package is lowered that cannot be told, as a cold run outlines its dependencies first.
func growth(live, allocated uint64, packages int64) int {
	const headroom, leastHeap, fewPackages = 64 << 20, 4 << 20, 4
	least := 100
	if 3*live > allocated && 0 < packages && packages <= fewPackages {
		least = 300
	}
	return max(least, int(100*headroom/max(live, leastHeap)))
}
