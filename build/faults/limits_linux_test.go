package faults

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// limit says how a row of docs/limits.md is tried. A row of several limits may need several ways.
type limit struct {
	// row is the first three cells, so that a changed figure needs its case looked at.
	row string
	// try goes to the edge and past it, in a program that it shares with other rows.
	try func(*skep)
	// alone does that in a program of its own, with the default rate limits.
	alone func(*skep)
	// slow is alone with no rate limits, for what takes long. It runs only under SKEP_TEST_SLOW.
	slow func(*skep)
	// elsewhere is "FILE: NAME" of each test of what cannot be reached from outside the
	// program: it takes a clock that can be moved, or other services.
	elsewhere []string
	// untried is what no test takes to its edge. docs/reliability.md must own up to it in these words.
	untried string
}

func limits() []limit {
	return slices.Concat(accessLimits, socketLimits, eventLimits, gitLimits, workflowLimits, fileLimits, sideLimits, operatorLimits, dataLimits)
}

func (l limit) name() string { return strings.Join(strings.Split(l.row, " | ")[:2], " ") }

func TestEveryLimitInTheTableHasItsCase(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	require.NoError(t, err)
	results, err := os.ReadFile("../../docs/reliability.md")
	require.NoError(t, err)
	var rows, cases []string
	for line := range strings.Lines(string(page)) {
		if cells := strings.Split(strings.TrimPrefix(line, "| "), " | "); len(cells) == 4 && cells[0] != "Area" {
			rows = append(rows, strings.Join(cells[:3], " | "))
		}
	}
	for _, l := range limits() {
		cases = append(cases, l.row)
		require.True(t, l.try != nil || l.alone != nil || l.slow != nil || l.elsewhere != nil || l.untried != "", l.row)
		require.True(t, strings.Contains(string(results), l.untried), "docs/reliability.md does not mention %s", l.untried)
		for _, test := range l.elsewhere {
			file, name, _ := strings.Cut(test, ": ")
			source, err := os.ReadFile(filepath.Join("../..", file))
			require.NoError(t, err)
			require.True(t, strings.Contains(string(source), name), "%s is gone", test)
		}
	}
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(row string) bool { return slices.Contains(some, row) })
	}
	require.Empty(t, without(rows, cases), "rows of docs/limits.md that have no case in build/faults")
	require.Empty(t, without(cases, rows), "cases whose row is not in docs/limits.md")
}

func TestLimits(t *testing.T) {
	t.Parallel()
	shared := start(t, unhurried...)
	run := func(s *skep, try func(*skep)) {
		bystander := s.member()
		try(s)
		bystander.Publish(protocol.KindNote, "unharmed")
	}
	for _, l := range limits() {
		if l.try != nil {
			t.Run(l.name(), func(t *testing.T) { run(shared.in(t), l.try) })
		}
		if l.alone != nil {
			t.Run(l.name()+" alone", func(t *testing.T) { run(start(t), l.alone) })
		}
		if l.slow != nil {
			t.Run(l.name()+" slow", func(t *testing.T) {
				slow(t)
				t.Parallel()
				run(start(t, append(unhurried, "--metrics=127.0.0.1:0")...), l.slow)
			})
		}
	}
}

// edge requires that the most is taken, and that one more is refused with a text. The
// attempt returns what verdict, answer or failure makes of its outcome.
func (s *skep) edge(most int, refusal string, attempt func(n int) string) {
	s.T.Helper()
	require.Empty(s.T, attempt(most), "at %d", most)
	require.Contains(s.T, attempt(most+1), refusal)
}

// count is edge for a limit on how often something is done.
func (s *skep) count(most int, refusal string, attempt func(i int) string) {
	s.T.Helper()
	for i := 1; i < most; i++ {
		require.Empty(s.T, attempt(i), "at %d", i)
	}
	s.edge(most, refusal, attempt)
}

// bucket is count for a rate, which refills while it is spent.
func (s *skep) bucket(burst int, per time.Duration, refusal string, attempt func() string) {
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

// skew is edge for a limit on how old something may be, with a margin for its time on the way.
func (s *skep) skew(seconds int, refusal string, attempt func(at time.Time) string) {
	s.T.Helper()
	const margin = 10
	ago := func(n int) time.Time { return time.Now().Add(-time.Duration(n) * time.Second) }
	require.Empty(s.T, attempt(ago(seconds-margin)))
	require.Contains(s.T, attempt(ago(seconds+1)), refusal)
}

// lasts requires that something ends after a timeout, and not long after.
func (s *skep) lasts(timeout time.Duration, f func()) {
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
