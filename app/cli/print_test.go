package cli

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestColumnsStayAlignedAndInert(t *testing.T) {
	require.Equal(t, "KEY     NAME\nlonger\na       b  [2J c",
		columns([][]string{{"KEY", "NAME"}, {"longer", ""}, {"a", "b\t\x1b[2J\nc"}}))
}
