package channel_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestNIP29ClientsFollowWhoIsInAGroup(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, joiner, outsider := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	id := uuid.NewString()
	h := "h|" + id
	outsider.Subscribe("members", F{"kinds": L{9000, 9001}})

	owner.Publish(9007, "", h)
	require.Contains(t, discovery(t, owner, 39000, id), "name|"+id)
	joiner.Publish(9021, "", h)
	joiner.Publish(9022, "", h)
	owner.Publish(9000, "", h, p(joiner))
	owner.Publish(9002, "", h, "name|Queens", "private")
	owner.Publish(9001, "", h, p(joiner))
	require.Subset(t, discovery(t, owner, 39000, id), []string{"name|Queens", "private", "closed"})

	var seen []string
	for _, e := range outsider.Live("members") {
		seen = append(seen, fmt.Sprint(e.Kind, "p|"+e.Tag("p")))
	}
	require.Equal(t, []string{"9000" + p(owner), "9000" + p(joiner), "9001" + p(joiner), "9000" + p(joiner)}, seen)
}

func TestAChannelsInviteCode(t *testing.T) {
	t.Parallel()
	s := Start(t)
	owner, admin, ada, bo := s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member()), s.Connect(s.Member())
	id := owner.CreateChannel("private")
	h, private := "h|"+id, Rejected("restricted: channel is private")
	owner.Publish(9000, "", h, p(admin)+"|admin")
	join := func(c *Client, code string) OK { return c.Try(9021, "", h, "code|"+code) }

	require.False(t, ada.Try(9009, "", h, "code|mine").Accepted)
	require.Equal(t, invalid("missing code tag"), owner.Try(9009, "", h))
	owner.Publish(9009, "", h, "code|jelly")
	require.Equal(t, private, join(ada, "wrong"))
	require.Equal(t, private, ada.Try(9021, "", "h|"+owner.CreateChannel("private"), "code|jelly"))
	require.Equal(t, Accepted, join(ada, "jelly"))
	require.False(t, ada.Try(9009, "", h, "code|mine").Accepted, "a plain member")
	for _, e := range admin.Query(F{"#h": L{id}}) {
		require.NotContains(t, string(e.Raw), "jelly")
	}

	owner.Publish(9001, "", h, p(ada))
	require.Equal(t, private, join(ada, "jelly"))
	require.Equal(t, private, join(agentOf(s, ada), "jelly"))
	owner.Publish(9009, "", h, "code|second chance")
	require.Equal(t, Accepted, join(ada, "second chance"))

	owner.Publish(5, "", "e|"+owner.Publish(9009, "", h, "code|deleted").ID)
	owner.Publish(9009, "", h, "code|expired", fmt.Sprint("expiration|", s.Now().Unix()+5))
	admin.Publish(9009, "", h, "code|demoted")
	owner.Publish(9000, "", h, p(admin)+"|member")
	s.Clock.Advance(10 * time.Second)
	for _, code := range []string{"deleted", "expired", "demoted"} {
		require.Equal(t, private, join(bo, code), code)
	}

	s.Operate(func(tx *ingest.Tx) error { return tx.ChannelRules().KeepClosed(nil) })
	require.Equal(t, private, join(bo, "jelly"), "after a restore")
}
