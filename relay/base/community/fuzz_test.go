package community_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
)

// An address, as Skep shows it, reads back as itself.
func FuzzParseAddress(f *testing.F) {
	f.Add("wss://Chat.Example.org:443/")
	f.Add(" bücher.example.:3000\r\n")
	f.Add("http://[::1]:80")
	f.Add("https://user@example.org/path")
	f.Add("b\xfccher.example")
	f.Add("%8a")
	f.Add("ü..:1")
	f.Add("bücher。:3000")

	f.Fuzz(func(t *testing.T, text string) {
		address, err := community.ParseAddress(text)
		if err != nil {
			return
		}

		again, err := community.ParseAddress(address.String())
		require.NoError(t, err)
		require.Equal(t, address, again)
	})
}
