package daemon_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestRestartKeepsKeyMembersEventsAndUsedTokens(t *testing.T) {
	skep, guest := apptest.Start(t, "log-level=debug", "log-format=json"), protocol.NewSigner()
	before, err := api.GetStatus.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	minted, err := api.CreateInvite.Call(t.Context(), skep, api.NewInvite{Terms: invite.Terms{}})
	require.NoError(t, err)

	wire := skep.Wire()
	require.Equal(t, "joined", wire.Claim(guest, minted.Code).Get("status").String())
	client := wire.Connect(guest)
	note := client.Publish(1, "hello")
	query := wire.Request(guest, http.MethodPost, "/query", L{F{"kinds": L{1}}})
	require.Equal(t, http.StatusOK, wire.Send(query).Status)

	skep.Stop()
	require.Equal(t, websocket.StatusServiceRestart, client.Ended().Code)
	for line := range strings.Lines(skep.Log.String()) {
		require.True(t, json.Valid([]byte(line)), line)
		require.NotContains(t, line, minted.Code)
		require.NotContains(t, line, wire.RelayKey.Secret())
	}

	require.NoError(t, skep.Restart())
	after, err := api.GetStatus.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	require.Equal(t, before.RelayPubkey, after.RelayPubkey)
	wire = skep.Wire()
	require.Equal(t, []string{note.ID}, IDs(wire.Connect(guest).Query(F{"kinds": L{1}})))
	require.Equal(t, Refused{Status: 401, Text: "NIP-98: replay detected"}, wire.Send(query).Refusal())
	require.False(t, wire.Dial().Auth(protocol.NewSigner()).Accepted)
}

func TestSettingsReachOpenSockets(t *testing.T) {
	skep := apptest.Start(t)
	set := func(name string, value any) {
		_, err := api.ChangeSettings.Call(t.Context(), skep, map[string]any{name: value})
		require.NoError(t, err)
	}
	member := skep.Wire().Connect(skep.Wire().Member())

	set("open", true)
	stranger := skep.Wire().Connect(protocol.NewSigner())
	set("open", false)
	stranger.Ended()

	require.False(t, member.Try(12345, "").Accepted)
	set("extra-kinds", []int{12345})
	member.Publish(12345, "the member's socket was never closed")

	set("metrics", "127.0.0.1:0")
	require.Equal(t, websocket.StatusServiceRestart, member.Ended().Code)
}

func TestMetricsHaveTheirOwnListener(t *testing.T) {
	skep := apptest.Start(t, "metrics=127.0.0.1:0")
	wire := skep.Wire()
	wire.Connect(wire.Member())
	require.Equal(t, http.StatusNotFound, wire.Get(nil, "/metrics").Status)

	status, err := api.GetStatus.Call(t.Context(), skep, nil)
	require.NoError(t, err)
	resp, err := http.Get(status.MetricsURL)
	require.NoError(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	require.Contains(t, string(text), `buzz_auth_attempts_total{method="nip42"} 1`)
}

func TestTakenPortCanBeRetried(t *testing.T) {
	skep := apptest.Start(t)
	other, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer other.Close()
	require.Error(t, skep.Restart("listen="+other.Addr().String()))

	var status api.Status
	require.NoError(t, skep.Do(t.Context(), http.MethodPost, "/retry", nil, &status))
	require.Equal(t, api.Stopped, status.State)
	require.Equal(t, problem.PortTaken, status.Problem.Kind)
	_, err = api.ListMembers.Call(t.Context(), skep, nil)
	require.Equal(t, &api.Error{Status: 503, Text: status.Problem.Error()}, err)

	require.NoError(t, other.Close())
	require.NoError(t, skep.Do(t.Context(), http.MethodPost, "/retry", nil, &status))
	require.Equal(t, api.Running, status.State)
	require.Nil(t, status.Problem)
}

func TestLocalhostMeansEveryLoopbackAddress(t *testing.T) {
	want := 1
	if l, err := net.Listen("tcp", "[::1]:0"); err == nil {
		want = 2
		require.NoError(t, l.Close())
	}
	status, err := api.GetStatus.Call(t.Context(), apptest.Start(t, "listen=0"), nil)
	require.NoError(t, err)
	require.Len(t, status.Listen, want)
	for _, address := range status.Listen {
		resp, err := http.Get("http://" + address + "/")
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		require.Equal(t, http.StatusOK, resp.StatusCode, address)
	}
}
