package transfer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAQuoteOfADeletedChannelIsExported(t *testing.T) {
	t.Parallel()
	from, to := Start(t), Start(t)
	author := from.Connect(from.Member())
	general := author.CreateChannel("open")
	for _, visibility := range []string{"open", "private"} {
		gone := "h|" + author.CreateChannel(visibility)
		author.Publish(9, "from "+visibility, "h|"+general, "q|"+author.Publish(9, "quoted", gone).ID)
		author.Publish(protocol.KindDeleteChannel, "", gone)
	}
	require.Contains(t, export(from), "from private")

	report := move(from, to)

	require.Equal(t, []string{"from open"}, said(to.Connect(author.Key), general))
	require.Len(t, report.Skipped, 1)
	require.Contains(t, report.Skipped[0].Reason, "it points into the channel")
}
