package client

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var someKey = strings.Repeat("ab", 32)

// What a cursor file holds is what it holds once it has been written anew.
func FuzzParsePlace(f *testing.F) {
	first := `{"cursor_of":"` + someKey + `","since":10}`
	f.Add(first + "\r\n" + `{"done":"a","created_at":12}` + "\n\n" + `{"since":11}` + "\n" + `{"done":"b","cre`)
	f.Add(first + "\x00\x00")
	f.Add("export BUZZ_RELAY_URL=''")

	f.Fuzz(func(t *testing.T, text string) {
		p, err := parsePlace([]byte(text))
		if err != nil {
			return
		}

		again, err := parsePlace(p.encode())
		require.NoError(t, err)
		require.Equal(t, p.horizon, again.horizon)
		require.Len(t, again.done, len(p.done))
		require.Equal(t, p.unsent == nil, again.unsent == nil)
	})
}

func TestACursorFileStaysSmallAndOutlivesATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cursor")
	c, err := openCursorFile(path, someKey)
	require.NoError(t, err)
	c.place = &place{reader: someKey, done: map[string]int64{}}
	require.NoError(t, c.rewrite())

	_, err = openCursorFile(path, someKey)
	require.ErrorContains(t, err, "another skep is using it")

	for at := range int64(3000) {
		require.NoError(t, c.step(record{Done: fmt.Sprintf("%064d", at), Time: at}))
		require.NoError(t, c.step(record{Horizon: at - 10}))
	}
	_, err = c.file.WriteString(`{"done":"cut sho`)
	require.NoError(t, err)
	require.NoError(t, c.close())

	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Less(t, info.Size(), int64(2*spareBytes))

	reopened, err := openCursorFile(path, someKey)
	require.NoError(t, err)
	require.Equal(t, c.place, reopened.place)
	require.Len(t, reopened.done, 11)
	require.NoError(t, reopened.close())
}
