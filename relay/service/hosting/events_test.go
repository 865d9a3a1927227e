package hosting_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var everything = F{"kinds": L{
	protocol.KindRepository, protocol.KindRepositoryState, protocol.KindIssue, protocol.KindPatch,
	protocol.KindStatusClosed, protocol.KindNote, 1111,
	protocol.KindReaction,
}}

func (m *team) address() string { return "a|30617:" + m.author.Public() + ":site" }

func TestBadAnnouncementsAreRefused(t *testing.T) {
	m := newTeam(t)
	outsider := m.Connect(m.Member())
	for text, cases := range map[string][][]string{
		"1 to 64 of": {
			{}, {"d|"}, {"d|.hidden"}, {"d|a..b"}, {"d|a/b"}, {"d|a\n"}, {"d|" + strings.Repeat("x", 65)},
		},
		"is taken": {{"d|site"}},
		"a channel's UUID": {
			{"d|new", "buzz-channel"}, {"d|new", "buzz-channel|general", "buzz-channel|" + m.channel},
		},
		"not a channel member": {{"d|new", "buzz-channel|" + m.channel}, {"d|new", "buzz-channel|" + uuid.NewString()}},
		`"no-force-pushes"`:    {{"d|new", "buzz-protect|refs/heads/main|no-delete|no-force-pushes"}},
		"whole segment":        {{"d|new", "buzz-protect|refs/tags/v*|no-delete"}},
	} {
		for _, tags := range cases {
			answer := outsider.Try(protocol.KindRepository, "", tags...)
			require.False(t, answer.Accepted, tags)
			require.Contains(t, answer.Text, text)
		}
	}
	require.Empty(t, outsider.Query(everything))
	outsider.Publish(protocol.KindRepository, "", "d|Site")
	require.Contains(t, outsider.Try(protocol.KindProject, "").Text, "[d-cardinality]")
}

func TestAMemberAndItsAgentsHaveOnlySoManyRepositories(t *testing.T) {
	m := newTeam(t)
	m.Operate(func(tx *ingest.Tx) error {
		for i := range git.MaxPerMember - 2 {
			_ = tx.Repositories.Put(&git.Repository{
				ID: uuid.NewString(), Name: fmt.Sprint(i), Owner: m.author.Public(),
			})
		}
		return nil
	})
	author := m.Connect(m.author)
	author.Publish(protocol.KindRepository, "", "d|last")
	require.Contains(t, author.Try(protocol.KindRepository, "", "d|more").Text, "at most 100 repositories")

	agent := m.Member()
	m.Amend(agent, func(s *member.Standing) { s.Owner = m.author.Public() })
	require.Contains(t, m.Connect(agent).Try(protocol.KindRepository, "", "d|more").Text, "at most 100 repositories")
	m.Connect(m.developer).Publish(protocol.KindRepository, "", "d|more")
	m.announce()
}

// discuss opens an issue in the repository at an address, and answers it in each way.
func discuss(c *Client, address string) {
	issue := c.Publish(protocol.KindIssue, "issue", address)
	c.Publish(protocol.KindPatch, "patch", "a|30617:"+issue.PubKey+":elsewhere", address)
	c.Publish(protocol.KindStatusClosed, "", "e|"+issue.ID+"||root")
	c.Publish(protocol.KindNote, "comment", "e|"+issue.ID+"||root", address)
	c.Publish(1111, "comment", "E|"+issue.ID)
	c.Publish(protocol.KindReaction, "+", "e|"+issue.ID)
}

const discussed = 8 // with the announcement and the ref state

func TestAPrivateChannelsRepositoryIsPrivate(t *testing.T) {
	m := newTeam(t)
	outsider := m.Connect(m.Member())
	require.Empty(t, outsider.Subscribe("all", everything))
	m.lead.Subscribe("work", F{"kinds": everything["kinds"], "#a": L{strings.TrimPrefix(m.address(), "a|")}})
	m.seed()
	discuss(m.Connect(m.developer), m.address())
	require.Equal(t, []string{"issue", "patch", "comment"}, Contents(m.lead.Live("work")))
	require.Len(t, m.lead.Query(everything), discussed)
	require.Empty(t, outsider.Live("all"))
	require.Empty(t, outsider.Query(everything))
	require.Equal(t, Rejected("restricted: not a channel member"), outsider.Try(protocol.KindIssue, "", m.address()))
	require.Equal(t, Rejected("restricted: not a channel member"),
		outsider.Try(protocol.KindRepositoryState, "", "d|site"))

	unbound := m.announce()
	require.Equal(t, []string{unbound.ID}, IDs(outsider.Query(everything)))
}

func TestEventsFollowTheBinding(t *testing.T) {
	m := newTeam(t)
	author, developer := m.Connect(m.author), m.Connect(m.developer)
	author.Publish(protocol.KindDeletion, "", m.address())
	m.announce()
	discuss(developer, m.address())
	note := developer.Publish(protocol.KindNote, "about something else")
	newcomer := m.Member()
	require.Len(t, m.Query(newcomer, everything), discussed+1)
	byTag := F{"kinds": everything["kinds"], "#a": L{strings.TrimPrefix(m.address(), "a|")}}
	require.Len(t, m.Query(newcomer, byTag), 3)

	m.announce("buzz-channel|" + m.channel)
	require.Empty(t, m.Query(newcomer, byTag))
	require.Len(t, developer.Query(byTag), 3)
	require.Equal(t, []string{note.ID}, IDs(m.Query(newcomer, everything)))

	next := author.CreateChannel("private", newcomer)
	m.announce("buzz-channel|" + next)
	require.Equal(t, []string{note.ID}, IDs(developer.Query(everything)))
	require.Len(t, m.Query(newcomer, F{"kinds": everything["kinds"], "#h": L{next}}), discussed)
	require.Empty(t, author.Query(F{"kinds": everything["kinds"], "#h": L{m.channel}}))
}

func TestDeletingTheAnnouncementFreesNameAndDisk(t *testing.T) {
	m := newTeam(t)
	m.seed()
	require.False(t, m.lead.Try(protocol.KindDeletion, "", m.address()).Accepted)
	m.Amend(m.author, func(s *member.Standing) { s.Scopes = auth.Scopes{auth.MessagesWrite} })
	author := m.Connect(m.author)
	require.Contains(t, author.Try(protocol.KindDeletion, "", m.address()).Text, "repos:write")
	m.Amend(m.author, func(s *member.Standing) { s.Scopes = nil })

	author.Publish(protocol.KindDeletion, "", m.address())
	m.answers(m.developer, fetch, http.StatusNotFound, "repository not found")
	require.Empty(t, m.lead.Query(everything))

	m.Restart()
	m.Connect(m.developer).Publish(protocol.KindRepository, "", "d|site", "buzz-channel|"+m.channel)
	require.Eventually(t, func() bool {
		m.Clock.Advance(time.Minute)
		return len(m.glob("*.git")) == 0
	}, Patience, tick)
	m.path = "/git/" + m.developer.Public() + "/site"
	m.answers(m.developer, push, http.StatusOK, git.NoObject)
}

func TestAModeratorsDeletionDestroysNoCode(t *testing.T) {
	m := newTeam(t)
	_, commit := m.seed()
	m.lead.Publish(protocol.KindDeleteEvent, "", "h|"+m.channel, "e|"+m.announce("buzz-channel|"+m.channel).ID)
	m.answers(m.developer, fetch, http.StatusNotFound, "repository not found")
	m.announce("buzz-channel|" + m.channel)
	m.answers(m.developer, fetch, http.StatusOK, commit)
}

func TestTheOperatorDeletes(t *testing.T) {
	m := newTeam(t)
	m.seed()
	require.NoError(t, m.API.Git.Delete(t.Context(), m.Community, "site"))
	require.Empty(t, m.glob("*.git"))
	require.Empty(t, m.lead.Query(everything))
	require.ErrorContains(t, m.API.Git.Delete(t.Context(), m.Community, "site"), `no repository named "site"`)
}
