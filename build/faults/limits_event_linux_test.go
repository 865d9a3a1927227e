package faults

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var eventLimits = []limit{
	{name: "Event: content", try: func(s *skep) {
		s.atMost(256<<10, "invalid:", sized(s.member(), protocol.KindNote))
	}},
	{name: "Event: tags, and items of a tag", try: func(s *skep) {
		c := s.member()
		submit := func(tags ...string) string {
			return verdict(c.Submit(s.Sign(c.Key, Draft(protocol.KindNote, "", tags...))))
		}
		s.atMost(20_000, "invalid:", func(n int) string { return submit(slices.Repeat([]string{"tag"}, n)...) })
		s.atMost(20_000, "invalid:", func(n int) string { return submit(strings.Repeat("|", n-1)) })
	}},

	{name: "Event: a d tag", try: func(s *skep) {
		s.atMost(1024, "invalid:", tagged(s.member(), protocol.KindArticle, "d"))
	}},
	{name: "Event: its time, from the relay's", try: func(s *skep) {
		past := dated(s.member(), protocol.KindNote, "")
		s.atMostAge(900, "invalid:", past)
		require.Empty(s.T, past(time.Now().Add(900*time.Second)))
		require.Contains(s.T, past(time.Now().Add(910*time.Second)), "invalid:")
	}},

	{name: "Event: JSON nesting", try: func(s *skep) {
		c := s.member()
		c.SendRaw([]byte(`["CLOSE","a",` + nested(10_000-1) + "]"))
		c.Take("CLOSED", "a")
		c.SendRaw([]byte(`["CLOSE","a",` + nested(10_000) + "]"))
		require.Contains(s.T, c.Take("NOTICE", "")[1].Str, "depth")
	}},

	{name: "Query: values in one filter", try: func(s *skep) {
		c := s.member()
		s.atMost(10_000, "invalid:", func(n int) string {
			return subscribe(c, "a", F{"kinds": L{protocol.KindNote}, "#t": each(n-1, word)})
		})
	}},

	{name: "Query: events for one filter", slow: func(s *skep) {
		c := s.member()
		publishMany(c, 1001, func(i int) protocol.Draft { return Draft(protocol.KindNote, word(i)) })
		require.Len(s.T, c.Query(F{"kinds": L{protocol.KindNote}, "limit": 1001}), 1000)
	}},

	{name: "Query: answers under way for one member", slow: func(s *skep) {
		publishMiB(s.Connect(s.Owner), 16)
		stalled := each(16, func(int) rawSocket { return s.connectRaw(s.Owner, notes) })
		for _, m := range stalled {
			m.next()
		}
		waiting := s.connectRaw(s.Owner, nothing)
		s.endsAfter(3*time.Second, func() {
			time.AfterFunc(3*time.Second, func() { _ = stalled[0].CloseNow() })
			require.Equal(s.T, "EOSE", waiting.next().Get("0").Str)
		})
	}},

	{name: "Query: a search", try: func(s *skep) {
		c := s.member()
		c.Publish(protocol.KindMessage, "nectar "+filler(128), "h|"+c.CreateChannel("open"))
		found := func(text string) bool {
			return len(c.Query(F{"kinds": L{protocol.KindMessage}, "authors": L{c.Key.Public()}, "search": text})) == 1
		}
		for at, past := range map[string]string{ // What is cut off no longer narrows the search.
			padded("nectar", 4095) + "z":           padded("nectar", 4096) + "z",
			strings.Repeat("nectar ", 127) + "zzz": strings.Repeat("nectar ", 128) + "zzz",
			filler(127) + "z":                      filler(128) + "z",
		} {
			require.False(s.T, found(at))
			require.True(s.T, found(past))
		}
	}},

	{name: "Channel: a name, description, topic or purpose", try: func(s *skep) {
		c := s.member()
		h := "h|" + c.CreateChannel("private")
		for _, field := range []string{"name", "about", "topic", "purpose"} {
			s.atMost(8<<10, "invalid:", tagged(c, protocol.KindEditChannel, field, h))
		}
	}},

	{name: "Channel: participants of a DM", try: func(s *skep) {
		c, others := s.member(), each(9, func(int) string { return "p|" + s.addMember().Public() })
		s.atMost(9, "invalid:", func(n int) string { return verdict(c.Try(protocol.KindOpenDM, "", others[:n-1]...)) })
	}},

	{name: "Channel: depth of a thread", try: func(s *skep) {
		c := s.member()
		h := "h|" + c.CreateChannel("open")
		root := c.Publish(protocol.KindMessage, "", h)
		parent := root
		s.atMostTimes(100, "invalid:", func(int) string {
			parent = s.Sign(c.Key, Draft(protocol.KindMessage, "", h, "e|"+root.ID+"||root", "e|"+parent.ID+"||reply"))
			return verdict(c.Submit(parent))
		})
	}},

	{name: "Channel: a reaction", try: func(s *skep) {
		c := s.member()
		target := "e|" + c.Publish(protocol.KindNote, "").ID
		s.atMost(64, "invalid:", func(n int) string { return verdict(c.Try(protocol.KindReaction, emoji(n), target)) })
	}},

	{name: "Channel: a diff", try: func(s *skep) {
		c := s.member()
		h := "h|" + c.CreateChannel("open")
		s.atMost(60<<10, "invalid:", sized(c, protocol.KindDiff, h, "repo|https://example.org/r", "commit|abcdef1"))
	}},

	{name: "Agent: an observer frame's content; its time, from the relay's", try: func(s *skep) {
		owner, key := s.addMember(), s.addMember()
		c := s.Connect(key, auth.Attest(owner, key.Public(), ""))
		tags := []string{"p|" + owner.Public(), "agent|" + key.Public(), "frame|telemetry"}
		s.atMost(87_472, "invalid:", sized(c, protocol.KindObserverFrame, tags...))
		s.atMostAge(300, "invalid:", dated(c, protocol.KindObserverFrame, filler(132), tags...))
	}},

	{name: "Agent: the d of a persona or team catalog", try: func(s *skep) {
		s.atMost(64, "invalid:", tagged(s.member(), protocol.KindPersona, "d"))
		s.atMost(64, "invalid:", tagged(s.member(), protocol.KindTeamCatalog, "d"))
	}},

	{name: "Reminder: its not_before, ahead of now", try: func(s *skep) {
		c, year := s.member(), time.Now().Add(365*24*time.Hour).Unix()
		c.Publish(protocol.KindReminder, "", "d|a", fmt.Sprint("not_before|", year))
		tooLate := fmt.Sprint("not_before|", year+60)
		require.Contains(s.T, verdict(c.Try(protocol.KindReminder, "", "d|b", tooLate)), "invalid:")
	}},

	{name: "Reminder: sent each second, in one community", slow: func(s *skep) {
		c, due := s.member(), fmt.Sprint("not_before|", time.Now().Unix()+30)
		publishMany(c, 201, func(i int) protocol.Draft { return Draft(protocol.KindReminder, "", "d|"+word(i), due) })
		c.Subscribe("due", F{"kinds": L{protocol.KindReminder}, "authors": L{c.Key.Public()}, "limit": 0})
		for range 201 {
			c.Take("EVENT", "due")
		}
	}},

	{name: "Moderation: the time of a command or an archive request, from the relay's", try: func(s *skep) {
		s.atMostAge(120, "invalid:", dated(s.Connect(s.Owner), protocol.KindBan, "", "p|"+s.addMember().Public()))
		c := s.member()
		s.atMostAge(120, "invalid:", dated(c, protocol.KindArchiveIdentity, "", "-", "p|"+c.Key.Public()))
	}},

	{name: "Moderation: a report's note, or a moderator's reason; feedback", try: func(s *skep) {
		c := s.member()
		s.atMost(8<<10, "invalid:", sized(c, protocol.KindReport, "p|"+s.Owner.Public()+"|spam"))
		target := "p|" + s.addMember().Public()
		s.atMost(8<<10, "invalid:", tagged(s.Connect(s.Owner), protocol.KindBan, "reason", target))
		s.atMost(32<<10, "invalid:", sized(c, protocol.KindFeedback))
	}},

	{name: "Moderation: reports, actions or feedback in one list", slow: func(s *skep) {
		c := s.Connect(s.Owner)
		for _, kind := range []int{protocol.KindReport, protocol.KindBan, protocol.KindFeedback} {
			publishMany(c, 501, func(int) protocol.Draft {
				return Draft(kind, "text", "p|"+protocol.NewSigner().Public()+"|spam")
			})
		}
		for _, path := range []string{"/moderation/reports?limit=501", "/moderation/audit?limit=501"} {
			require.EqualValues(s.T, 500, s.Get(s.Owner, path).Get("#").Int())
		}
		feedback, err := api.ListFeedback.Call(s.T.Context(), s.operator, nil)
		require.NoError(s.T, err)
		require.Len(s.T, feedback, 500)
	}},

	{name: "Moderation: audit entries in one list", try: func(s *skep) {
		s.atMost(10_000, "limit must be", func(n int) string {
			_, err := api.ListAudit.Call(s.T.Context(), s.operator, api.AuditQuery{Limit: n})
			return failure(err)
		})
	}},
}

func word(i int) string { return fmt.Sprint("w", i) }

// sized returns an attempt at an event whose content has n bytes.
func sized(c *Client, kind int, tags ...string) func(int) string {
	return func(n int) string { return verdict(c.Try(kind, filler(n), tags...)) }
}

// tagged returns an attempt at an event in which a tag's value has n bytes.
func tagged(c *Client, kind int, name string, others ...string) func(int) string {
	return func(n int) string { return verdict(c.Try(kind, "", append(others, name+"|"+filler(n))...)) }
}

// publishMany sends events without waiting for each, and then takes their answers.
func publishMany(c *Client, n int, draft func(i int) protocol.Draft) {
	events := each(n, func(i int) *protocol.Event { return c.Key.Sign(draft(i), time.Now()) })
	for _, e := range events {
		c.Send("EVENT", e)
	}
	for _, e := range events {
		c.OK(e.ID)
	}
}
