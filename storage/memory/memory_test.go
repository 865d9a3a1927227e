package memory_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/storage/memory"
	"github.com/skep-relay/skep/storage/storagetest"
)

func TestLimiterContract(t *testing.T) {
	clock := clockwork.NewFakeClock()
	storagetest.Limiter(t, memory.NewLimiter(clock), clock)
}

func TestReplayContract(t *testing.T) {
	clock := clockwork.NewFakeClock()
	storagetest.Replay(t, memory.NewReplay(clock), clock.Advance)
}

func TestAFloodOfAddressesIsBoundedAndResetsNoQuota(t *testing.T) {
	limiter := memory.NewLimiter(clockwork.NewFakeClock())
	take := func(kind admission.Type, subject int) bool {
		wait, _ := limiter.Take(t.Context(), admission.Bucket{
			Type: kind, Subject: strconv.Itoa(subject), Rate: admission.Rate{Burst: 1, Per: time.Hour},
		})
		return wait == 0
	}
	require.True(t, take(admission.Msg, 0))
	for subject := range memory.MaxBuckets + 1 {
		take(admission.Conn, subject)
	}
	require.False(t, take(admission.Conn, 1))
	require.True(t, take(admission.Conn, 0), "the oldest was forgotten")
	require.False(t, take(admission.Msg, 0))
}

func mark(t *testing.T, replay *memory.Replay, token string, trusted bool) string {
	first, err := replay.Mark(t.Context(), auth.Use{Token: token, Trusted: trusted}, auth.ReplayTTL)
	if err != nil {
		require.ErrorIs(t, err, memory.ErrFull)
		return "full"
	}
	return map[bool]string{true: "first", false: "seen"}[first]
}

func TestAFullShareRefusesAndForgetsNothing(t *testing.T) {
	clock := clockwork.NewFakeClock()
	replay := memory.NewReplay(clock)
	for token := range memory.OthersShare {
		mark(t, replay, strconv.Itoa(token), false)
	}
	require.Equal(t, "full", mark(t, replay, "stranger's", false))
	require.Equal(t, "seen", mark(t, replay, "0", false))
	require.Equal(t, "first", mark(t, replay, "member's", true))
	clock.Advance(auth.ReplayTTL)
	require.Equal(t, "first", mark(t, replay, "stranger's", false))
}

func TestMarksOutliveARestartButNotTheirTime(t *testing.T) {
	clock := clockwork.NewFakeClock()
	before, after := memory.NewReplay(clock), memory.NewReplay(clock)
	mark(t, before, "older", true)
	clock.Advance(time.Minute)
	mark(t, before, "newer", false)
	var saved bytes.Buffer
	require.NoError(t, before.Save(&saved))
	require.NoError(t, after.Load(&saved))

	require.Equal(t, "seen", mark(t, after, "older", true))
	clock.Advance(auth.ReplayTTL - time.Minute)
	require.Equal(t, "first", mark(t, after, "older", true))
	require.Equal(t, "seen", mark(t, after, "newer", false))
	require.Error(t, memory.NewReplay(clock).Load(strings.NewReader("not a table")))
}
