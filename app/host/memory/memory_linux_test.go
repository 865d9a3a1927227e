package memory

import (
	"strings"
	"testing"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

// written is in the program's file, with another value.
var written = 1

func TestTheProgramsPagesGoAndItsDataStays(t *testing.T) {
	self, err := procfs.Self()
	require.NoError(t, err)

	written++
	require.NoError(t, release())
	require.Equal(t, 2, written)

	// What runs here comes back at once, so count the faults that bring it.
	before, err := self.Stat()
	require.NoError(t, err)
	for range 100 {
		require.NoError(t, release())
		require.Equal(t, "A", strings.ToUpper("a"))
	}
	after, err := self.Stat()
	require.NoError(t, err)
	require.Greater(t, after.MinFlt, before.MinFlt+100)
}
