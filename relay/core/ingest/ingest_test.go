package ingest_test

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var duplicate = OK{Accepted: true, Text: "duplicate:"}

func TestEventsAreScreened(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	at := func(seconds int) *protocol.Event {
		return s.Owner.Sign(Draft(1, ""), s.Clock.Now().Add(time.Duration(seconds)*time.Second))
	}
	signed := func(kind int, content string, tags ...string) *protocol.Event {
		return s.Sign(s.Owner, Draft(kind, content, tags...))
	}
	genuine := signed(1, "genuine")
	forged, err := protocol.ParseEvent([]byte(strings.Replace(string(genuine.Raw), genuine.ID, at(1).ID, 1)))
	require.NoError(t, err)
	for _, bad := range []struct {
		event  *protocol.Event
		status int
		text   string
	}{
		{forged, 400, "invalid: invalid event id: computed " + genuine.ID + ", got " + forged.ID},
		{at(901), 400, "invalid: event timestamp too far from server time"},
		{at(-901), 400, "invalid: event timestamp too far from server time"},
		{
			signed(1, strings.Repeat("x", 262145)), 400,
			"invalid: content exceeds maximum size of 262144 bytes (got 262145)",
		},
		{s.Sign(s.Member(), Draft(1, "")), 403, "invalid: event pubkey does not match authenticated identity"},
		{signed(4, ""), 400, "restricted: unknown event kind"},
		{signed(13534, ""), 400, "restricted: relay-only kind"},
		{signed(39002, ""), 400, "restricted: relay-only kind"},
		{signed(44100, ""), 400, "invalid: membership notifications are relay-signed only"},
		{signed(30023, "", "d|"+strings.Repeat("d", 1025)), 400, "invalid: d tag too long (1025 bytes, max 1024)"},
		{signed(0, "not JSON"), 400, "invalid: kind:0 content must be valid JSON"},
		{signed(9, "", "h|general"), 400, "invalid: channel-scoped events must include an h tag"},
	} {
		require.Equal(t, Rejected(bad.text), c.Submit(bad.event))
		require.Equal(t, Refused{Status: bad.status, Text: bad.text}, s.Post(s.Owner, "/events", bad.event).Refusal())
	}
	require.Equal(t, Rejected("invalid: AUTH events cannot be submitted via EVENT"), c.Try(22242, ""))
	require.Equal(t, "invalid: kind 1059 is only accepted via WebSocket",
		s.Post(s.Owner, "/events", signed(1059, "")).Refusal().Text)
	require.Empty(t, c.Query(F{"kinds": L{0, 1, 4, 9, 30023}}))

	require.Equal(t, Accepted, c.Submit(at(900)))
	require.Equal(t, Accepted, c.Submit(at(1)), "the forgery did not take its id")
	resp := s.Post(s.Owner, "/events", at(-900))
	require.JSONEq(t, `{"event_id":"`+at(-900).ID+`","accepted":true,"message":""}`, resp.Body)
	s.Set(settings.ExtraKinds.To([]string{"4"}))
	require.Equal(t, Accepted, c.Try(4, ""))
}

func TestEachClassOfKindIsKeptAsNIP01Says(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, reader := s.Connect(s.Owner), s.Connect(s.Member())
	all := F{"kinds": L{1, 10002, 20002, 30023}}
	reader.Subscribe("live", all)
	version := func(kind, age int, content string, tags ...string) *protocol.Event {
		return s.Owner.Sign(Draft(kind, content, tags...), s.Clock.Now().Add(time.Duration(-age)*time.Second))
	}
	twins := []*protocol.Event{version(10002, 1, "a"), version(10002, 1, "b"), version(10002, 1, "c")}
	slices.SortFunc(twins, func(a, b *protocol.Event) int { return strings.Compare(a.ID, b.ID) })
	note, old := version(1, 0, "note"), version(10002, 2, "old")
	first, second, other := version(30023, 5, "no d"), version(30023, 4, "empty d", "d|"), version(30023, 9,
		"other", "d|x")

	accepted := []*protocol.Event{note, old, twins[1], twins[0], first, second, other, version(20002, 0, "typing")}
	for _, e := range accepted {
		require.Equal(t, Accepted, c.Submit(e))
	}
	for _, e := range []*protocol.Event{note, old, twins[1], twins[2], first} {
		require.Equal(t, duplicate, c.Submit(e))
	}
	require.Equal(t, accepted, reader.Live("live"))
	require.Equal(t, []*protocol.Event{note, twins[0], second, other}, reader.Query(all))
}

func TestExpiredEventsAreAcceptedAndHidden(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c, notes := s.Connect(s.Owner), F{"kinds": L{1}}
	expiring := func(seconds int64) string {
		return "expiration|" + strconv.FormatInt(s.Clock.Now().Unix()+seconds, 10)
	}
	c.Subscribe("live", notes)
	c.Publish(1, "gone", expiring(0))
	c.Publish(1, "soon", expiring(10))
	require.Equal(t, []string{"soon"}, Contents(c.Live("live")))
	require.Equal(t, []string{"soon"}, Contents(c.Query(notes)))
	s.Clock.Advance(10 * time.Second)
	require.Empty(t, c.Query(notes))
	require.Zero(t, c.Count(notes))
}

func TestGiftWrapsReachOnlyTheirAddressee(t *testing.T) {
	t.Parallel()
	s := Start(t)
	sender, recipient, nosy := s.Connect(s.Owner), s.Connect(s.Member()), s.Connect(s.Member())
	to := "p|" + recipient.Key.Public()
	wrap := protocol.NewSigner().Sign(Draft(1059, "sealed", to), s.Clock.Now().Add(-47*time.Hour))
	recipient.Subscribe("inbox", F{"kinds": L{1059}, "#p": L{recipient.Key.Public()}})
	nosy.Subscribe("guess", F{"ids": L{wrap.ID}})
	require.Equal(t, Accepted, sender.Submit(wrap))

	require.Equal(t, []*protocol.Event{wrap}, recipient.Live("inbox"))
	require.Len(t, recipient.Query(F{"ids": L{wrap.ID}}), 1)
	require.Empty(t, nosy.Live("guess"))
	require.Empty(t, nosy.Query(F{"ids": L{wrap.ID}}))
	require.False(t, sender.Submit(s.Sign(protocol.NewSigner(), Draft(1059, "", to, "-"))).Accepted, "NIP-70")
	require.Equal(t, Accepted, sender.Try(1, "", "-"))
}

func TestAFailedWriteTakesNothingElseInItsBatchWithIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	c.Subscribe("roster", F{"kinds": L{protocol.KindMemberAdded}, "limit": 0})
	kept := map[string]bool{}
	var writes sync.WaitGroup
	for i := range 60 {
		key := protocol.NewSigner().Public()
		kept[key] = i%3 == 0
		writes.Go(func() {
			err := s.Pipeline.Operate(t.Context(), s.Community, func(tx *ingest.Tx) error {
				_, err := tx.Roster().Add(key, member.Member)
				switch i % 6 {
				case 1, 4:
					return errors.New("a rule failed")
				case 2:
					return tx.Members.Put(member.Standing{Key: key, Role: "king"})
				case 5:
					panic("a rule broke")
				}
				return err
			})
			if (err == nil) != (i%3 == 0) {
				t.Errorf("write %d: %v", i, err)
			}
		})
	}
	writes.Wait()
	require.Len(t, c.Live("roster"), 20)
	s.Restart()
	for _, tag := range s.Query(s.Owner, F{"kinds": L{protocol.KindRoster}})[0].Values("member") {
		if wanted, tried := kept[tag]; tried {
			require.True(t, wanted)
			delete(kept, tag)
		}
	}
	require.Len(t, kept, 40)
}

func TestWritesAfterCloseAreRefused(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Pipeline.Close()
	resp := s.Post(s.Owner, "/events", s.Sign(s.Owner, Draft(1, "")))
	require.Equal(t, Refused{Status: http.StatusServiceUnavailable, Text: "error: relay restarting"}, resp.Refusal())
}

func TestProfilesRegisterHandles(t *testing.T) {
	t.Parallel()
	s := Start(t).AddCommunity("team.example:8443")
	first, second := s.Connect(s.Owner), s.Connect(s.Member())
	holder := func() string { return s.Get(nil, "/.well-known/nostr.json?name=Queen").Get("names.queen").Str }
	first.Publish(0, `{"nip05":"QUEEN@team.example"}`)
	second.Publish(0, `{"nip05":"queen@team.example"}`)
	require.JSONEq(t, `{"names":{"queen":"`+holder()+`"},"relays":{"`+s.Owner.Public()+`":["ws://team.example:8443"]}}`,
		s.Get(nil, "/.well-known/nostr.json?name=queen").Body)
	require.JSONEq(t, `{"names":{},"relays":{}}`, s.At("localhost").Get(nil, "/.well-known/nostr.json?name=queen").Body)
	s.Clock.Advance(time.Second)
	first.Publish(0, `{"nip05":"queen@elsewhere.example"}`)
	require.Empty(t, holder())
}

func TestAProfileOrListMayBeOfAnyAge(t *testing.T) {
	t.Parallel()
	s := Start(t)
	key := s.Member()
	c := s.Connect(key)
	for _, kind := range []int{protocol.KindProfile, protocol.KindRelays, protocol.KindFileServers} {
		signed := func(years int) *protocol.Event { return key.Sign(Draft(kind, "{}"), s.Now().AddDate(years, 0, 0)) }
		kept := signed(-1)
		require.Equal(t, Accepted, c.Submit(kept))
		require.Equal(t, duplicate, c.Submit(signed(-2)))
		require.False(t, c.Submit(signed(1)).Accepted)
		require.Equal(t, []string{kept.ID}, IDs(c.Query(F{"kinds": L{kind}, "authors": L{key.Public()}})))
	}
}
