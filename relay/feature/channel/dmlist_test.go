package channel_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
)

// This is the query behind `buzz dms list`.
func TestOnlyParticipantsCanListADM(t *testing.T) {
	s := relaytest.Start(t)
	opener, peer, outsider := s.Connect(s.Member()), s.Member(), s.Connect(s.Owner)
	filter := relaytest.F{"kinds": []int{protocol.KindDMCreated}, "#p": []string{peer.Public()}}
	outsider.Subscribe("dms", filter)

	reply := opener.Try(protocol.KindOpenDM, "", "p|"+peer.Public())
	opener.Publish(protocol.KindOpenDM, "", "p|"+peer.Public())

	listed := s.Query(peer, filter)
	require.Len(t, listed, 1)
	require.Contains(t, reply.Text, `"channel_id":"`+listed[0].Tag("d")+`"`)
	require.Equal(t, []string{opener.Key.Public(), peer.Public()}, listed[0].Values("p"))
	require.Empty(t, outsider.Live("dms"))
	require.Empty(t, outsider.Query(filter, relaytest.F{"ids": []string{listed[0].ID}}))
	require.Zero(t, outsider.Count(filter))
	require.Equal(t, relaytest.Rejected("restricted: relay-only kind"),
		outsider.Try(protocol.KindDMCreated, "", "p|"+peer.Public()))
}
