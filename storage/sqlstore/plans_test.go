package sqlstore_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// growsWithHistory finds the steps of a plan that read a whole table of history, or a
// whole community's part of it, or that sort all that they have read.
var growsWithHistory = regexp.MustCompile(
	`(?m)^(SCAN (e|d|t|events|event_tags|threads)\b|` +
		`SEARCH (e|d|t|events|event_tags|threads) .*\(community=\?\)|USE TEMP B-TREE FOR ORDER BY)`)

func TestEverydayWorkReadsHistoryByIndex(t *testing.T) {
	if OnPostgres() {
		t.Skip("these are SQLite's plans")
	}
	s := Start(t)
	me := s.Member()
	c := s.Connect(s.Owner)
	id := c.CreateChannel("private", me)
	root := c.Publish(9, "honey", "h|"+id, "p|"+me.Public())
	c.Publish(9, "wax", "h|"+id, "e|"+root.ID+"||reply")
	c.Publish(7, "+", "e|"+root.ID)

	timeline := L{9, 40002, 40008, 40099, 45001, 45003}
	for work, filter := range map[string]F{
		"a channel": {
			"kinds": timeline, "#h": L{id}, "limit": 50, "top_level": true, "include_aux": true,
			"include_summaries": true,
		},
		"a thread":           {"kinds": timeline, "#e": L{root.ID}, "depth_limit": 64},
		"mentions":           {"kinds": timeline, "feed_types": L{"mentions"}},
		"a search":           {"kinds": timeline, "search": "honey"},
		"a search within":    {"kinds": timeline, "#h": L{id}, "search": "honey"},
		"my channels":        {"kinds": L{39002}, "#p": L{me.Public()}},
		"their names":        {"kinds": L{39000}, "#d": L{id}},
		"their last message": {"kinds": L{9, 40002}, "#h": L{id}, "limit": 1},
		"an author":          {"kinds": timeline, "authors": L{s.Owner.Public()}},
	} {
		require.NotEmpty(t, s.Query(me, filter), work)

		filter["accepted_order"] = true
		require.NotEmpty(t, s.Query(me, filter), work)

		filter["until"], filter["before_id"] = root.Time()+1, root.ID
		filter["thread_cursor"], filter["thread_cursor_id"] = root.Time(), root.ID
		s.Query(me, filter)
	}

	plans, err := s.DB.(*sqlstore.DB).Plans()
	require.NoError(t, err)
	ofHistory := 0
	for query, plan := range plans {
		if regexp.MustCompile(`\b(events|event_tags|threads)\b`).MatchString(query) {
			ofHistory++
			require.NotRegexp(t, growsWithHistory, plan, query)
		}
	}
	require.GreaterOrEqual(t, ofHistory, 6)
}

var aboutGuestsOrAgents = regexp.MustCompile(`(?s)^SELECT .* FROM standings .*AND (s\.guest|owner = \?)`)

func TestGuestsAndAgentsAreFoundWithoutReadingTheRoster(t *testing.T) {
	if OnPostgres() {
		t.Skip("these are SQLite's plans")
	}
	s := Start(t)
	key := s.Member()
	s.Connect(s.Owner).CreateChannel("private", key)
	s.Operate(func(tx *ingest.Tx) error { return tx.Roster().Remove(key.Public()) })

	var plans map[string]string
	require.Eventually(t, func() bool { // Timed work may have the writer's session just now.
		plans, _ = s.DB.(*sqlstore.DB).WriterPlans()
		return len(plans) > 0
	}, Patience, time.Millisecond)

	checked := 0
	for query, plan := range plans {
		if aboutGuestsOrAgents.MatchString(query) {
			checked++
			require.NotContains(t, plan, "PRIMARY KEY (community=?)", query)
		}
	}
	require.Equal(t, 2, checked)
}
