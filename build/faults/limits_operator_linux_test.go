package faults

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

var operatorLimits = []limit{
	{row: "Operator | A control request's body | 4 MiB", try: func(s *skep) {
		require.Contains(s.T, failure(s.operator.Rename(s.T.Context(), filler(4<<20-len(`{"name":""}`)))), "100 characters")
		require.Contains(s.T, failure(s.operator.Rename(s.T.Context(), filler(4<<20))), "too large")
	}},
	{row: "Operator | Lines in the door log; characters of a line's text | 50 for each cause; 400", try: func(s *skep) {
		for i := range 51 {
			req := s.At(word(i)+".test").Request(nil, http.MethodPost, "/query", nil)
			req.Header.Set("Origin", filler(401))
			s.Send(req)
		}
		log, err := s.operator.DoorLog(s.T.Context())
		require.NoError(s.T, err)
		lines := log[slices.IndexFunc(log, func(r control.Refusals) bool { return r.Cause == protocol.CauseUnknownHost })].Entries
		require.Len(s.T, lines, 50)
		require.Contains(s.T, lines[49].Detail, "w1.test")
		require.Equal(s.T, filler(400), lines[0].Origin)
	}},
	{row: "Operator | Keys whose messages are counted; keys listed as online | 10,000; 100", slow: func(s *skep) {
		s.set("open", true)
		h := "h|" + s.Connect(s.Owner).CreateChannel("open")
		crowd(10_001, func(int) {
			key := protocol.NewSigner()
			require.Empty(s.T, answer(s.Post(key, "/events", s.Sign(key, Draft(9, "", h)))))
		})
		activity, err := s.operator.Activity(s.T.Context())
		require.NoError(s.T, err)
		require.LessOrEqual(s.T, activity.People, 10_000+2, "and two that have a socket")
		require.Len(s.T, activity.Online, 100)
	}},
	{row: "Operator | A console link; its session | 10 minutes, once; 24 hours", elsewhere: []string{"app/control/browser_test.go: TestBrowserDoor"}},
	{row: "Operator | Waiting for a keychain prompt; for a data folder that a command has open | 60 s; 15 s", slow: func(s *skep) {
		folder, err := datadir.Open(s.T.TempDir())
		require.NoError(s.T, err)
		defer folder.Close()
		second := prepare(s.T, folder.Path())
		s.lasts(15*time.Second, func() {
			second.launch(s.T)
			require.Error(s.T, second.cmd.Wait())
		})
		require.Contains(s.T, second.log.String(), "Another Skep is using the data folder")
	}, untried: "the wait for a keychain prompt"},
	{row: "Sharing | Skeps on one network that want the same name | 9", untried: "a tenth Skep of the same name"},
	{row: "Sharing | The test of a public URL | 10 s; 1 MiB of reply", try: func(s *skep) {
		status, err := s.operator.Status(s.T.Context())
		require.NoError(s.T, err)
		for size, want := range map[int]string{1 << 20: "leads here", 1<<20 + 1: "another server"} {
			proxy := s.service(func(w http.ResponseWriter, _ *http.Request) {
				_, _ = fmt.Fprintf(w, "%s}", padded(`{"self":"`+status.RelayPubkey+`"`, size-1))
			})
			_, err := s.operator.TestAddress(s.T.Context(), proxy.URL)
			require.ErrorContains(s.T, err, want)
		}
	}, slow: func(s *skep) {
		s.lasts(10*time.Second, func() {
			_, err := s.operator.TestAddress(s.T.Context(), silentServer(s).Listener.Addr().String())
			require.ErrorContains(s.T, err, "does not answer")
		})
	}},
	{row: "Agent | A name given to `agent add` or `join` | 64 characters, on one line", try: func(s *skep) {
		s.edge(64, "64 characters", func(n int) string {
			_, err := s.operator.AddAgent(s.T.Context(), control.NewAgent{Name: bees(n)})
			return failure(err)
		})
	}},
	{row: "Agent | An MCP read or search; one wait | 200 messages; 3600 s", untried: "the limits of the MCP tools"},
	{
		row:       "Replicas | Waiting for the message of another's commit | 2 s",
		elsewhere: []string{"relay/service/replica/replica_linux_test.go: TestALostRemovalServesNothingAndClosesTheSockets"},
	},
	{
		row:       "Replicas | Waiting for the database's count of commits | 5 s",
		elsewhere: []string{"relay/service/replica/replica_linux_test.go: TestAReplicaThatIsCutOffClosesTheSockets"},
	},
	{row: "Chat | A rejoin link, or the operator's link | 15 minutes, once", elsewhere: []string{"relay/feature/ticket/ticket_test.go: TestALinkStopsWorking"}},
	{row: "Chat | A message's text | 64 KiB", untried: "the chat's own limits"},
	{row: "Chat | A picture | 16 megapixels", untried: "the chat's own limits"},
	{row: "Chat | Channels that one key can read | 1000", untried: "the chat's own limits"},
}
