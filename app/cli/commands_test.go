package cli

import (
	"slices"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"
)

func TestACommandTakesTheArgumentsThatItsUsageShows(t *testing.T) {
	for use, counts := range map[string][]int{
		"list":                      {0},
		"role KEY ROLE":             {2},
		"restore [NAME]":            {0, 1},
		"scopes KEY [SCOPE…]":       {1, 2, 3},
		"add-member CHANNEL NAME…":  {2, 3},
		"run [flags] -- COMMAND…":   {1, 2, 3},
		"send TEXT --env-file FILE": {1},
		"join LINK [--name NAME]":   {1},
	} {
		for count := range 4 {
			err := argsInUse(&cobra.Command{Use: use}, make([]string, count))
			require.Equal(t, slices.Contains(counts, count), err == nil, "%q with %d", use, count)
		}
	}
}
