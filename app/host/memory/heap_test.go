package memory

import (
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
)

var garbage []byte

func TestABusyProcessGetsRoomUntilItIsQuiet(t *testing.T) {
	t.Setenv("GOGC", "")
	debug.SetGCPercent(usualPercent)

	clock := clockwork.NewFakeClock()
	var tuner sync.WaitGroup
	tuner.Go(func() { PaceCollector(t.Context(), clock) })
	t.Cleanup(tuner.Wait)

	require.Eventually(t, func() bool {
		garbage = make([]byte, 1<<20)
		return read("/gc/gogc:percent") > usualPercent
	}, time.Minute, time.Millisecond)

	forced := read("/gc/cycles/forced:gc-cycles")
	require.Eventually(t, func() bool {
		clock.Advance(quietGap)
		return read("/gc/gogc:percent") == usualPercent && read("/gc/cycles/forced:gc-cycles") > forced
	}, time.Minute, time.Millisecond)
}

func TestALargeHeapGetsNoMoreThanUsual(t *testing.T) {
	require.Equal(t, 800, busyPercent(0))
	require.Equal(t, 200, busyPercent(room/2))
	require.Equal(t, usualPercent, busyPercent(10*room))
}
