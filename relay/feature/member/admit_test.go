package member_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/monitor"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

const (
	notMember = "restricted: not a relay member"
	banned    = "blocked: you are banned from this community"
)

var notes = F{"kinds": L{1}}

func ban(s *member.Standing) { s.Ban.Until = auth.Forever }

func remove(s *Server, key *protocol.Signer) {
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(key.Public()) })
}

func query(s *Server, key *protocol.Signer, tag protocol.Tag) Response {
	return s.Send(Tagged(s.Request(key, http.MethodPost, "/query", L{notes}), tag))
}

func TestTheFourDecisions(t *testing.T) {
	t.Parallel()
	s := Start(t)
	now, owner, stranger := s.Clock.Now().Unix(), s.Member(), protocol.NewSigner()
	for name, tc := range map[string]struct {
		open, agents, onRoster bool
		voucher                *protocol.Signer
		conditions             string
		want                   member.Decision
		owned                  bool
		cause                  protocol.Cause
	}{
		"anyone, when open":        {open: true, want: member.OpenRelay},
		"anyone's agent, if open":  {open: true, voucher: stranger, want: member.OpenRelay, owned: true},
		"a member":                 {onRoster: true, want: member.OnRoster},
		"a member keeps its owner": {onRoster: true, voucher: owner, want: member.OnRoster, owned: true},
		"a member with a bad tag":  {onRoster: true, voucher: owner, conditions: "x", want: member.OnRoster},
		"an agent":                 {agents: true, voucher: owner, want: member.ViaOwner, owned: true},
		"an agent in its time": {agents: true, voucher: owner, want: member.ViaOwner, owned: true,
			conditions: fmt.Sprintf("kind=7&created_at>%d&created_at<%d", now-1, now+1)},
		"a stranger":           {agents: true, cause: protocol.CauseNotMember},
		"a stranger's agent":   {agents: true, voucher: stranger, cause: protocol.CauseNotMember},
		"an agent, by default": {voucher: owner, cause: protocol.CauseAgentsOff},
		"an agent with a bad tag": {agents: true, voucher: owner, conditions: "x",
			cause: protocol.CauseBadAttestation},
		"an agent too late": {agents: true, voucher: owner, conditions: fmt.Sprint("created_at<", now),
			cause: protocol.CauseBadAttestation},
		"an agent too early": {agents: true, voucher: owner, conditions: fmt.Sprint("created_at>", now),
			cause: protocol.CauseBadAttestation},
	} {
		t.Run(name, func(t *testing.T) {
			s, key := s.For(t), protocol.NewSigner()
			s.Set(settings.Open.To(tc.open), settings.AgentsViaOwner.To(tc.agents))
			if tc.onRoster {
				key = s.Member()
			}
			tag := protocol.Tag{"no", "owner"}
			var header protocol.Tag
			if tc.voucher != nil {
				tag = auth.Attest(tc.voucher, key.Public(), tc.conditions)
				header = tag
			}
			ok, resp := s.Dial().Auth(key, tag), query(s, key, header)
			require.Equal(t, tc.owned, s.Standing(key).Owner != "")
			if tc.cause == "" {
				require.Equal(t, Accepted, ok)
				require.Equal(t, http.StatusOK, resp.Status)
				sessions := s.Hub.Sessions(s.Community)
				mine := slices.IndexFunc(sessions, func(session *hub.Session) bool {
					return session.Pass().Key == key.Public()
				})
				require.Equal(t, tc.want, sessions[mine].Pass().Decision)
				return
			}
			require.Equal(t, Rejected(notMember), ok)
			require.Equal(t, http.StatusForbidden, resp.Status)
			require.JSONEq(t, `{"error":"relay_membership_required",
				"message":"You must be a relay member to access this relay"}`, resp.Body)
			entries := s.DoorLog.Entries()
			mine := slices.IndexFunc(entries, func(e monitor.DoorEntry) bool { return e.Key == key.Public() })
			require.Equal(t, tc.cause, entries[mine].Cause)
		})
	}
}

func TestATagMustBeShownOnceAndEveryTime(t *testing.T) {
	t.Parallel()
	s := Start(t, AdmitAgents)
	first := s.Member()
	agent, tag := NewAgent(first)
	require.Equal(t, http.StatusOK, query(s, agent, tag).Status)
	require.Equal(t, http.StatusForbidden, query(s, agent, nil).Status)
	require.Equal(t, Rejected(notMember), s.Dial().Auth(agent, tag, tag))
	require.Equal(t, Rejected(notMember), s.Dial().Auth(NewAgent(agent)), "only a member can vouch")

	s.Connect(agent, auth.Attest(s.Owner, agent.Public(), ""))
	require.Equal(t, first.Public(), s.Standing(agent).Owner, "the first owner wins")
}

func TestATagRunsOutOnAnOpenSocket(t *testing.T) {
	t.Parallel()
	s := Start(t, AdmitAgents)
	conditions := fmt.Sprint("created_at<", s.Clock.Now().Unix()+100)
	connect := func(key *protocol.Signer) *Client {
		return s.Connect(key, auth.Attest(s.Owner, key.Public(), conditions))
	}
	agent, onRoster := connect(protocol.NewSigner()), connect(s.Member())
	s.Clock.Advance(99 * time.Second)
	agent.Publish(1, "just in time")
	s.Clock.Advance(time.Second)
	require.Equal(t, notMember, agent.Ended().Reason)
	onRoster.Publish(1, "in by its own right")
}

func TestLosingAccessEndsAgentsToo(t *testing.T) {
	t.Parallel()
	for want, shutOut := range map[string]func(*Server, *protocol.Signer){
		notMember: remove,
		banned:    func(s *Server, key *protocol.Signer) { s.Amend(key, ban) },
	} {
		s := Start(t, AdmitAgents)
		owner, onRoster, bystander := s.Member(), s.Admin(), s.Connect(NewAgent(s.Owner))
		agent, tag := NewAgent(owner)
		s.Connect(onRoster, auth.Attest(owner, onRoster.Public(), ""))
		clients := []*Client{s.Connect(owner), s.Connect(owner), s.Connect(agent, tag), s.Connect(onRoster),
			s.Connect(NewAgent(onRoster))}

		shutOut(s, owner)
		for _, client := range clients {
			require.Equal(t, want, client.Ended().Reason)
		}
		require.Equal(t, Rejected(want), s.Dial().Auth(agent, tag))
		require.Equal(t, Rejected(want), s.Dial().Auth(onRoster), "hiding the tag does not help")
		require.Equal(t, http.StatusForbidden, query(s, agent, tag).Status)
		bystander.Publish(1, "still here")
	}
}

func TestKeysThatOwnEachOtherLeaveTogether(t *testing.T) {
	t.Parallel()
	s := Start(t)
	one, other := s.Member(), s.Member()
	s.Connect(one, auth.Attest(other, one.Public(), ""))
	client := s.Connect(other, auth.Attest(one, other.Public(), ""))
	s.Connect(s.Owner, auth.Attest(one, s.Owner.Public(), ""))
	remove(s, one)
	require.Equal(t, notMember, client.Ended().Reason)
	require.Equal(t, member.Owner, s.Standing(s.Owner).Role, "the community's owner is nobody's agent")
}

func TestABanHoldsOnAnOpenRelayUntilItEnds(t *testing.T) {
	t.Parallel()
	s := Start(t, Open)
	key, code := protocol.NewSigner(), s.Invite(F{})
	s.Amend(key, func(st *member.Standing) { st.Ban.Until = s.Clock.Now().Unix() + 10 })
	client := s.Dial()
	require.Equal(t, Rejected(banned), client.Auth(key))
	require.Equal(t, banned, client.Ended().Reason)
	require.Equal(t, Rejected(banned), s.Dial().Auth(NewAgent(key)))
	for _, resp := range []Response{query(s, key, nil), s.Claim(key, code)} {
		require.Equal(t, Refused{Status: http.StatusForbidden, Text: banned}, resp.Refusal())
	}
	s.Clock.Advance(10 * time.Second)
	s.Connect(key)
}

func TestTighterSettingsCloseWhomTheyShutOut(t *testing.T) {
	t.Parallel()
	s := Start(t, Open, AdmitAgents)
	stranger, agent, owner := s.Connect(protocol.NewSigner()), s.Connect(NewAgent(s.Owner)), s.Connect(s.Owner)
	s.Set(settings.Open.To(false))
	require.Equal(t, notMember, stranger.Ended().Reason)
	agent.Publish(1, "still here")
	s.Set(settings.AgentsViaOwner.To(false))
	require.Equal(t, notMember, agent.Ended().Reason)
	owner.Publish(1, "still here")
}

func TestTheAllowlistIsAskedBesidesMembership(t *testing.T) {
	t.Parallel()
	s := Start(t, AdmitAgents)
	list := func(key *protocol.Signer, listed bool) {
		s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetAllowlisted(key.Public(), listed) })
	}
	listed, newcomer, code := s.Member(), protocol.NewSigner(), s.Invite(F{})
	list(listed, true)
	s.Set(settings.Allowlist.To(true))

	unverified := Rejected("auth-required: verification failed")
	require.Equal(t, unverified, s.Dial().Auth(s.Owner))
	require.Equal(t, unverified, s.Dial().Auth(NewAgent(listed)))
	require.Equal(t, http.StatusForbidden, query(s, s.Owner, nil).Status)
	require.Equal(t, http.StatusForbidden, s.Post(s.Owner, "/api/invites", F{}).Status)
	require.Equal(t, http.StatusForbidden, s.Claim(newcomer, code).Status)
	require.Equal(t, []protocol.Cause{protocol.CauseNotAllowlisted}, slices.Compact(s.Causes()))

	list(newcomer, true)
	require.Equal(t, Rejected(notMember), s.Dial().Auth(newcomer))
	require.Equal(t, http.StatusOK, s.Claim(newcomer, code).Status)
	client := s.Connect(listed)
	list(listed, false)
	require.Equal(t, notMember, client.Ended().Reason)
}
