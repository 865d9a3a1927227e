package relay_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// studio has two open channels. A guest works in one of them with a colleague, and a stranger does not.
type studio struct {
	*Server
	guest, colleague, stranger *Client
	work, lobby                string
}

func startStudio(t *testing.T, options ...Option) studio {
	t.Parallel()
	s := studio{Server: Start(t, append(options, AdmitAgents)...)}
	s.colleague, s.stranger = s.Connect(s.Member()), s.Connect(s.Member())
	s.work, s.lobby = s.colleague.CreateChannel("open"), s.stranger.CreateChannel("open", s.colleague.Key)

	key := protocol.NewSigner()
	require.Equal(t, "joined", s.Claim(key, s.Invite(F{"guest": true, "channels": L{s.work}})).Get("status").Str)
	s.guest = s.Connect(key)
	return s
}

func (s studio) setRole(key *protocol.Signer, role member.Role) {
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().SetRole(key.Public(), role) })
}

func (s studio) reads(c *Client, channel string) bool {
	return c.Count(F{"kinds": L{protocol.KindChannelMetadata}, "#d": L{channel}}) == 1
}

func naming(c *Client) string { return "p|" + c.Key.Public() }

func TestAGuestAndItsAgentLearnOnlyOfTheirChannels(t *testing.T) {
	for name, open := range map[string]bool{"private relay": false, "open relay": true} {
		t.Run(name, func(t *testing.T) {
			s := startStudio(t, With(settings.Open.To(open)))
			agent := s.Connect(NewAgent(s.guest.Key))
			s.stranger.Publish(protocol.KindPutUser, "", "h|"+s.lobby, naming(agent))
			kinds := L{0, 1, 3, 9, 20001, 20002, 8000, 10009, 30023, 30315, 30175, 30617}
			for _, c := range []*Client{s.guest, agent} {
				c.Subscribe("all", F{"kinds": kinds, "limit": 0}, F{"kinds": kinds, "#h": L{s.work, s.lobby}})
			}

			for name, c := range map[string]*Client{"colleague": s.colleague, "stranger": s.stranger} {
				c.Publish(protocol.KindProfile, `{"name":"`+name+`"}`)
				c.Publish(protocol.KindPresence, name+" is here")
				c.Publish(protocol.KindTyping, "hidden", "h|"+s.lobby)
				for _, kind := range []int{1, 3, 10009, 30023, 30175, 30617} {
					c.Publish(kind, "hidden", "d|"+name, naming(s.guest))
				}
			}
			s.Member()
			secret := s.stranger.Publish(9, "hidden", "h|"+s.lobby, naming(s.guest))
			s.colleague.Publish(9, "hidden", "h|"+s.work, "q|"+secret.ID)
			s.colleague.Publish(9, "brief", "h|"+s.work)

			stored := []string{`{"name":"colleague"}`, "brief"}
			for _, c := range []*Client{s.guest, agent} {
				require.ElementsMatch(t, append(stored, "colleague is here"), Contents(c.Live("all")))
				require.ElementsMatch(t, stored, Contents(c.Query(F{"kinds": kinds})))
				require.Equal(t, len(stored), c.Count(F{"kinds": kinds}))
				require.Empty(t, c.Query(F{"kinds": kinds, "#p": L{s.guest.Key.Public()}}))
				require.Empty(t, c.Query(F{"kinds": kinds, "search": "hidden"}, F{"kinds": L{0}, "search": "stranger"}))
				require.Empty(t, c.Query(F{"ids": L{secret.ID}}))
				require.False(t, s.reads(c, s.lobby))
			}

			both := L{s.colleague.Key.Public(), s.stranger.Key.Public()}
			require.Equal(t, []string{"colleague is here"},
				Contents(s.Query(s.guest.Key, F{"kinds": L{protocol.KindPresence}, "authors": both})))

			roster := s.Query(s.guest.Key, F{"kinds": L{protocol.KindRoster}})
			require.Len(t, roster, 1)
			require.ElementsMatch(t, protocol.Tags{
				{"-"}, {"member", s.guest.Key.Public(), "guest"}, {"member", s.colleague.Key.Public(), "member"},
			}, roster[0].Tags)
			require.Contains(t, s.stranger.Query(F{"kinds": L{protocol.KindRoster}})[0].Tags,
				protocol.Tag{"member", s.guest.Key.Public(), "guest"})
		})
	}
}

func TestAGuestSeesTheNameOfWhomeverItCanRead(t *testing.T) {
	s := startStudio(t)
	work, profiles := "h|"+s.work, F{"kinds": L{protocol.KindProfile}}
	former := s.Connect(s.Member())
	former.Publish(protocol.KindJoinChannel, "", work)
	former.Publish(9, "farewell", work)
	former.Publish(protocol.KindLeaveChannel, "", work)
	s.stranger.Publish(9, "hidden", work, "q|"+s.stranger.Publish(9, "hidden", "h|"+s.lobby).ID)

	s.guest.Subscribe("people", F{"kinds": L{protocol.KindProfile, protocol.KindPresence}})
	former.Publish(protocol.KindProfile, `{"name":"former"}`)
	former.Publish(protocol.KindPresence, "online")
	s.stranger.Publish(protocol.KindProfile, `{"name":"stranger"}`)
	require.Equal(t, []string{`{"name":"former"}`}, Contents(s.guest.Live("people")))
	require.Equal(t, []string{`{"name":"former"}`}, Contents(s.guest.Query(profiles)))
	require.False(t, s.guest.Try(protocol.KindOpenDM, "", naming(former)).Accepted)

	s.colleague.Publish(protocol.KindRemoveUser, "", work, naming(s.guest))
	require.Empty(t, s.guest.Query(profiles))
}

func TestMembersAndGuestsHearOfTheCommunitysNewName(t *testing.T) {
	s := startStudio(t)
	appData := F{"kinds": L{protocol.KindAppData}, "#d": L{"community"}}
	s.guest.Subscribe("name", appData)
	s.stranger.Subscribe("name", appData)

	s.Operate(func(tx *ingest.Tx) error {
		return tx.EditCommunity(func(c *community.Community) error { return c.Rename("Studio") })
	})
	for _, c := range []*Client{s.guest, s.stranger} {
		require.Equal(t, []string{`{"icon":"","name":"Studio"}`}, Contents(c.Live("name")))
		require.Empty(t, c.Query(appData))
	}

	s.colleague.Publish(protocol.KindAppData, "hidden", "d|community")
	require.Empty(t, s.guest.Live("name"))
}

func TestAGuestWritesOnlyInItsChannelsAndToThoseThere(t *testing.T) {
	s := startStudio(t)
	work, lobby := "h|"+s.work, "h|"+s.lobby
	agent := s.Connect(NewAgent(s.guest.Key))
	secret := s.stranger.Publish(9, "", lobby)

	for _, c := range []*Client{s.guest, agent} {
		for _, refused := range []protocol.Draft{
			Draft(9, "", lobby), Draft(20002, "", lobby), Draft(7, "+", "e|"+secret.ID), Draft(9021, "", lobby),
			Draft(9002, "", lobby, "topic|mine"), Draft(9000, "", lobby, naming(c)),
			Draft(9000, "", work, naming(s.stranger)), Draft(9007, "", "name|mine", "visibility|private"),
			Draft(1, "to all"), Draft(30023, "", "d|x"), Draft(1621, "issue"), Draft(20002, ""),
			Draft(30617, "", "d|site", "buzz-channel|"+s.work), Draft(30620, "", "d|"+s.work, work),
			Draft(41010, "", naming(s.stranger)), Draft(41010, "", naming(s.colleague), naming(s.stranger)),
			Draft(1059, "", naming(s.stranger)), Draft(1984, "", naming(s.stranger), "e|"+secret.ID+"|spam"),
		} {
			require.False(t, c.Submit(s.Sign(c.Key, refused)).Accepted, "%v", refused)
		}

		c.Publish(9, "hello", work)
		c.Publish(protocol.KindProfile, "{}")
		c.Publish(protocol.KindGiftWrap, "", naming(s.colleague))
		c.Publish(protocol.KindOpenDM, "", naming(s.colleague))
	}
	s.guest.Publish(protocol.KindPutUser, "", work, naming(agent))
	huddle := "h|" + uuid.NewString()
	s.guest.Publish(protocol.KindCreateChannel, "", huddle, "name|huddle", "visibility|private", "ttl|3600")
	require.False(t, s.guest.Try(protocol.KindEditChannel, "", huddle, "ttl|").Accepted)
	require.Contains(t, s.guest.Try(protocol.KindChannelInvite, "", huddle, "code|mine").Text, "restricted:")
	require.False(t, s.stranger.Try(protocol.KindOpenDM, "", naming(s.guest)).Accepted)

	reply := s.colleague.Try(protocol.KindOpenDM, "", naming(s.guest)).Text
	dm := gjson.Get(strings.TrimPrefix(reply, "response:"), "channel_id").Str
	s.guest.Publish(9, "in reach", "h|"+dm)
	s.colleague.Publish(protocol.KindRemoveUser, "", work, naming(s.guest))
	require.Contains(t, s.guest.Try(9, "out of reach", "h|"+dm).Text, "share no channel")
	require.Equal(t, []string{"in reach"}, Contents(s.guest.Query(F{"kinds": L{9}})))
	require.False(t, s.reads(agent, s.work))
}

func TestAChangeOfRoleReachesOpenSockets(t *testing.T) {
	s := startStudio(t)
	s.setRole(s.guest.Key, member.Member)
	agent := s.Connect(NewAgent(s.guest.Key))
	for _, c := range []*Client{s.guest, agent} {
		c.Subscribe("lobby", F{"kinds": L{9}, "#h": L{s.lobby}})
		c.Subscribe("work", F{"kinds": L{9}, "#h": L{s.work}})
	}
	s.guest.Subscribe("roster", F{"kinds": L{protocol.KindRoster}, "limit": 0})

	s.Connect(s.Owner).Publish(protocol.KindChangeRole, "", naming(s.guest), "role|guest")
	s.colleague.Publish(9, "still here", "h|"+s.work)
	for _, c := range []*Client{s.guest, agent} {
		require.Equal(t, "restricted: channel access revoked", c.Take("CLOSED", "lobby")[2].Str)
		require.Equal(t, []string{"still here"}, Contents(c.Live("work")))
	}

	rosters := s.guest.Live("roster")
	require.Len(t, rosters, 1)
	require.ElementsMatch(t, []string{s.guest.Key.Public(), s.colleague.Key.Public()}, rosters[0].Values("member"))
}

func TestAGuestReadsOnlyTheFilesThatItIsShown(t *testing.T) {
	s := startStudio(t)
	size := 0
	upload := func(c *Client) (link, hash string) {
		size++
		reply := mediatest.Upload(s.Server, c.Key, mediatest.PNG(size, size))
		return reply.Get("url").Str, reply.Get("sha256").Str
	}
	posted := func(c *Client, kind int, tags ...string) string {
		link, hash := upload(c)
		c.Publish(kind, `{"picture":"`+link+`"}`, tags...)
		return hash
	}

	link, unposted := upload(s.stranger)
	s.guest.Publish(9, link, "h|"+s.work)
	_, own := upload(s.guest)
	inLobby := posted(s.colleague, 9, "h|"+s.lobby)
	for hash, want := range map[string]int{
		own:                                 http.StatusOK,
		posted(s.colleague, 9, "h|"+s.work): http.StatusOK,
		posted(s.colleague, 0):              http.StatusOK,
		posted(s.colleague, 1):              http.StatusNotFound,
		posted(s.stranger, 0):               http.StatusNotFound,
		inLobby:                             http.StatusNotFound,
		unposted:                            http.StatusNotFound,
	} {
		require.Equal(t, want, mediatest.Read(s.Server, s.guest.Key, hash).Status)
	}

	agent, tag := NewAgent(s.guest.Key)
	read := func() int { return s.Send(Tagged(mediatest.ReadRequest(s.Server, agent, inLobby), tag)).Status }
	require.Equal(t, http.StatusForbidden, read(), "its owner is not recorded yet")
	s.Connect(agent, tag)
	require.Equal(t, http.StatusNotFound, read())
}

func TestOnlyAChangeOfRoleMakesAGuestAMember(t *testing.T) {
	s := startStudio(t)
	key, owner := s.guest.Key, s.Connect(s.Owner)
	role := func() member.Role { return s.Standing(key).GivenRole() }

	ordinary := s.Invite(F{"channels": L{s.lobby}})
	require.Equal(t, "already_member", s.Claim(key, ordinary).Get("status").Str)
	owner.Publish(protocol.KindAddMember, "", naming(s.guest))
	require.Equal(t, member.Guest, role())
	require.False(t, s.reads(s.guest, s.lobby))

	second := s.Invite(F{"guest": true, "channels": L{s.lobby}, "max_uses": 1})
	s.Claim(s.colleague.Key, second)
	require.Equal(t, member.Member, s.Standing(s.colleague.Key).GivenRole())
	s.Claim(key, second)
	require.True(t, s.reads(s.guest, s.lobby))
	require.Equal(t, http.StatusForbidden, s.Claim(protocol.NewSigner(), second).Status, "its one use is spent")

	former := key
	key = protocol.NewSigner()
	s.Operate(func(tx *ingest.Tx) error {
		return tx.Roster().Depart(member.Departure{From: former.Public(), To: key.Public()})
	})
	require.Equal(t, member.Guest, role(), "after a rejoin")

	leaver := s.Connect(key)
	leaver.Send("EVENT", s.Sign(key, Draft(protocol.KindLeaveRelay, "", "-")))
	leaver.Ended()
	require.Equal(t, "joined", s.Claim(key, ordinary).Get("status").Str)
	require.Equal(t, member.Guest, role(), "after leaving")

	s.Clock.Advance(time.Second)
	owner.Publish(protocol.KindRemoveMember, "", "p|"+key.Public())
	s.Claim(key, ordinary)
	require.Equal(t, member.Member, role(), "removed, and invited anew")
}

func TestAChannelsCodeIsNeitherForGuestsNorFromThem(t *testing.T) {
	s := startStudio(t)
	h := "h|" + s.colleague.CreateChannel("private")
	s.colleague.Publish(protocol.KindChannelInvite, "", h, "code|jelly")
	require.False(t, s.guest.Try(protocol.KindJoinChannel, "", h, "code|jelly").Accepted)

	s.setRole(s.colleague.Key, member.Guest)
	require.False(t, s.stranger.Try(protocol.KindJoinChannel, "", h, "code|jelly").Accepted)
}

func TestAGuestCanAskToBeErased(t *testing.T) {
	s := startStudio(t)
	said := s.guest.Publish(9, "forget me", "h|"+s.work)
	reply := s.Post(s.guest.Key, "/events", s.Sign(s.guest.Key, Draft(protocol.KindVanish, "", "relay|ALL_RELAYS")))
	require.Equal(t, http.StatusOK, reply.Status, reply.Body)
	require.NoError(t, s.Eraser.Finish(t.Context(), community.First))
	require.Zero(t, s.colleague.Count(F{"ids": L{said.ID}}))
}

func TestAGuestBringsInNoAgentOfAnother(t *testing.T) {
	s := startStudio(t)
	agent, tag := NewAgent(s.stranger.Key)
	s.Connect(agent, tag)
	require.False(t, s.Dial().Auth(agent, auth.Attest(s.guest.Key, agent.Public(), "")).Accepted)
}

func TestAnInviteOpensOnlyTheChannelsOfItsMaker(t *testing.T) {
	s := startStudio(t)
	admin := s.Connect(s.Admin())
	closed, shared := s.colleague.CreateChannel("private"), s.colleague.CreateChannel("private", admin.Key)
	mint := func(terms F) Response { return s.Post(admin.Key, "/api/invites", terms) }
	require.Equal(t, http.StatusBadRequest, mint(F{"channels": L{closed}}).Status)
	require.Equal(t, http.StatusBadRequest, mint(F{"guest": true}).Status)

	code := mint(F{"channels": L{shared}}).Get("code").Str
	joins := func() bool {
		key := protocol.NewSigner()
		s.Claim(key, code)
		return s.reads(s.Connect(key), shared)
	}
	require.True(t, joins())
	s.colleague.Publish(protocol.KindRemoveUser, "", "h|"+shared, naming(admin))
	require.False(t, joins())
}
