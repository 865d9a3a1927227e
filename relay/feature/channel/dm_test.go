package channel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func response(t *testing.T, ok OK) gjson.Result {
	require.True(t, ok.Accepted, ok.Text)
	return gjson.Parse(strings.TrimPrefix(ok.Text, "response:"))
}

func openDM(t *testing.T, from, to *Client) string {
	return response(t, from.Try(41010, "", p(to))).Get("channel_id").Str
}

func TestADMIsFoundByItsParticipants(t *testing.T) {
	t.Parallel()
	s := Start(t)
	first, second, third := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	open := s.Sign(first.Key, Draft(41010, "", p(second)))
	opened := response(t, first.Submit(open))
	id := opened.Get("channel_id").Str
	require.True(t, opened.Get("created").Bool())
	require.Equal(t, OK{Accepted: true, Text: "duplicate: already processed"}, first.Submit(open))
	require.JSONEq(t, `{"channel_id":"`+id+`","created":false}`,
		response(t, second.Try(41010, "", p(first), p(first))).Raw)
	require.Equal(t, []string{"name|DM", "private", "hidden", p(first), p(second), "closed", "t|dm"},
		discovery(t, second, 39000, id))
	first.Publish(9, "between us", "h|"+id)

	require.Equal(t, invalid("a DM's participants are fixed: open a new DM with kind 41011"),
		first.Try(9000, "", "h|"+id, p(third)))
	wider := response(t, first.Try(41011, "", "h|"+id, p(third))).Get("channel_id").Str
	require.Contains(t, discovery(t, third, 39000, wider), "name|Group DM (3)")
	require.Empty(t, third.Query(F{"kinds": L{9}}), "a newcomer reads nothing from before")

	var nine []string
	for range 9 {
		nine = append(nine, "p|"+protocol.NewSigner().Public())
	}
	require.Equal(t, invalid("pubkeys must contain at least 1 other participant"), first.Try(41010, "", p(first)))
	require.Equal(t, invalid("pubkeys may contain at most 8 other participants (9 total)"),
		first.Try(41010, "", nine...))
	require.Equal(t, invalid("DM supports at most 9 participants"),
		first.Try(41011, "", append(nine[:8:8], "h|"+id)...))
	require.True(t, first.Try(41010, "", nine[:8]...).Accepted)
	require.Equal(t, invalid("channel is not a DM"), first.Try(41012, "", "h|"+first.CreateChannel("open")))
}

func TestHidingADMIsPrivate(t *testing.T) {
	t.Parallel()
	s := Start(t)
	hider, peer := s.Connect(s.Member()), s.Connect(s.Member())
	id := openDM(t, hider, peer)
	list := func() *protocol.Event { return hider.Query(F{"kinds": L{30622}, "#p": L{hider.Key.Public()}})[0] }

	require.Equal(t, OK{Accepted: true, Text: "{}"}, hider.Try(41012, "", "h|"+id))
	peer.Publish(9, "hello?", "h|"+id)
	openDM(t, peer, hider)
	require.Equal(t, []string{id}, list().Values("h"))
	require.Empty(t, peer.Query(F{"kinds": L{41012}}, F{"ids": L{list().ID}}))
	openDM(t, hider, peer)
	require.Empty(t, list().Values("h"))
}
