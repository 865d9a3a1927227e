// Package memory gives a busy Skep room for its garbage, and takes that back when it is idle.
package memory

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/jonboulle/clockwork"
)

const (
	// room is how much garbage a busy process makes between two collections, at least.
	room = 32 << 20
	// leastHeap is the size below which Go does not collect, at its usual percentage.
	leastHeap    = 4 << 20
	usualPercent = 100

	// The process is busy once two collections come within busyGap, and until none has for quietGap.
	busyGap  = 500 * time.Millisecond
	quietGap = 2 * time.Second
)

// PaceCollector gives a busy process room for its garbage, and takes that back when it is quiet.
// Go collects each time that the heap has doubled, which for Skep's few megabytes is many times a
// second under load. It goes on until ctx ends, never wakes an idle process, and yields to GOGC.
func PaceCollector(ctx context.Context, clock clockwork.Clock) {
	if os.Getenv("GOGC") != "" {
		return
	}
	defer debug.SetGCPercent(usualPercent)

	var (
		collected = make(chan struct{}, 1)
		last      time.Time
		quiet     <-chan time.Time // nil unless the process is busy
		cycles    uint64
	)
	signalCollection(collected)

	for {
		select {
		case <-ctx.Done():
			return

		case <-quiet:
			quiet = nil
			giveBack()

		case <-collected:
			signalCollection(collected)

			before := cycles
			cycles = read("/gc/cycles/automatic:gc-cycles")
			if cycles == before { // the program asked for it, so it is no sign of load
				continue
			}

			if quiet != nil || clock.Since(last) < busyGap {
				quiet = clock.After(quietGap)
				debug.SetGCPercent(busyPercent(read("/gc/heap/live:bytes")))
			}
			last = clock.Now()
		}
	}
}

// busyPercent leaves a heap that is larger than room as Go would.
func busyPercent(live uint64) int { return max(usualPercent, int(100*room/max(live, leastHeap))) }

func giveBack() {
	debug.SetGCPercent(usualPercent)
	runtime.GC() // a sync.Pool keeps its contents through one collection
	debug.FreeOSMemory()
}

// signalCollection sends once, after the next collection, to a channel that has room.
func signalCollection(to chan<- struct{}) {
	runtime.AddCleanup(new(*byte), func(to chan<- struct{}) { to <- struct{}{} }, to)
}

func read(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
