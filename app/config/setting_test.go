package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
)

func TestNoSettingIsDefinedTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range config.Table() {
		require.False(t, seen[row.Name], row.Name)
		seen[row.Name] = true
	}
}

func TestEverySettingInTheConsoleHasALabel(t *testing.T) {
	for _, row := range config.Table() {
		require.Equal(t, row.AtLaunch || row.EnvOnly, row.Label == "", row.Name)
	}
}

func TestTheRelaysRowsAndThisComputersAreInOneOrder(t *testing.T) {
	names := make([]string, len(config.Table()))
	for _, row := range config.Table() {
		names[row.Position] = row.Name
	}

	order := strings.Join(names, " ")
	require.Contains(t, order, "allowlist lan")
	require.Contains(t, order, "git-max-repo-bytes git-dir")
	require.Contains(t, order, "listen public-url trusted-proxies")
	require.Contains(t, order, "extra-kinds acme-directory log-level max-frame-bytes redis")
}
