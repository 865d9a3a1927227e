package hosting_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

func TestAPushThatWentUnannouncedIsAnnouncedAtTheNextStart(t *testing.T) {
	m := newTeam(t)
	state := func() *protocol.Event { return m.Query(m.author, F{"kinds": L{protocol.KindRepositoryState}})[0] }
	m.Pipeline.Close() // as if it had died between the refs and the event
	_, commit := m.seed()
	require.NotContains(t, string(state().Raw), commit)

	m.Restart()
	require.Eventually(t, func() bool { return len(m.glob("*/unfinished-push")) == 0 }, Patience, 5*time.Millisecond)
	require.Contains(t, string(state().Raw), protocol.JSON(L{"refs/heads/main", commit}))
	require.Contains(t, string(state().Raw), protocol.JSON(L{"p", m.developer.Public()}))
}
