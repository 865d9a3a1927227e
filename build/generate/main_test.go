package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")

	for path, generate := range files {
		t.Run(path, func(t *testing.T) {
			want, err := generate()
			require.NoError(t, err)

			got, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(want), string(got), "%s is stale: run make generate", path)
		})
	}
}
