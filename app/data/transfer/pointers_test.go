package transfer_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestACommentOnADeletedMessageStaysPrivate(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	insider, outsider := from.Connect(from.Member()), from.Member()
	for _, visibility := range []string{"open", "private"} {
		message := insider.Publish(9, "soon gone", "h|"+insider.CreateChannel(visibility))
		insider.Publish(1111, visibility, "E|"+message.ID, "K|9")
		insider.Publish(protocol.KindDeletion, "", "e|"+message.ID)
	}

	move(from, to)

	comments := F{"kinds": L{1111}}
	require.Len(t, to.Query(insider.Key, comments), 2)
	require.Equal(t, []string{"open"}, Contents(to.Query(outsider, comments)))
}

func TestAnotherRelaysPointersAreConfined(t *testing.T) {
	t.Parallel()
	s, f := Start(t), newFile()
	insider, outsider := s.Member(), s.Member()
	secret := f.add(insider, 9, "secret", "h|"+f.channel("private", insider))
	f.add(insider, 1111, "comment", "E|"+secret.ID, "K|9")
	f.add(insider, 1111, "orphan", "E|"+protocol.NewSigner().Public(), "K|9")
	f.now = f.now.AddDate(0, 0, -1)
	f.add(insider, 1, "quote by a slow clock", "q|"+secret.ID)

	skipped := slices.Collect(maps.Values(reasons(f.into(s))))

	require.Equal(t, []string{"the message that it answers is not here, and may be private"}, skipped)
	pointers := F{"kinds": L{1, 1111}}
	require.Len(t, s.Query(insider, pointers), 2)
	require.Empty(t, s.Query(outsider, pointers))
}

func TestAThreadWithoutItsFirstMessageStaysInReachOfItsReaders(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	insider, outsider := from.Connect(from.Member()), from.Member()
	channel := insider.CreateChannel("private")

	root := insider.Publish(9, "soon gone", "h|"+channel)
	insider.Publish(9, "it stays", "h|"+channel, "e|"+root.ID+"||reply")
	alone := insider.Publish(9, "gone too", "h|"+channel)
	deletion := insider.Publish(protocol.KindDeletion, "", "e|"+root.ID)
	insider.Publish(protocol.KindDeletion, "", "e|"+alone.ID)

	for range 2 {
		require.Empty(t, move(from, to).Skipped)

		deletions := F{"kinds": L{protocol.KindDeletion}, "#h": L{channel}}
		require.Equal(t, []string{deletion.ID}, IDs(to.Query(insider.Key, deletions)))
		require.Empty(t, to.Query(outsider, F{"kinds": L{protocol.KindDeletion}}))
	}
}
