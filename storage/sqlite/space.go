package sqlite

import (
	"context"
	"errors"
	"os"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/skep-relay/skep/storage/sqlstore"
)

const (
	// MaxLog is the size past which the write-ahead log is emptied by force.
	MaxLog = 64 << 20
	// readersPatience is how long everyone waits for the reads that stand in the way of that.
	readersPatience = time.Second
)

// limitLog returns the upkeep that holds a database's log to about limit bytes.
//
// SQLite starts its log over only at a moment when nobody reads from it, and overlapping
// reads leave no such moment. This makes one. If a long read such as a backup prevents
// it, the next try comes when the log has grown by a quarter of the limit.
func limitLog(db *sqlstore.DB, path string, limit int64) func() {
	var stuck int64 // the log's size after a try that did not empty it
	size := func() int64 {
		info, err := os.Stat(path + "-wal")
		if err != nil {
			return 0
		}
		return info.Size()
	}

	return func() {
		now := size()
		if now < stuck {
			stuck = 0
		}
		if now <= max(limit, stuck+limit/4) {
			return
		}

		ctx, cancel := context.WithTimeout(context.Background(), readersPatience)
		defer cancel()

		// With no timeout it does not wait for a reader outside the pool. The size tells how it went.
		_ = db.Exclusively(ctx, "PRAGMA busy_timeout(0)", "PRAGMA wal_checkpoint(TRUNCATE)", "PRAGMA "+busyTimeout)
		stuck = size()
	}
}

// isFull counts a failure to grow the log's index, which is how SQLite reports that it
// found no room for that.
func isFull(err error) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return ok && (e.Code() == codes.SQLITE_FULL || e.Code() == codes.SQLITE_IOERR_SHMSIZE)
}
