package protocol

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARefusalIsKnownByItsOriginAndNotItsText(t *testing.T) {
	banned, hidden := Restricted("no"), Invalid("not found")
	detailed := banned.Because(CauseBanned, "It is banned.").By("key")

	require.ErrorIs(t, detailed, banned)
	require.NotErrorIs(t, banned, detailed)
	require.NotErrorIs(t, Restricted("no"), banned)

	shown := detailed.ShownAs(hidden)
	require.ErrorIs(t, shown, hidden)
	require.NotErrorIs(t, shown, banned)
	require.Equal(t, CauseBanned, AsRefusal(shown).Cause)
}
