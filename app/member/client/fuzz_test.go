package client

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A cursor has one spelling, but for case and the space around it.
func FuzzParseMark(f *testing.F) {
	f.Add("6b49d200-6b49d2ff-0-ffffffff")
	f.Add(" 1-A-2-3\r\n")
	f.Add("-1-2-3-4")
	f.Add("01-2-3-4-5")

	f.Fuzz(func(t *testing.T, cursor string) {
		m, err := parseMark(cursor)
		if err != nil {
			return
		}
		require.GreaterOrEqual(t, m.horizon, int64(0))
		require.Equal(t, strings.ToLower(strings.TrimSpace(cursor)), m.String())
	})
}

// Both forms of an invite's link lead to the same relay and code.
func FuzzParseLink(f *testing.F) {
	f.Add("<https://chat.example.org/invite/v2.abc?from=mail>\r\n")
	f.Add("buzz://join?relay=ws%3A%2F%2Fskep.local%3A3000&code=v2.abc")
	f.Add("skep.local/invite/")

	f.Fuzz(func(t *testing.T, link string) {
		relay, code, err := ParseLink(link)
		if err != nil {
			return
		}

		query := url.Values{"relay": {relay.String()}, "code": {code}}
		sameRelay, sameCode, err := ParseLink("buzz://join?" + query.Encode())
		require.NoError(t, err)
		require.Equal(t, relay, sameRelay)
		require.Equal(t, code, sameCode)
	})
}
