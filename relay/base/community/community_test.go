package community_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"chat.example": "http://chat.example", "\ufeff WSS://Chat.Example.:443/\r\n": "https://chat.example",
		"ws://chat.example:03000": "http://chat.example:3000",
		"https://bücher.example":  "https://xn--bcher-kva.example",
		"[2001:DB8:0::1]:3000":    "http://[2001:db8::1]:3000", "192.0.2.1:80": "http://192.0.2.1",
	} {
		address, err := community.ParseAddress(text)
		require.NoError(t, err, text)
		require.Equal(t, want, address.HTTP())
	}
	for text, want := range map[string]string{
		"": "not an address", "two words": "not an address", "ftp://chat.example": "not ftp",
		"chat.example/relay":        "under a path",
		"https://user@chat.example": "password", "chat.example:0": "not a port", "chat.example:65536": "not a port",
		"*.example": "not a host name", ".": "not a host name", "chat..example": "not a host name",
		"2001:db8::1": "not an address",
	} {
		_, err := community.ParseAddress(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAHostBelongsToOneCommunity(t *testing.T) {
	t.Parallel()
	first := Start(t)
	other := first.AddCommunity("other.example")
	edit := func(s *Server, change func(*community.Community) error) error {
		return s.Pipeline.Operate(t.Context(), s.Community, func(tx *ingest.Tx) error {
			return tx.EditCommunity(change)
		})
	}
	add := func(host string) func(*community.Community) error {
		return func(c *community.Community) error {
			c.AddHost(community.Address{Host: host})
			return nil
		}
	}
	remove := func(c *community.Community) error { return c.RemoveHost("other.example") }
	require.ErrorContains(t, edit(first, add("other.example")), "already belongs")
	require.ErrorContains(t, edit(other, add("localhost:4000")), "belongs to the first community")
	require.ErrorContains(t, edit(other, remove), "only address")

	require.NoError(t, edit(other, add("new.example")))
	require.NoError(t, edit(other, remove))
	require.Equal(t, 404, other.Post(other.Owner, "/api/invites", F{}).Status)
	require.Contains(t, other.At("new.example").Post(other.Owner, "/api/invites", F{}).Get("url").Str,
		"http://new.example/invite/")
}
