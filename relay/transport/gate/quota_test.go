package gate_test

import (
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var tight = With(
	settings.MessagesPerMin.To(2), settings.AgentMessagesPerMin.To(3), settings.APICallsPerMin.To(4),
	settings.WSEventsPerSec.To(1), settings.ConnectionsPerMin.To(3),
)

func retryIn(seconds string) string { return "rate-limited: quota exceeded; retry in " + seconds + "s" }

func requireThrottled(t *testing.T, resp Response, seconds string) {
	t.Helper()
	require.Equal(t, Refused{Status: http.StatusTooManyRequests, Text: retryIn(seconds)}, resp.Refusal())
	require.Equal(t, seconds, resp.Header.Get("Retry-After"))
}

func TestTheDefaultsAreBuzzs(t *testing.T) {
	t.Parallel()
	limits := new(settings.Values)
	require.Equal(t, admission.Rate{Burst: 60, Per: time.Minute}, admission.Msg.Rate(limits, false))
	require.Equal(t, admission.Rate{Burst: 120, Per: time.Minute}, admission.Msg.Rate(limits, true))
	require.Equal(t, admission.Rate{Burst: 300, Per: time.Minute}, admission.API.Rate(limits, true))
	require.Equal(t, admission.Rate{Burst: 50, Per: 5 * time.Second}, admission.WS.Rate(limits, true))
	limits = limits.Choose(settings.WSEventsPerSec.To(math.MaxInt))
	require.Equal(t, 5*time.Second, admission.WS.Rate(limits, false).Depth(), "a huge setting saturates")
}

func TestStoredEventsShareOneBudgetAcrossSocketsAndHTTP(t *testing.T) {
	t.Parallel()
	s := Start(t, tight, AdmitAgents)
	first, second, agent := s.Connect(s.Owner), s.Connect(s.Owner), s.Connect(NewAgent(s.Owner))
	overHTTP := func(content string) Response { return s.Post(s.Owner, "/events", s.Sign(s.Owner, Draft(1, content))) }
	first.Publish(1, "one")
	require.Equal(t, http.StatusOK, overHTTP("two").Status)
	require.Equal(t, Rejected(retryIn("30")), second.Try(1, "refused"))
	require.Equal(t, retryIn("30"), second.Take("NOTICE", "")[1].Str)
	requireThrottled(t, overHTTP("refused"), "30")
	for _, transport := range []string{"websocket", "http"} {
		require.Equal(t, 1.0, testutil.ToFloat64(s.Metrics.AdmissionRejections.WithLabelValues(transport, "quota")))
	}
	require.ElementsMatch(t, []string{"one", "two"}, Contents(first.Query(F{"kinds": L{1}})))

	for range 3 {
		agent.Publish(1, "an agent has its own, larger budget")
	}
	require.Equal(t, Rejected(retryIn("20")), agent.Try(1, "refused"))
	s.Clock.Advance(30 * time.Second)
	second.Publish(1, "one has come back")
	require.False(t, second.Try(1, "but not two").Accepted)
}

func TestSubscribingAndTypingNeverCostAMessage(t *testing.T) {
	t.Parallel()
	s := Start(t, tight)
	client, notes := s.Connect(s.Owner), F{"kinds": L{1}}
	client.Query(notes)
	client.Count(notes)
	for _, kind := range []int{20001, 20002, 20002} {
		client.Publish(kind, "online")
	}
	_, closed := client.Req("r", notes)
	require.Equal(t, retryIn("1"), closed)
	client.Send("COUNT", "c", notes)
	require.Equal(t, retryIn("1"), client.Take("CLOSED", "c")[2].Str)
	require.Equal(t, Rejected(retryIn("1")), client.Try(20002, ""))
	client.Publish(1, "one")
	client.Publish(1, "two")
}

func TestTheBridgeHasABudgetForEachKeyInEachCommunity(t *testing.T) {
	t.Parallel()
	s := Start(t, tight, Open)
	notes := L{F{"kinds": L{1}}}
	for _, path := range []string{"/query", "/count", "/query", "/count"} {
		require.Equal(t, http.StatusOK, s.Post(s.Owner, path, notes).Status)
	}
	requireThrottled(t, s.Post(s.Owner, "/query", notes), "15")
	require.Equal(t, http.StatusOK, s.Post(s.Member(), "/query", notes).Status)
	require.Equal(t, http.StatusOK, s.AddCommunity("other.example").Post(s.Owner, "/query", notes).Status)
}

func TestFreshKeysDoNotEvadeTheLimitOnAnAddress(t *testing.T) {
	t.Parallel()
	s := Start(t, tight, BehindProxy)
	code := s.Invite(F{})
	claim := func(from, code string) Response {
		req := s.Request(protocol.NewSigner(), http.MethodPost, "/api/invites/claim", F{"code": code})
		req.Header.Set("X-Forwarded-For", from)
		return s.Send(req)
	}
	connect := func(from string) int {
		_, resp := s.Upgrade("/", http.Header{"X-Forwarded-For": {from}})
		return resp.StatusCode
	}
	for range 4 {
		require.Equal(t, http.StatusOK, claim("2001:db8::1", code).Status, "a right claim is free")
	}
	require.Equal(t, http.StatusSwitchingProtocols, connect("2001:db8::1"))
	require.Equal(t, http.StatusForbidden, claim("2001:db8::2", "guess").Status)
	require.Equal(t, http.StatusForbidden, claim("192.0.2.9, 2001:db8::3", "guess").Status)
	requireThrottled(t, claim("2001:db8::4", code), "20")
	require.Equal(t, http.StatusTooManyRequests, connect("2001:db8::5"))
	require.Equal(t, http.StatusSwitchingProtocols, connect("2001:db8:0:1::1"))
}

func TestLoopbackIsExemptUnlessATunnelCouldBeBehindIt(t *testing.T) {
	t.Parallel()
	fourth := func(s *Server, header func(int) http.Header) (status int) {
		for i := range 4 {
			_, resp := s.Upgrade("/", header(i))
			status = resp.StatusCode
		}
		s.Clock.Advance(time.Minute)
		return status
	}
	none := func(int) http.Header { return nil }
	s := Start(t, tight)
	require.Equal(t, http.StatusSwitchingProtocols, fourth(s, none))
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Real-Ip"} {
		forged := func(i int) http.Header { return http.Header{name: {fmt.Sprint("192.0.2.", i)}} }
		require.Equal(t, http.StatusTooManyRequests, fourth(s, forged), name)
	}
	s.Directory.SetPublic(community.Address{Host: "chat.example"})
	require.Equal(t, http.StatusTooManyRequests, fourth(s, none))
}

func TestFiftyAgentsOnOneMachineRestartAtOnce(t *testing.T) {
	t.Parallel()
	s := Start(t, func(cfg *relay.Config, _ string) { cfg.Settings = new(settings.Values) }, AdmitAgents)
	s.Directory.SetPublic(community.Address{Host: "chat.example"})
	var sockets []*Client
	for range 100 { // two each, all open before the first has answered
		sockets = append(sockets, s.Dial())
	}
	agent, tag := NewAgent(s.Owner)
	require.Equal(t, Accepted, sockets[99].Auth(agent, tag))
}
