package doctor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

func TestRedisIsTriedBeforeItIsSaved(t *testing.T) {
	skep, server := apptest.Start(t), redistest.Start(t)
	ping := func(url string) error {
		return skep.Do(t.Context(), "POST", "/redis/ping", map[string]string{"url": url}, nil)
	}
	require.NoError(t, ping(" "+server.URL+"\r\n"))
	require.ErrorContains(t, ping(""), "no Redis URL", "a test saves nothing")
	require.ErrorContains(t, ping("localhost:6379"), "must be a URL like")
	require.ErrorContains(t, ping(strings.Replace(server.URL, redistest.Password, "wrong", 1)), "WRONGPASS")

	require.NoError(t, skep.Restart("redis="+server.URL))
	require.NoError(t, ping(""))
	server.Stop()
	err := ping("")
	require.ErrorContains(t, err, "the test failed")
	require.NotContains(t, err.Error(), redistest.Password)
}
