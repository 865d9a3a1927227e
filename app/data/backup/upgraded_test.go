package backup_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// requireShown holds a later Skep to all that the one which stored the data showed of it.
func (all *everything) requireShown(t *testing.T, skep *apptest.Skep) {
	o := operator{t, skep}
	for path, then := range all.Answers {
		requireKept(t, path, then, o.call("GET "+path, nil).Value())
	}

	export := exported(o)
	require.NotEmpty(t, all.Events)
	for _, id := range all.Events {
		require.Contains(t, export, `"id":"`+id+`"`)
	}
}

var loopbackPort = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// requireKept compares two answers, of which the later may have more fields and another port.
func requireKept(t *testing.T, path string, then, now any) {
	t.Helper()
	switch then := then.(type) {
	case map[string]any:
		require.IsType(t, then, now, path)
		for name, value := range then {
			if name != "dead_address" { // which follows from the port
				requireKept(t, path+"."+name, value, now.(map[string]any)[name])
			}
		}
	case []any:
		require.Len(t, now, len(then), path)
		for i, item := range then {
			requireKept(t, fmt.Sprint(path, ".", i), item, now.([]any)[i])
		}
	case string:
		require.Equal(t, loopbackPort.ReplaceAllString(then, ""), loopbackPort.ReplaceAllString(fmt.Sprint(now), ""),
			path)
	default:
		require.Equal(t, then, now, path)
	}
}

// requireInForce shows that who was shut out still is, and that what was under way goes on.
func (all *everything) requireInForce(t *testing.T, skep *apptest.Skep, m team) {
	wire := skep.Wire()
	for _, what := range []string{"banned", "removed"} {
		require.False(t, wire.Dial().Auth(all.key(what)).Accepted, what)
	}
	for _, what := range []string{"timed out", "paused", "read-only"} {
		require.False(t, wire.Connect(all.key(what)).Try(protocol.KindNote, "hello").Accepted, what)
	}

	member, outsider := wire.Connect(m.member()), wire.Connect(all.key("allowed"))
	require.Contains(t, Contents(member.Query(F{"kinds": L{protocol.KindMessage}})), "between us")
	require.NotContains(t, Contents(member.Query(F{"kinds": L{protocol.KindMessage}})), "oops")
	require.Len(t, member.Query(F{"kinds": L{protocol.KindMessage}, "search": "ten"}), 1)
	require.Empty(t, outsider.Query(F{"kinds": L{protocol.KindMessage, protocol.KindReaction, protocol.KindEdit}}))

	rejoin := wire.Post(protocol.NewSigner(), "/api/tickets/claim", F{"code": all.RejoinCode})
	require.Equal(t, http.StatusOK, rejoin.Status)
	require.Equal(t, all.key("lost").Public(), rejoin.Get("former_pubkey").Str)

	member.Subscribe("shipped", F{"kinds": L{protocol.KindMessage}, "#h": L{m.Channel}, "limit": 0})
	operator{t, skep}.call("POST /runs/"+all.WaitingRun+"/decision", F{"approved": true})
	require.Equal(t, "shipped", member.Take("EVENT", "shipped")[2].Get("content").Str)

	member.Subscribe("due", F{"kinds": L{protocol.KindReminder}, "authors": L{member.Key.Public()}, "limit": 0})
	skep.Clock.Advance(time.Hour)
	require.Equal(t, all.Reminder, member.Take("EVENT", "due")[2].Get("id").Str)
}
