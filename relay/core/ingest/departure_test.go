package ingest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const (
	adaProfile = `{"name":"Ada","nip05":"ada@localhost"}`
	askingHook = `name: deploy
trigger: {on: webhook}
steps:
  - {id: ask, action: request_approval, from: "%s", message: Ship it}
`
)

// withAda is an admin, Ada, who has something of all that a key can have.
type withAda struct {
	*Server
	ada, agent *protocol.Signer
	agentTag   protocol.Tag
	friend     *Client

	channel, dm, invite, hook, secret string
}

func startWithAda(t *testing.T) withAda {
	s := withAda{Server: Start(t, AdmitAgents), hook: uuid.NewString()}
	s.ada, s.friend = s.Admin(), s.Connect(s.Member())
	s.agent, s.agentTag = NewAgent(s.ada)
	s.Connect(s.agent, s.agentTag)

	ada := s.Connect(s.ada)
	ada.Publish(protocol.KindProfile, adaProfile)
	s.channel = ada.CreateChannel("private", s.friend.Key, s.agent)
	ada.Publish(protocol.KindRepository, "", "d|site", "buzz-channel|"+s.channel)
	s.dm = replyOf(t, ada.Try(protocol.KindOpenDM, "", "p|"+s.friend.Key.Public())).Get("channel_id").Str
	s.invite = s.Post(s.ada, "/api/invites", F{}).Get("code").Str

	saved := ada.Try(protocol.KindWorkflow, fmt.Sprintf(askingHook, s.ada.Public()), "d|"+s.hook, "h|"+s.channel)
	s.secret = replyOf(t, saved).Get("webhook_secret").Str
	require.Equal(t, http.StatusAccepted, s.callHook())
	s.awaitApprovals(s.ada, 1)

	s.Operate(func(tx *ingest.Tx) error {
		return tx.Invites.Accept(invite.Acceptance{Key: s.ada.Public(), Version: "1", AcceptedAt: 1})
	})
	s.Operate(func(tx *ingest.Tx) error { return tx.Push.Put(notification.Subscription{Member: s.ada.Public()}) })
	s.Operate(func(tx *ingest.Tx) error {
		_, err := tx.TicketRules().RejoinLink(s.ada.Public(), s.URL(""))
		return err
	})
	return s
}

func replyOf(t *testing.T, ok OK) gjson.Result {
	t.Helper()
	require.True(t, ok.Accepted, ok.Text)
	return gjson.Parse(strings.TrimPrefix(ok.Text, "response:"))
}

func (s withAda) depart(d member.Departure) {
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Depart(d) })
}

func (s withAda) ban(until int64) {
	s.Operate(func(tx *ingest.Tx) error {
		return tx.ModerationRules().Impose(moderation.Ban, s.ada.Public(), member.Restriction{Until: until})
	})
}

func (s withAda) callHook() int {
	return s.Post(nil, "/hooks/"+s.hook+"?secret="+s.secret, F{}).Status
}

func (s withAda) awaitApprovals(key *protocol.Signer, n int) (requests []*protocol.Event) {
	require.Eventually(s.T, func() bool {
		requests = s.Query(key, F{"kinds": L{protocol.KindApprovalRequested}, "#p": L{key.Public()}})
		return len(requests) == n
	}, Patience, 10*time.Millisecond)
	return requests
}

func (s withAda) holderOfName() string {
	return s.Get(nil, "/.well-known/nostr.json?name=ada").Get("names.ada").Str
}

func (s withAda) channelsOf(key *protocol.Signer) (ids []string) {
	s.Read(func(tx store.Tx) error {
		joined, err := tx.Channels.Joined(key.Public())
		for _, c := range joined {
			ids = append(ids, c.ID)
		}
		return err
	})
	return ids
}

func (s withAda) forcePush(key *protocol.Signer) error {
	return s.DB.Read(s.T.Context(), s.Community, func(tx store.Tx) error {
		access := git.Access{Store: tx.Repositories, Events: tx.Events, Channels: tx.Channels, Standings: tx.Members}
		_, policy, err := access.Open(key.Public(), s.ada.Public(), "site")
		if err != nil {
			return err
		}
		return policy.Allow([]git.Update{{Ref: git.DefaultBranch, Forced: true}})
	})
}

// requireUnreachable requires that each form of direct message to Ada is refused.
func (s withAda) requireUnreachable(reason string) {
	to := "p|" + s.ada.Public()
	for _, ok := range []OK{
		s.friend.Try(protocol.KindMessage, "are you there?", "h|"+s.dm),
		s.friend.Try(protocol.KindGiftWrap, "sealed", to),
		s.Connect(s.Owner).Try(protocol.KindOpenDM, "", to),
	} {
		require.False(s.T, ok.Accepted)
		require.Contains(s.T, ok.Text, reason)
	}
	require.True(s.T, s.friend.Try(protocol.KindOpenDM, "", to).Accepted, "the history still opens")
}

func TestASuccessorTakesOver(t *testing.T) {
	s := startWithAda(t)
	between, fresh := protocol.NewSigner(), protocol.NewSigner()
	s.depart(member.Departure{From: s.ada.Public(), To: between.Public()})
	s.depart(member.Departure{From: between.Public(), To: fresh.Public()})

	require.False(t, s.Dial().Auth(s.ada).Accepted)
	require.Equal(t, fresh.Public(), s.holderOfName())
	require.Equal(t, []string{s.channel}, s.channelsOf(fresh))
	require.Equal(t, http.StatusForbidden, s.Claim(protocol.NewSigner(), s.invite).Status)
	s.requireUnreachable(protocol.Npub(fresh.Public()))

	s.Connect(s.agent, s.agentTag).Publish(protocol.KindMessage, "still here", "h|"+s.channel)
	require.Equal(t, fresh.Public(), s.Standing(s.agent).Owner)
	require.False(t, s.Dial().Auth(NewAgent(s.ada)).Accepted, "the old key vouches for nobody new")

	client := s.Connect(fresh)
	require.Equal(t, http.StatusAccepted, s.callHook())
	for _, request := range s.awaitApprovals(fresh, 2) {
		client.Publish(protocol.KindGrantApproval, "", "t|"+request.Tag("token"))
	}
	client.Publish(protocol.KindWorkflow, fmt.Sprintf(askingHook, "any"), "d|"+s.hook, "h|"+s.channel)

	client.Publish(protocol.KindPutUser, "", "h|"+s.channel, "p|"+s.friend.Key.Public(), "role|owner")
	client.Publish(protocol.KindPutUser, "", "h|"+s.channel, "p|"+fresh.Public(), "role|member")
	require.NoError(t, s.forcePush(fresh), "as the repository's owner, not the channel's")
	require.Error(t, s.forcePush(s.Owner))
	repository := fmt.Sprintf("a|%d:%s:site", protocol.KindRepository, s.ada.Public())
	require.False(t, s.friend.Try(protocol.KindDeletion, "", repository).Accepted)
	client.Publish(protocol.KindDeletion, "", repository)
	client.Publish(protocol.KindRepository, "", "d|site")
}

func TestEachWayOfGoingToNobodyLeavesTheSameBehind(t *testing.T) {
	for name, leave := range map[string]func(withAda){
		"removed": func(s withAda) { s.Connect(s.Owner).Publish(protocol.KindRemoveMember, "", "p|"+s.ada.Public()) },
		"left":    func(s withAda) { s.Connect(s.ada).Publish(28936, "", "-") },
		"retired": func(s withAda) { s.depart(member.Departure{From: s.ada.Public(), Retire: true}) },
		"banned":  func(s withAda) { s.ban(auth.Forever) },
	} {
		t.Run(name, func(t *testing.T) {
			s := startWithAda(t)
			leave(s)

			require.Empty(t, s.holderOfName())
			s.friend.Publish(protocol.KindProfile, adaProfile)
			require.Equal(t, s.friend.Key.Public(), s.holderOfName())

			require.False(t, s.Dial().Auth(s.agent, s.agentTag).Accepted)
			require.Equal(t, http.StatusNotFound, s.callHook())
			require.Equal(t, http.StatusForbidden, s.Claim(protocol.NewSigner(), s.invite).Status)
			s.requireUnreachable("can no longer enter")

			if name != "banned" {
				require.Equal(t, []string{s.dm}, s.channelsOf(s.ada))
				require.Empty(t, s.channelsOf(s.agent))
			}
		})
	}
}

func TestABanThatEndsCostsNoPlace(t *testing.T) {
	s := startWithAda(t)
	s.ban(s.Clock.Now().Add(time.Minute).Unix())
	s.requireUnreachable("can no longer enter")

	s.Clock.Advance(time.Minute)
	require.Equal(t, s.ada.Public(), s.holderOfName())
	require.Contains(t, s.channelsOf(s.ada), s.channel)
	s.Connect(s.friend.Key).Publish(protocol.KindMessage, "welcome back", "h|"+s.dm)
}

func TestARetiredAgentsOwnAgentsLoseTheirChannels(t *testing.T) {
	s := withAda{Server: Start(t, Open)}
	person := s.Member()
	agent, tag := NewAgent(person)
	s.Connect(agent, tag)
	helper, helperTag := NewAgent(agent)
	s.Connect(helper, helperTag)
	private := s.Connect(person).CreateChannel("private", agent, helper)

	s.depart(member.Departure{From: agent.Public(), Retire: true})

	require.Empty(t, s.channelsOf(helper))
	require.False(t, s.Dial().Auth(helper).Accepted)
	require.Equal(t, []string{private}, s.channelsOf(person))
}

func TestAGroupDMGoesOnWhileSomebodyIsLeft(t *testing.T) {
	s := withAda{Server: Start(t)}
	sender, gone := s.Connect(s.Member()), s.Member()
	opened := sender.Try(protocol.KindOpenDM, "", "p|"+gone.Public(), "p|"+s.Owner.Public())

	s.depart(member.Departure{From: gone.Public()})

	sender.Publish(protocol.KindMessage, "just us", "h|"+replyOf(t, opened).Get("channel_id").Str)
}
