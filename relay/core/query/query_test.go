package query_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestReadGates(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	me, other, ids := L{s.Owner.Public()}, L{s.Member().Public()}, L{strings.Repeat("1", 64)}
	const (
		pGated = "restricted: p-gated"
		engram = "restricted: agent-engram reads require authors=[self] or #p=[self]"
		author = "restricted: author-only kinds require authors=[self]"
	)
	for _, row := range []struct {
		filter  F
		refusal string
	}{
		{F{}, pGated},
		{F{"authors": me}, ""},
		{F{"#h": L{"not a channel"}}, ""},
		{F{"kinds": L{1, 44100}, "#p": append(other, me...)}, pGated},
		{F{"kinds": L{30622}, "ids": ids}, pGated},
		{F{"kinds": L{30174}, "authors": other}, engram},
		{F{"kinds": L{30300, 30179}}, author},
		{F{"#p": me}, ""},
		{F{"ids": ids}, ""},
		{F{"#h": L{c.CreateChannel("open"), c.CreateChannel("open")}}, ""},
		{F{"kinds": L{30174}, "#p": me}, ""},
		{F{"kinds": L{30300}, "authors": me}, ""},
		{F{"kinds": L{30300, 1}}, ""},
	} {
		_, closed := c.Req("gate", F{"kinds": L{1}}, row.filter)
		answers := []string{closed}
		for _, path := range []string{"/query", "/count"} {
			resp := s.Post(s.Owner, path, L{row.filter})
			require.Equal(t, row.refusal != "", resp.Status == http.StatusForbidden)
			answers = append(answers, resp.Refusal().Text)
		}
		for _, answer := range answers {
			require.True(t, strings.HasPrefix(answer, row.refusal) && (answer == "") == (row.refusal == ""), "%v: %q",
				row.filter, answer)
		}
	}
}

func TestAFilterWithNoKindsGetsWhatItsReaderMaySee(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ada, bo := s.Member(), s.Member()
	writer, reader := s.Connect(ada), s.Connect(bo)
	to := "p|" + s.Owner.Public()
	filters := []F{{"authors": L{ada.Public()}}, {"#p": L{s.Owner.Public()}}, {"since": 1}, {"limit": 100}}
	reader.Subscribe("all", filters...)

	note := writer.Publish(protocol.KindNote, "for all", to)
	private := writer.CreateChannel("private", s.Owner)
	writer.Publish(protocol.KindMessage, "secret", to, "h|"+private)
	writer.Publish(protocol.KindGiftWrap, "secret", to)
	writer.Publish(protocol.KindPrivateAgent, "secret", "d|one", to)

	require.Equal(t, []string{note.ID}, IDs(reader.Live("all")))
	for _, filter := range filters {
		events := reader.Query(filter)
		require.Contains(t, IDs(events), note.ID, filter)
		for _, e := range events {
			require.NotContains(t, string(e.Raw), "secret", filter)
			require.NotContains(t, string(e.Raw), private, filter)
		}
	}
}

func TestConditionsApplyBeforeTheLimit(t *testing.T) {
	t.Parallel()
	s := Start(t)
	reader, writer := s.Connect(s.Owner), s.Connect(s.Member())
	first, second, private := writer.CreateChannel("open"), writer.CreateChannel("open"), writer.CreateChannel(
		"private")
	wanted := F{"kinds": L{9}, "#h": L{first, second, private}, "#t": L{"bug"}, "limit": 2}
	reader.Subscribe("several", wanted)
	reader.Subscribe("global", F{"kinds": L{9}})
	for _, m := range [][]string{
		{"one", first, "bug"}, {"two", second, "bug"}, {"hidden", private, "bug"}, {"other", first, "idea"},
	} {
		s.Clock.Advance(time.Second)
		writer.Publish(9, m[0], "h|"+m[1], "t|"+m[2])
	}
	require.Equal(t, []string{"one", "two"}, Contents(reader.Live("several")))
	require.Empty(t, reader.Live("global"), "a channel's live events go only to filters that name it")
	require.Equal(t, []string{"two", "one"}, Contents(reader.Query(wanted, wanted)))
	require.Equal(t, []string{"two", "one", "two", "one"}, Contents(s.Query(s.Owner, wanted, wanted)),
		"the bridge keeps repeats")
	require.Equal(t, 4, reader.Count(wanted, wanted))
	require.EqualValues(t, 2, s.Post(s.Owner, "/count", L{wanted}).Get("count").Int())
}

func TestPagingNeitherSkipsNorRepeats(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	id := c.CreateChannel("open")
	root := c.Publish(1, "root")
	threadRoot := c.Publish(45001, "root", "h|"+id)
	for i := range 12 {
		s.Clock.Advance(time.Duration(i%4/3) * time.Second) // so that pages end inside a second
		c.Publish(9+i%2*(40002-9), "", "h|"+id, "e|"+root.ID)
		c.Publish(45003, "", "h|"+id, "e|"+threadRoot.ID+"||reply")
	}
	walk := func(first F, next func(F, *protocol.Event, int)) (all []*protocol.Event) {
		for page := 2; ; page++ {
			rows := slices.DeleteFunc(s.Query(s.Owner, first), func(e *protocol.Event) bool {
				return e.Kind == protocol.KindWindowBounds
			})
			if len(rows) == 0 {
				return all
			}
			all = append(all, rows...)
			next(first, rows[len(rows)-1], page)
		}
	}
	byCursor := func(f F, last *protocol.Event, _ int) { f["until"], f["before_id"] = last.Time(), last.ID }
	want := c.Query(F{"kinds": L{9, 40002}})
	require.Len(t, want, 12)
	require.Equal(t, want, walk(F{"kinds": L{9, 40002}, "limit": 5}, byCursor))
	require.Equal(t, want,
		walk(F{"kinds": L{9, 40002}, "limit": 5}, func(f F, _ *protocol.Event, page int) { f["page"] = page }))
	require.Equal(t, want, walk(F{"kinds": L{9, 40002, 45003}, "#h": L{id}, "top_level": true, "limit": 5}, byCursor))

	replies := c.Query(F{"kinds": L{45003}})
	slices.SortStableFunc(replies, func(a, b *protocol.Event) int { return int(a.Time() - b.Time()) })
	require.Equal(t, replies, walk(F{
		"kinds": L{9}, "#e": L{threadRoot.ID}, "depth_limit": 5, "limit": 5,
	}, func(f F, last *protocol.Event, _ int) {
		f["threadCursor"], f["thread_cursor_id"] = last.Time(), last.ID
	}))
}

func TestAWindowHasAllThatAClientDraws(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	id := c.CreateChannel("open")
	say := func(kind int, content string, tags ...string) *protocol.Event {
		s.Advance(time.Second)
		return c.Publish(kind, content, append(tags, "h|"+id)...)
	}
	say(9, "oldest")
	root := say(9, "root")
	reply := say(9, "reply", "e|"+root.ID+"||reply")
	say(9, "nested", "e|"+root.ID+"||root", "e|"+reply.ID+"||reply", "broadcast|1")
	say(9, "broadcast", "e|"+root.ID+"||reply", "broadcast|1")
	say(7, "+", "e|"+root.ID)
	say(40003, "edit", "e|"+root.ID)

	window := s.Query(s.Owner, F{
		"kinds": L{9}, "#h": L{id}, "top_level": true, "limit": 2, "include_aux": true, "include_summaries": true,
	})
	require.Equal(t, []int{9, 9, 40003, 7, 39005, 39006}, Kinds(window))
	require.Equal(t, []string{"broadcast", "root"}, Contents(window[:2]))
	require.Equal(t, "[2,3]", gjson.Get(window[4].Content, "[reply_count,descendant_count]").Raw)
	require.Equal(t, id+":head", window[5].Tag("d"))
	require.JSONEq(t, fmt.Sprintf(`{"has_more":true,"next_cursor":{"created_at":%d,"id":%q}}`, root.Time(), root.ID),
		window[5].Content)

	last := s.Query(s.Owner, F{
		"kinds": L{9}, "#h": L{id}, "top_level": true, "limit": 1, "until": root.Time(), "before_id": root.ID,
	})
	require.Equal(t, []string{"oldest", `{"has_more":false,"next_cursor":null}`}, Contents(last))
	require.Equal(t, fmt.Sprintf("%s:%d:%s", id, root.Time(), root.ID), last[1].Tag("d"))
	require.Equal(t, []string{"reply", "broadcast"},
		Contents(s.Query(s.Owner, F{"kinds": L{9}, "#e": L{root.ID}, "depth_limit": 1})))
}

func TestFeedsAndPresence(t *testing.T) {
	t.Parallel()
	s := Start(t)
	reader, writer := s.Connect(s.Owner), s.Connect(s.Member())
	open, private, me := "h|"+writer.CreateChannel("open"), "h|"+writer.CreateChannel("private"), "p|"+s.Owner.Public()
	writer.Publish(9, "mention", open, me)
	writer.Publish(9, "hidden", private, me)
	writer.Publish(40007, "reminder", open, me)
	s.Clock.Advance(time.Second)
	writer.Publish(9, "chatter", open)
	feed := F{"kinds": L{9}, "feed_types": L{"mentions", "unknown", "needs_action", "activity"}}
	require.Equal(t, []string{"mention", "reminder", "chatter"}, Contents(s.Query(s.Owner, feed)))

	presence := func() []*protocol.Event {
		return s.Query(s.Owner, F{"kinds": L{20001}, "authors": L{writer.Key.Public(), reader.Key.Public()}})
	}
	writer.Publish(20001, `{"status":"away"}`)
	require.Equal(t, []string{"away"}, Contents(presence()))
	require.Equal(t, []string{s.RelayKey.Public(), writer.Key.Public()},
		[]string{presence()[0].PubKey, presence()[0].Tag("p")})
	s.Clock.Advance(180 * time.Second)
	require.Empty(t, presence())
	writer.Publish(20001, "online")
	writer.Publish(20001, "offline")
	require.Empty(t, presence())
	writer.Publish(20001, "online")
	writer.Close()
	require.Eventually(t, func() bool { return len(presence()) == 0 }, Patience, 10*time.Millisecond)
}

func TestBadQueriesSayWhy(t *testing.T) {
	t.Parallel()
	s := Start(t)
	h, id := L{s.Connect(s.Owner).CreateChannel("open")}, strings.Repeat("1", 64)
	for text, body := range map[string]any{
		"invalid filters: json":                                          F{},
		"invalid filters: kinds must be an array":                        L{F{"kinds": 1}},
		"invalid filters: there are 513, maximum is 512":                 slices.Repeat(L{F{}}, 513),
		"before_id requires until to be set":                             L{F{"#h": h, "before_id": id}},
		"before_id must be a 64-char hex event id":                       L{F{"#h": h, "before_id": "x", "until": 1}},
		"top_level requires exactly one #h channel":                      L{F{"kinds": L{9}, "top_level": true}},
		"top_level cursor requires both until and before_id, or neither": L{F{"#h": h, "top_level": true, "until": 1}},
		"page must be at most 1000":                                      L{F{"#h": h, "page": 1001}},
		"mixed search and non-search filters not supported":              L{F{"#h": h}, F{"#h": h, "search": "a"}},
	} {
		refused := s.Post(s.Owner, "/query", body).Refusal()
		require.Equal(t, http.StatusBadRequest, refused.Status, text)
		require.True(t, strings.HasPrefix(refused.Text, text), refused.Text)
	}
	require.Empty(t,
		s.Query(s.Owner, slices.Repeat([]F{{"kinds": L{9}, "#h": h, "limit": 1}}, protocol.MaxBridgeFilters)...))
}
