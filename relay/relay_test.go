package relay_test

import (
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheInvitedTalkAndStrangersDoNot(t *testing.T) {
	t.Parallel()
	s := Start(t)
	guest, stranger := protocol.NewSigner(), protocol.NewSigner()
	owner := s.Connect(s.Owner)
	general := owner.CreateChannel("open")
	messages := F{"kinds": L{9}, "#h": L{general}}
	owner.Subscribe("live", messages)

	code := s.Invite(F{"max_uses": 1})
	require.Equal(t, "joined", s.Claim(guest, code).Get("status").Str)
	hello := s.Connect(guest).Publish(9, "hello there", "h|"+general)
	require.Equal(t, []*protocol.Event{hello}, owner.Live("live"))

	require.Equal(t, Refused{Status: http.StatusForbidden, Text: "invite_exhausted"}, s.Claim(stranger, code).Refusal())
	require.Equal(t, Rejected("restricted: not a relay member"), s.Dial().Auth(stranger))

	s.Restart()
	require.Equal(t, websocket.CloseError{Code: websocket.StatusServiceRestart, Reason: "relay restarting"},
		owner.Ended())
	require.Equal(t, []*protocol.Event{hello}, s.Connect(guest).Query(messages))
	require.Equal(t, []*protocol.Event{hello}, s.Query(guest, F{"kinds": L{9}, "search": "HELLO"}))
	require.Len(t, s.Query(guest, F{"#h": L{general}}), 7,
		"the message, the command, the owner's 9000, a system message and three of discovery")
	require.NotContains(t, s.Logs.String(), code)
}
