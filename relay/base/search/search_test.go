package search_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func find(c *Client, text string) []string {
	return Contents(c.Query(F{"kinds": L{9}, "search": text}))
}

func TestWhatPeopleTypeIsText(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	channel := "h|" + c.CreateChannel("open")
	const (
		deploy   = "Deploy the relay on Friday"
		rollback = "rollback: the deploy broke foo-bar NEAR col:x"
		japanese = "明日の会議は東京で"
		german   = "Größe der STRASSE 🐝"
		thai     = "สวัสดีครับทุกคน"
	)
	for _, text := range []string{deploy, rollback, japanese, german, thai} {
		c.Publish(9, text, channel)
	}
	for query, want := range map[string][]string{
		"DEPLOY":                  {deploy, rollback},
		"friday nip05:a.example":  {deploy},
		"deploy friday":           {deploy},
		"deplo":                   nil,
		"deploy*":                 {deploy, rollback},
		`"the deploy"`:            {rollback},
		`"deploy the`:             {deploy},
		"friday or rollback":      {deploy, rollback},
		"friday relay OR nothing": {deploy},
		"deploy -friday":          {rollback},
		`deploy -"the relay"`:     {rollback},
		"-deploy -東京 -der":        {thai},
		"foo-bar":                 {rollback},
		"bar-foo":                 nil,
		"NEAR col:x":              {rollback},
		"^(deploy) AND {words}:":  nil,
		"dep\x00loy ' ; -- §":     nil,
		"会議":                      {japanese},
		"京":                       {japanese},
		"議会":                      nil,
		"ทุกคน":                   {thai},
		"grösse straße":           {german},
		"🐝":                       {german},
		"ｄｅｐｌｏｙ ｒｅｌａｙ":            {deploy},
		"  ":                      nil,
		`"" - or`:                 nil,
	} {
		require.ElementsMatch(t, want, find(c, query), query)
	}
	prefix := F{"kinds": L{9}, "search": "the fri", "search_mode": "prefix"}
	require.Equal(t, []string{deploy}, Contents(s.Query(s.Owner, prefix)))
	require.Equal(t, 2, c.Count(F{"kinds": L{9}, "search": "deploy"}))
}

func TestSearchRanksThenPages(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	channel := "h|" + c.CreateChannel("open")
	for _, text := range []string{"bee old", "bee bee bee", "bee new"} {
		c.Publish(9, text, channel)
		s.Clock.Advance(time.Second)
	}
	require.Equal(t, []string{"bee bee bee", "bee new", "bee old"}, find(c, "bee"))
	require.Equal(t, []string{"bee old"},
		Contents(s.Query(s.Owner, F{"kinds": L{9}, "search": "bee", "limit": 2, "page": 2})))

	c.Subscribe("search", F{"kinds": L{9}, "search": "bee"})
	c.Publish(9, "bee later", channel)
	require.Empty(t, c.Live("search"), "a search never goes live")
	_, closed := c.Req("mixed", F{"kinds": L{9}, "search": "bee"}, F{"kinds": L{9}})
	require.Equal(t, "error: mixed search and non-search filters not supported", closed)
}

func TestSearchFollowsEditsAndDeletions(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	channel := "h|" + c.CreateChannel("open")
	message := c.Publish(9, "first", channel)
	found := func() (texts []string) {
		for _, text := range []string{"first", "second", "third"} {
			if len(find(c, text)) > 0 {
				texts = append(texts, text)
			}
		}
		return texts
	}
	c.Publish(protocol.KindEdit, "second", channel, "e|"+message.ID)
	s.Clock.Advance(time.Second)
	last := c.Publish(protocol.KindEdit, "third", channel, "e|"+message.ID)
	require.Equal(t, []string{"third"}, found())
	c.Publish(protocol.KindDeletion, "", "e|"+last.ID)
	require.Equal(t, []string{"second"}, found())
	s.Restart()
	c = s.Connect(s.Owner)
	require.Equal(t, []string{"second"}, found())
	c.Publish(protocol.KindDeletion, "", "e|"+message.ID)
	require.Empty(t, found())
	require.Empty(t, c.Query(F{"kinds": L{protocol.KindEdit}}), "the edits go with their message")

	c.Publish(0, `{"name":"oldname"}`)
	s.Clock.Advance(time.Second)
	c.Publish(0, `{"name":"newname"}`)
	require.Empty(t, c.Query(F{"kinds": L{0}, "search": "oldname"}))
	require.Len(t, c.Query(F{"kinds": L{0}, "search": "newname"}), 1)
}

func TestSpellingsOfOneWordFindEachOther(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	channel := "h|" + c.CreateChannel("open")
	groups := [][]string{
		{"reunion", "réunion", "re\u0301union", "RÉUNION", "ｒｅｕｎｉｏｎ", "re\u00adunion"},
		{"istanbul", "İstanbul", "ıstanbul"},
		{"lodz", "Łódź"},
		{"oeuvre", "Œuvre"},
		{"smorrebrod", "SMØRREBRØD"},
		{"viet", "Việt"},
		{"office", "oﬃce"},
		{"οδος", "ΟΔΌΣ"},
		{"елка", "Ёлка"},
		{"שלום", "שָׁלוֹם"},
		{"كتب", "كَتَبَ", "كتـب"},
		{"한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"},
		{"ガス", "ｶﾞｽ", "カ\u3099ス"},
		// These differ by marks that make another word.
		{"カス"},
		{"कुल"},
		{"कल"},
	}
	for _, text := range slices.Concat(groups...) {
		c.Publish(9, text, channel)
	}

	for _, group := range groups {
		for _, query := range group {
			require.ElementsMatch(t, group, find(c, query), query)
		}
	}
	prefix := F{"kinds": L{9}, "search": "RÉU", "search_mode": "prefix"}
	require.ElementsMatch(t, groups[0], Contents(s.Query(s.Owner, prefix)))
}

func TestAnUpgradeIndexesAccentedTextsAgain(t *testing.T) {
	t.Parallel()
	s := Start(t)
	c := s.Connect(s.Owner)
	channel := "h|" + c.CreateChannel("open")
	c.Publish(9, "réunion", channel)
	c.Publish(protocol.KindEdit, "café", channel, "e|"+c.Publish(9, "tea", channel).ID)
	c.Publish(protocol.KindEdit, "fixed", channel, "e|"+c.Publish(9, "fäult", channel).ID)

	s.RestartToUpgrade("fold accents", "DELETE FROM search_queue", "DELETE FROM search")

	c = s.Connect(s.Owner)
	require.Equal(t, []string{"réunion"}, find(c, "reunion"))
	require.Equal(t, []string{"tea"}, find(c, "cafe"))
	require.Empty(t, find(c, "fault"), "an edit still stands in for its message")
}

func TestExtensionsArePassedOver(t *testing.T) {
	require.Equal(t, search.Parse("honey jar"), search.Parse("honey include:spam jar domain:example.org"))
	for _, kept := range []string{`"error:timeout"`, "https://example.org", "12:30", "std::vector", "note:"} {
		require.Len(t, search.Parse("honey " + kept)[0], 2, kept)
	}
	require.Equal(t, search.Parse(`"error timeout"`), search.Parse("error:timeout"))
}
