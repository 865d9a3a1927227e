package web_test

import (
	"encoding/base64"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

func TestTheChatInstallsWithItsCommunitysNameAndIcon(t *testing.T) {
	s := Start(t, func(cfg *relay.Config, _ string) { cfg.Chat = fstest.MapFS{"icon.png": {Data: []byte("Skep's")}} })
	iconFor := func(icon string) string {
		s.Operate(func(tx *ingest.Tx) error {
			return tx.EditCommunity(func(c *community.Community) error { return c.SetIcon(icon) })
		})
		return s.Get(nil, "/chat/icon.png").Body
	}

	rename(s, `The "Hive"`)
	manifest := s.Get(nil, "/chat/manifest.webmanifest")
	require.Equal(t, `The "Hive"`, manifest.Get("name").Str)
	require.Equal(t, "icon.png", manifest.Get("icons.0.src").Str)

	drawn := iconFor("data:image/png;base64," + base64.StdEncoding.EncodeToString(mediatest.PNG(16, 8)))
	size, err := png.DecodeConfig(strings.NewReader(drawn))
	require.NoError(t, err)
	require.Equal(t, []int{512, 512}, []int{size.Width, size.Height})

	const svg = "data:image/svg+xml,%3Csvg/%3E"
	for _, icon := range []string{"", "https://elsewhere.test/icon.png", "data:image/png;base64,AAAA", svg} {
		require.Equal(t, "Skep's", iconFor(icon), icon)
	}
	require.Equal(t, svg, s.Get(nil, "/chat/manifest.webmanifest").Get("icons.0.src").Str)
}
