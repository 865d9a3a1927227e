package transfer

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
)

// No line, however damaged, keeps the next from being read under its own number.
func FuzzEachLine(f *testing.F) {
	signer, err := protocol.ParseSecret(strings.Repeat("1", 64))
	require.NoError(f, err)
	good := signer.Sign(protocol.Draft{Kind: protocol.KindNote}, time.Unix(1_800_000_000, 0))
	f.Add("\ufeff" + string(good.Raw) + "\r\n\n")
	f.Add(`{"kept_in":"6ba7b810-9dad-11d1-80b4-00c04fd430c8","cited":["x"],` + string(good.Raw[1:]))
	f.Add("[" + string(good.Raw) + "]")
	f.Add("{\"content\":\"\xff")

	f.Fuzz(func(t *testing.T, text string) {
		// The blank line keeps the text from being taken for the mark of UTF-16.
		before := "\n" + text + "\n"
		var last parsed
		var lastNumber int
		err := eachLine(strings.NewReader(before+string(good.Raw)), func(number int, line parsed, fault error) error {
			require.Greater(t, number, lastNumber)
			require.Equal(t, fault == nil, line.event != nil)
			last, lastNumber = line, number
			return nil
		})

		require.NoError(t, err)
		require.Equal(t, strings.Count(before, "\n")+1, lastNumber)
		require.Equal(t, good.Raw, last.event.Raw)
	})
}
