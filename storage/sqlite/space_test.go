package sqlite

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/store"
)

// Each write happens while a read is open that began before the write before it. A read
// gives way only when it is kept waiting, as one that takes a little while does.
func TestTheLogStaysSmallUnderOverlappingReads(t *testing.T) {
	const limit, writes, rowBytes = 256 << 10, 40, 32 << 10
	for _, limited := range []bool{true, false} {
		path := filepath.Join(t.TempDir(), "skep.db")
		db, err := Open(t.Context(), path)
		require.NoError(t, err)
		require.NoError(t,
			db.Exclusively(t.Context(), "PRAGMA wal_checkpoint(TRUNCATE)", "PRAGMA wal_autocheckpoint(10)"))
		if limited {
			db.Upkeep = limitLog(db, path, limit)
		}
		var readers sync.WaitGroup
		read := func() (end chan struct{}) {
			begun, end := make(chan struct{}), make(chan struct{})
			readers.Go(func() {
				_ = db.Read(t.Context(), 1, func(tx store.Tx) error {
					_, err := tx.Files.Usage()
					close(begun)
					var keptWaiting <-chan time.Time
					if limited {
						keptWaiting = time.After(100 * time.Millisecond)
					}
					select {
					case <-end:
					case <-keptWaiting:
					}
					return err
				})
			})
			<-begun
			return end
		}
		var largest int64
		older := read()
		for n := range writes {
			newer := read()
			batch, err := db.Begin(t.Context())
			require.NoError(t, err)
			_, err = batch.In(0).Communities.Create(strconv.Itoa(n) + strings.Repeat("x", rowBytes))
			require.NoError(t, err)
			require.NoError(t, batch.Commit())
			close(older)
			older = newer
			log, err := os.Stat(path + "-wal")
			require.NoError(t, err)
			largest = max(largest, log.Size())
		}
		close(older)
		readers.Wait()
		require.NoError(t, db.Close())
		t.Logf("limited: %t; the log reached %d KiB", limited, largest>>10)
		require.Equal(t, limited, largest < 2*limit, "without the upkeep, these reads must make it grow")
	}
}
