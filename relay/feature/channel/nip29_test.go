package channel_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestNIP29sFlagsSetVisibility(t *testing.T) {
	t.Parallel()
	s, id := Start(t), uuid.NewString()
	owner, plain, outsider := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	visible := func() int { return outsider.Count(F{"kinds": L{9}}) }
	owner.Publish(9007, "", "h|"+id, "name|plans", "private")
	owner.Publish(9000, "", "h|"+id, p(plain))
	owner.Publish(9, "secret", "h|"+id)
	require.Zero(t, visible())

	require.False(t, plain.Try(9002, "", "h|"+id, "topic|x", "public").Accepted)
	owner.Publish(9002, "", "h|"+id, "public")
	require.Equal(t, 1, visible())
	owner.Publish(9002, "", "h|"+id, "name|renamed", "visibility|open", "private")
	require.Zero(t, visible())
}

func TestAChannelIsNotMadeUnderAnotherID(t *testing.T) {
	t.Parallel()
	s, id := Start(t), uuid.NewString()
	c := s.Connect(s.Member())
	for _, ids := range [][]string{
		{"h|pizza-lovers"}, {"h|"}, {"h"}, {"h|" + strings.ReplaceAll(id, "-", "")}, {"h|urn:uuid:" + id},
		{"h|pizza-lovers", "h|" + id}, {"h|" + id, "h|" + uuid.NewString()},
	} {
		answer := c.Try(9007, "", append(ids, "name|pizza")...)
		require.False(t, answer.Accepted, ids)
		require.Contains(t, answer.Text, "must be one UUID")
	}
	require.Empty(t, c.Query(F{"kinds": L{39000}}))
}

func TestWhatNamesAPrivateChannelStaysInIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	member, outsider := s.Connect(s.Member()), s.Connect(s.Member())
	private, open := member.CreateChannel("private"), member.CreateChannel("open")
	all := F{"kinds": L{1, 5, 1621, 30023}}
	outsider.Subscribe("live", all)
	for _, kind := range []int{1, 1621, 30023} {
		member.Publish(kind, "for the group", "h|"+private)
	}
	member.Publish(5, "", "h|"+private, "a|30023:"+member.Key.Public()+":never written")
	require.Empty(t, outsider.Live("live"))
	require.Empty(t, outsider.Query(all))
	require.Equal(t, 4, member.Count(F{"kinds": all["kinds"], "#h": L{private}}))

	// Otherwise the tag is ignored, as in Buzz.
	member.Publish(1, "global", "h|"+open)
	outsider.Publish(1, "global", "h|"+private)
	outsider.Publish(1, "global", "h|"+uuid.NewString())
	require.Len(t, outsider.Live("live"), 3)
	require.Zero(t, member.Count(F{"kinds": L{1}, "#h": L{open, private}, "search": "global"}))
}

func TestEditsAndJoinsKeepAChannelFromExpiring(t *testing.T) {
	t.Parallel()
	s, id := Start(t), uuid.NewString()
	c, late := s.Connect(s.Member()), s.Connect(s.Member())
	c.Publish(9007, "", "h|"+id, "name|huddle", "ttl|10")
	message := c.Publish(9, "working", "h|"+id)
	s.Advance(6 * time.Second)
	c.Publish(40003, "still working", "h|"+id, "e|"+message.ID)
	for _, then := range []func(){func() { late.Publish(9021, "", "h|"+id) }, func() {}} {
		s.Advance(6 * time.Second)
		s.Operate(func(tx *ingest.Tx) error { return tx.ChannelRules().ArchiveOverdue() })
		require.NotContains(t, discovery(t, c, 39000, id), "archived|true")
		then()
	}
}
