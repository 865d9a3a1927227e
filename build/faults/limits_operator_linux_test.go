package faults

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var operatorLimits = []limit{
	{name: "Operator: a control request's body", try: func(s *skep) {
		largest := filler(4<<20 - len(`{"name":""}`))
		require.Contains(s.T, failure(api.Rename.Do(s.T.Context(), s.operator, api.NewName{
			Name: largest,
		})), "100 characters")
		require.Contains(s.T, failure(api.Rename.Do(s.T.Context(), s.operator, api.NewName{
			Name: filler(4 << 20),
		})), "too large")
	}},

	{name: "Operator: lines in the door log; characters of a line's text", try: func(s *skep) {
		for i := range 51 {
			req := s.At(word(i)+".test").Request(nil, http.MethodPost, "/query", nil)
			req.Header.Set("Origin", filler(401))
			s.Send(req)
		}
		log, err := api.GetDoorLog.Call(s.T.Context(), s.operator, nil)
		require.NoError(s.T, err)
		i := slices.IndexFunc(log, func(r doctor.Refusals) bool { return r.Cause == protocol.CauseUnknownHost })
		lines := log[i].Entries
		require.Len(s.T, lines, 50)
		require.Contains(s.T, lines[49].Detail, "w1.test")
		require.Equal(s.T, filler(400), lines[0].Origin)
	}},

	{name: "Operator: keys whose messages are counted; keys listed as online", slow: func(s *skep) {
		s.set("open", true)
		h := "h|" + s.Connect(s.Owner).CreateChannel("open")
		inParallel(10_001, func(int) {
			key := protocol.NewSigner()
			require.Empty(s.T, answer(s.Post(key, "/events", s.Sign(key, Draft(protocol.KindMessage, "", h)))))
		})
		activity, err := api.GetActivity.Call(s.T.Context(), s.operator, nil)
		require.NoError(s.T, err)
		require.LessOrEqual(s.T, activity.People, 10_000+2, "and two that have a socket")
		require.Len(s.T, activity.Online, 100)
	}},

	{name: "Operator: waiting for a data folder that a command has open", slow: func(s *skep) {
		folder, err := datadir.Open(s.T.TempDir())
		require.NoError(s.T, err)
		defer folder.Close()
		second := prepare(s.T, folder.Path())
		s.endsAfter(15*time.Second, func() {
			second.launch(s.T)
			require.Error(s.T, second.cmd.Wait())
		})
		require.Contains(s.T, second.log.String(), "Another Skep is using the data folder")
	}},

	{name: "Sharing: the test of a public URL", try: func(s *skep) {
		status, err := api.GetStatus.Call(s.T.Context(), s.operator, nil)
		require.NoError(s.T, err)
		for size, want := range map[int]string{1 << 20: "leads here", 1<<20 + 1: "another server"} {
			proxy := s.service(func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprintf(w, "%s}", padded(`{"self":"`+status.RelayPubkey+`"`, size-1))
			})
			_, err := api.TestAddress.Call(s.T.Context(), s.operator, api.Address{URL: proxy.URL})
			require.ErrorContains(s.T, err, want)
		}
	}, slow: func(s *skep) {
		s.endsAfter(10*time.Second, func() {
			_, err := api.TestAddress.Call(s.T.Context(), s.operator, api.Address{
				URL: silentServer(s).Listener.Addr().String(),
			})
			require.ErrorContains(s.T, err, "does not answer")
		})
	}},

	{name: "Agent: a name given to agent add or join", try: func(s *skep) {
		s.atMost(64, "64 characters", func(n int) string {
			_, err := api.AddAgent.Call(s.T.Context(), s.operator, api.NewAgent{Name: emoji(n)})
			return failure(err)
		})
	}},
}
