package hosting_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/gittest"
)

const tick = 5 * time.Millisecond

var states = F{"kinds": L{protocol.KindRepositoryState}}

func TestWhoMayPush(t *testing.T) {
	m := newTeam(t)
	c, _ := m.seed()
	force := func(key *protocol.Signer) []string {
		c.Run("commit", "--amend", "--message="+key.Public()+c.Run("rev-parse", "HEAD"))
		return m.as(key, "push", "--force", "origin", "main")
	}
	c.Refused("requires member role (you have guest)", m.as(m.memberAs("guest"), "push", "origin", "main:other")...)
	c.Run(m.as(m.memberAs("bot"), "push", "origin", "main:other")...)
	c.Refused("requires admin role (you have member), using built-in defaults", force(m.developer)...)
	c.Run(force(m.memberAs("admin"))...)
	c.Run(force(m.author)...)

	m.announce("buzz-channel|"+m.channel, "buzz-protect|refs/heads/*|no-force-push")
	c.Refused("non-fast-forward update denied: no-force-push is set", force(m.author)...)

	m.lead.Publish(9002, "", "h|"+m.channel, "archived|true")
	c.Refused("channel is archived (read-only)", m.as(m.author, "push", "origin", "main:third")...)
	m.answers(m.developer, fetch, http.StatusOK, "refs/heads/other")
}

func TestABanOvertakesAnUpload(t *testing.T) {
	m := newTeam(t)
	c := gittest.NewClient(t).Init(m.URL(m.path))
	commit := c.Commit(10)
	command := git.NoObject + " " + commit + " " + git.DefaultBranch
	body, sender := io.Pipe()
	req := m.Request(nil, http.MethodPost, m.path+"/git-receive-pack", nil)
	req.Body, req.GetBody, req.ContentLength = body, nil, -1
	req.Header.Set("Authorization", m.token(m.developer))
	status := make(chan string, 1)
	go func() {
		reply, err := m.HTTP.Do(req)
		if err != nil {
			status <- err.Error()
			return
		}
		defer reply.Body.Close()
		status <- reply.Status
	}()

	_, _ = fmt.Fprintf(sender, "%04x%s0000", 4+len(command), command)
	require.Eventually(t, func() bool { return len(m.glob("tmp/*")) == 1 }, Patience, tick)
	m.Amend(m.developer, func(s *member.Standing) { s.Ban.Until = auth.Forever })
	_, _ = io.WriteString(sender, c.Pipe(commit+"\n", "pack-objects", "--revs", "--stdout"))
	require.NoError(t, sender.Close())
	require.Equal(t, "403 Forbidden", <-status)
	require.Empty(t, m.glob("*/objects/pack/*"))
}

func TestEachPushReplacesTheRefState(t *testing.T) {
	m := newTeam(t)
	head := protocol.Tag{"HEAD", "ref: refs/heads/main"}
	initial := m.lead.Subscribe("states", states)
	require.Len(t, initial, 1)
	require.Equal(t, m.RelayKey.Public(), initial[0].PubKey)
	require.Equal(t, protocol.Tags{{"d", "site"}, head, {"p", m.author.Public()}}, initial[0].Tags)

	c, commit := m.seed()
	c.Run(m.as(m.Owner, "push", "origin", "main:refs/tags/v1+é", "main:refs/review/1")...)
	live := m.lead.Live("states")
	require.Len(t, live, 2)
	require.Equal(t, m.Now().Unix(), live[1].Time())
	require.Equal(t, protocol.Tags{
		{"d", "site"}, {"refs/heads/main", commit}, {"refs/tags/v1+é", commit}, head, {"p", m.Owner.Public()},
	}, live[1].Tags)

	m.Restart()
	require.Equal(t, IDs(live[1:]), IDs(m.Query(m.developer, states)))
	m.answers(m.developer, fetch, http.StatusOK, commit)
}

func TestPacksAreMerged(t *testing.T) {
	m := newTeam(t)
	c, _ := m.seed()
	c.Run("--git-dir", m.glob("*.git")[0], "config", "gc.autoPackLimit", "1")
	c.Commit(10)
	c.Run(m.as(m.developer, "push", "origin", "main")...)
	require.Eventually(t, func() bool {
		return len(m.glob("*/objects/pack/*.pack")) == 1 && len(m.glob("*/gc.pid")) == 0
	}, Patience, tick)
	gittest.NewClient(t).Run(m.as(m.developer, "clone", m.URL(m.path), ".")...)
}
