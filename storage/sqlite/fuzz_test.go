package sqlite

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzZeroAroundCells(f *testing.F) {
	f.Add([]byte{tableLeaf, 1, 0, 0, 1, 0, 200, 0})
	f.Add([]byte{indexInterior, 0, 16, 0, 0, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 4})
	f.Add([]byte{0, 0, 0, 7})

	f.Fuzz(func(t *testing.T, start []byte) {
		page := bytes.Repeat([]byte{1}, smallestPage)
		copy(page, start)
		header := bytes.Clone(page[:8])

		zeroAroundCells(page)
		require.Equal(t, header, page[:8])
	})
}
