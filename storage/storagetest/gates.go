// Package storagetest holds the contracts that every adapter of a seam must meet.
package storagetest

import (
	"math"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/relaytest"
)

// Limiter checks an empty limiter that tells the time by clock.
func Limiter(t *testing.T, limiter admission.Limiter, clock *clockwork.FakeClock) {
	bucket := func(t *testing.T, burst int) admission.Bucket {
		return admission.Bucket{
			Type: admission.Msg, Community: "here", Subject: t.Name(),
			Rate: admission.Rate{Burst: burst, Per: time.Hour},
		}
	}

	take := func(t *testing.T, b admission.Bucket) time.Duration {
		wait, err := limiter.Take(t.Context(), b)
		assert.NoError(t, err)
		return wait
	}

	// drain returns how many tokens it could take, up to 100.
	drain := func(t *testing.T, b admission.Bucket) (n int) {
		for n < 100 && take(t, b) == 0 {
			n++
		}
		return n
	}

	t.Run("a bucket holds its burst and refills evenly", func(t *testing.T) {
		b := bucket(t, 6)
		require.Equal(t, 6, drain(t, b))
		require.Equal(t, 10*time.Minute, take(t, b), "a refusal costs nothing")
		clock.Advance(10*time.Minute - time.Millisecond)
		require.Equal(t, time.Millisecond, take(t, b))
		clock.Advance(time.Millisecond)
		require.Equal(t, 1, drain(t, b))
		clock.Advance(24 * time.Hour)
		require.Equal(t, 6, drain(t, b), "a rest saves up no more than one burst")
	})

	t.Run("any burst is exact, and a huge one saturates", func(t *testing.T) {
		for burst, want := range map[int]int{1: 1, 7: 7, 97: 97, math.MaxInt: 100} {
			clock.Advance(time.Hour)
			require.Equal(t, want, drain(t, bucket(t, burst)))
		}
	})

	t.Run("peeking takes nothing", func(t *testing.T) {
		b := bucket(t, 1)
		for _, want := range []time.Duration{0, time.Hour} {
			wait, err := limiter.Peek(t.Context(), b)
			require.NoError(t, err)
			require.Equal(t, want, wait)
			require.Equal(t, want, take(t, b))
		}
	})

	t.Run("type, community and subject each make another bucket", func(t *testing.T) {
		buckets := [4]admission.Bucket{bucket(t, 2), bucket(t, 2), bucket(t, 2), bucket(t, 2)}
		buckets[1].Type = admission.API
		buckets[2].Community = "there"
		buckets[3].Subject = "another"
		for _, b := range buckets {
			require.Equal(t, 2, drain(t, b))
		}
	})

	t.Run("a raised limit applies at once", func(t *testing.T) {
		require.Equal(t, 1, drain(t, bucket(t, 1)))
		require.Equal(t, time.Second, take(t, bucket(t, 3600)))
	})

	t.Run("racers get exactly the burst", func(t *testing.T) {
		require.Equal(t, 3, relaytest.Race(40, func() bool { return take(t, bucket(t, 3)) == 0 })[true])
	})
}

// Replay checks an empty replay store. Age makes its marks older by a duration.
func Replay(t *testing.T, store auth.ReplayStore, age func(time.Duration)) {
	const ttl = 30 * time.Minute
	mark := func(t *testing.T, use auth.Use) bool {
		first, err := store.Mark(t.Context(), use, ttl)
		assert.NoError(t, err)
		return first
	}

	t.Run("a token is first once in each community", func(t *testing.T) {
		require.True(t, mark(t, auth.Use{Community: "here", Token: "a"}))
		require.False(t, mark(t, auth.Use{Community: "here", Token: "a"}))
		require.False(t, mark(t, auth.Use{Community: "here", Token: "a", Trusted: true}))
		require.True(t, mark(t, auth.Use{Community: "here", Token: "b"}))
		require.True(t, mark(t, auth.Use{Community: "there", Token: "a"}))
	})

	t.Run("a mark lasts its time, and a replay does not prolong it", func(t *testing.T) {
		use := auth.Use{Community: "here", Token: "lasting"}
		require.True(t, mark(t, use))
		age(ttl - time.Minute)
		require.False(t, mark(t, use))
		age(time.Minute)
		require.True(t, mark(t, use))
	})

	t.Run("one racer is first", func(t *testing.T) {
		require.Equal(t, 1,
			relaytest.Race(20, func() bool { return mark(t, auth.Use{Community: "here", Token: "raced"}) })[true])
	})
}
