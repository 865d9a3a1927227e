package config_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/config"
)

func TestEverySettingIsUniqueAndInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, row := range config.Table() {
		require.False(t, seen[row.Name], "%s is defined twice", row.Name)
		seen[row.Name] = true
		name := row.Name
		if row.EnvOnly {
			name = row.Variable()
		}
		for _, word := range []string{"`" + name + "`", row.Buzz} {
			require.True(t, strings.Contains(string(manual), word), "docs/settings.md lacks %s", word)
		}
	}
}
