package config_test

import (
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
