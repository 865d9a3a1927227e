//go:build !windows

package autostart

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/require"
)

var awkward = Command{"/opt/my apps/skep", "--data", "/a \"b\" $c 100% <d&e> \\ `f`\ng"}

func TestEntryFollowsTheSwitch(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, on := range []bool{false, true, true, false} {
		require.NoError(t, awkward.Set(on))
		enabled, err := awkward.Enabled()
		require.NoError(t, err)
		require.Equal(t, on, enabled)

		enabled, err = Command{awkward[0], "--data", "/other"}.Enabled()
		require.NoError(t, err)
		require.False(t, enabled)
	}
}

func TestPathsStayText(t *testing.T) {
	require.Contains(t, awkward.desktopEntry(),
		`Exec="/opt/my apps/skep" "--data" "/a \\"b\\" \\$c 100%% <d&e> \\\\ \\`+"`f\\\\`"+`\ng"`+"\n")

	var plist struct {
		Words Command `xml:"dict>array>string"`
	}
	require.NoError(t, xml.Unmarshal([]byte(awkward.launchAgent()), &plist))
	require.Equal(t, awkward, plist.Words)
}
