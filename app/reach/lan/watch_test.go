package lan

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestItLooksOnlyForWhatTheSystemDoesNotAnnounce(t *testing.T) {
	s := &Sharer{answers: answers{"home": true}}
	wifi := State{Shared: true, Networks: []Network{{ID: "home"}}}

	require.False(t, s.mayChangeUnannounced(State{}, Settings{KeepAwake: true}), "on no network")
	require.False(t, s.mayChangeUnannounced(wifi, Settings{Everywhere: true}), "any router will do")

	require.True(t, s.mayChangeUnannounced(wifi, Settings{}))
	require.True(t, s.mayChangeUnannounced(wifi, Settings{Everywhere: true, KeepAwake: true}))
	require.True(t, s.mayChangeUnannounced(State{Problems: []string{"The port is in use."}}, Settings{}))
}
