package smart

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/git"
)

// A line takes exactly the bytes that its header counts, so the pack behind it stays whole.
func FuzzReadLine(f *testing.F) {
	f.Add(packet("want it\n") + "PACK")
	f.Add(flush + "PACK")
	f.Add("0004")
	f.Add("+009hello")
	f.Add("ffffshort")

	f.Fuzz(func(t *testing.T, input string) {
		r := strings.NewReader(input)
		line, more, err := readLine(r)
		if err != nil {
			return
		}

		taken := input[:len(input)-r.Len()]
		if !more {
			require.Equal(t, flush, taken)
			return
		}
		require.LessOrEqual(t, len(taken), maxLine)
		require.Equal(t, fmt.Sprintf("%04x", len(taken)), strings.ToLower(taken[:headerSize]))
		require.Equal(t, strings.TrimSuffix(taken[headerSize:], "\n"), line)
	})
}

// A push names each ref once, and its commands read the same when they are written out again.
func FuzzReadCommands(f *testing.F) {
	ids := git.NoObject + " " + strings.Repeat("a", 40) + " "
	f.Add(packet(ids+"refs/heads/main\x00 report-status side-band-64k\n") + packet(ids+"refs/tags/v1") + flush + "PACK")
	f.Add(packet("shallow "+strings.Repeat("b", 40)) + packet(ids+"refs/heads/a b\n\n") + flush)
	f.Add(packet(ids+"refs/heads/a") + packet(ids+"refs/heads/a") + flush)
	f.Add(packet(ids + "refs/heads/cut"))

	f.Fuzz(func(t *testing.T, input string) {
		asked, err := readCommands(strings.NewReader(input))
		if err != nil {
			return
		}

		var written strings.Builder
		seen := map[string]bool{}
		for _, update := range asked.updates {
			require.False(t, seen[update.Ref])
			seen[update.Ref] = true
			written.WriteString(packet(update.Old + " " + update.New + " " + update.Ref + "\n"))
		}

		again, err := readCommands(strings.NewReader(written.String() + flush))
		require.NoError(t, err)
		require.Equal(t, asked.updates, again.updates)
	})
}
