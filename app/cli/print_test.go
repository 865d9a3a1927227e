package cli

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/require"
)

func TestColumnsStayAlignedAndInert(t *testing.T) {
	require.Equal(t, "KEY     NAME\nlonger\na       b  [2J c",
		columns([][]string{{"KEY", "NAME"}, {"longer", ""}, {"a", "b\t\x1b[2J\nc"}}))
}

func TestAListFitsATerminalAndCutsNoKey(t *testing.T) {
	key, note := strings.Repeat("k", 63), strings.Repeat("word ", 40)
	text := fit([]string{"NAME", "KEY", "EMPTY", "NOTE"}, [][]string{
		{"Ada", key, "", "hi"},
		{strings.Repeat("蜂", 40), key, "", note + "\x1b[2J"},
	})

	lines := strings.Split(text, "\n")
	require.Equal(t, []string{"NAME", "KEY"}, strings.Fields(lines[0]))
	require.Equal(t, "  note: hi", lines[2])
	require.Equal(t, 2, strings.Count(text, key))
	require.Equal(t, 40, strings.Count(text, "word"))
	require.NotContains(t, text, "\x1b")
	for _, line := range lines {
		require.LessOrEqual(t, uniseg.StringWidth(line), terminalWidth, line)
	}
}
