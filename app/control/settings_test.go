package control_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
)

func TestAValueThatWouldNotWorkIsNotKept(t *testing.T) {
	t.Parallel()
	skep, ctx, silent := apptest.Start(t), t.Context(), porttest.FreeAddress(t)
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))

	before, err := api.ListSettings.Call(ctx, skep, nil)
	require.NoError(t, err)

	for says, change := range map[string]map[string]any{
		"whole number":     {"messages-per-min": "lots"},
		"messages fit":     {"max-frame-bytes": 1, "open": true},
		"must be a folder": {"git-dir": file},
		"that Redis":       {"redis": "redis://" + silent},
		"go together":      {"tls-cert": file},
		"PEM":              {"tls-cert": file, "tls-key": file},
		"s3-secret-key":    {"s3": "http://" + silent + "/uploads"},
		"that bucket": {
			"s3": "http://" + silent + "/uploads", "s3-access-key": "a", "s3-secret-key": "b", "s3-region": "c",
		},
	} {
		require.ErrorContains(t, api.ChangeSettings.Do(ctx, skep, change), says)
	}

	after, err := api.ListSettings.Call(ctx, skep, nil)
	require.NoError(t, err)
	require.Equal(t, before, after)
}
