package faults

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// limit takes one of the relay's limits to its edge and past it. Each of its functions is optional.
type limit struct {
	name string
	// try runs in a program that it shares with other cases, with no rate limits.
	try func(*skep)
	// fresh runs in a program of its own, with the default rate limits.
	fresh func(*skep)
	// slow runs in a program of its own, with no rate limits, and only in "make test-slow".
	slow func(*skep)
}

var limits = slices.Concat(
	accessLimits, socketLimits, eventLimits, gitLimits, workflowLimits,
	fileLimits, huddleAndPairingLimits, operatorLimits, dataLimits,
)

func TestLimits(t *testing.T) {
	t.Parallel()
	shared := start(t, noRateLimits...)

	for _, l := range limits {
		if l.try != nil {
			t.Run(l.name, func(t *testing.T) { shared.in(t).withBystander(l.try) })
		}
		if l.fresh != nil {
			t.Run(l.name, func(t *testing.T) { start(t).withBystander(l.fresh) })
		}
	}
}

func TestSlowLimits(t *testing.T) {
	slow(t)
	t.Parallel()

	for _, l := range limits {
		if l.slow == nil {
			continue
		}
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			start(t, append(noRateLimits, "--metrics=127.0.0.1:0")...).withBystander(l.slow)
		})
	}
}

// withBystander runs a case, and requires that another member's socket works afterwards.
func (s *skep) withBystander(try func(*skep)) {
	bystander := s.member()
	try(s)
	bystander.Publish(protocol.KindNote, "unharmed")
}

// atMost requires that the most is taken, and that one more is refused with a text. The
// attempt returns what verdict, answer or failure makes of its outcome.
func (s *skep) atMost(most int, refusal string, attempt func(n int) string) {
	s.T.Helper()
	require.Empty(s.T, attempt(most), "at %d", most)
	require.Contains(s.T, attempt(most+1), refusal)
}

// atMostTimes is atMost for a limit on how often something is done.
func (s *skep) atMostTimes(most int, refusal string, attempt func(i int) string) {
	s.T.Helper()
	for i := 1; i < most; i++ {
		require.Empty(s.T, attempt(i), "at %d", i)
	}
	s.atMost(most, refusal, attempt)
}

// atMostPer is atMostTimes for a rate, which refills while it is spent.
func (s *skep) atMostPer(burst int, per time.Duration, refusal string, attempt func() string) {
	s.T.Helper()
	for began, taken := time.Now(), 0; ; taken++ {
		if refused := attempt(); refused != "" {
			require.Contains(s.T, refused, refusal)
			require.GreaterOrEqual(s.T, taken, burst)
			return
		}
		require.LessOrEqual(s.T, taken, burst+int(time.Since(began)*time.Duration(burst)/per))
	}
}

// atMostAge is atMost for a limit on how old something may be, with a margin for its time on the way.
func (s *skep) atMostAge(seconds int, refusal string, attempt func(at time.Time) string) {
	s.T.Helper()
	const margin = 10
	ago := func(n int) time.Time { return time.Now().Add(-time.Duration(n) * time.Second) }
	require.Empty(s.T, attempt(ago(seconds-margin)))
	require.Contains(s.T, attempt(ago(seconds+1)), refusal)
}

// endsAfter requires that something ends after a timeout, and not long after.
func (s *skep) endsAfter(timeout time.Duration, f func()) {
	s.T.Helper()
	began := time.Now()
	f()
	require.WithinRange(s.T, time.Now(), began.Add(timeout-time.Second), began.Add(timeout+Patience/2))
}

func verdict(ok OK) string {
	if ok.Accepted {
		return ""
	}
	return "refused: " + ok.Text
}

func answer(reply Response) string {
	if reply.Status < 300 {
		return ""
	}
	return protocol.JSON(reply.Status) + " " + reply.Body
}

func failure(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// each returns what f makes of 0 to n-1.
func each[T any](n int, f func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = f(i)
	}
	return items
}

// padded is a JSON text that spaces have brought to a size.
func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
