package main

import (
	"os"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/protocol"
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

func TestATypeListsTheValuesThatOtherPackagesDeclare(t *testing.T) {
	t.Chdir("../..")
	s, err := readSchema()
	require.NoError(t, err)

	for _, known := range doctor.Causes() {
		require.Contains(t, s.name(reflect.TypeFor[protocol.Cause]()), strconv.Quote(string(known.Cause)))
	}
}
