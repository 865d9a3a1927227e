// Package sqlstore is the relay's stores in SQL, written once for every engine. What
// differs between engines is in a Dialect, and in their schemas.
package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/search"
	"github.com/skep-relay/skep/relay/core/query"
	"github.com/skep-relay/skep/relay/core/store"
)

// Dialect is what an engine does in its own way.
type Dialect struct {
	BeginRead  string // starts a transaction with one snapshot
	BeginWrite string // starts one that has the write lock
	// IsFull, if set, tells the engine's error for a full disk.
	IsFull func(error) bool
	// IsMalformed, if set, tells its error for a damaged page or row, after which a read can go on.
	IsMalformed func(error) bool

	PutText  string // indexes a seq by a Document, in place of any other
	DropText string // takes a seq out of the index
	Document func(words []string) string
	// Matching joins the index with events e for a query that is not empty, up to and
	// including the start of a WHERE clause. MatchOrder puts the highest seq first.
	Matching   func(search.Query) (from string, args []any)
	MatchOrder string

	// Remote is set if each answer costs a round trip.
	Remote bool

	Bytes       string // is an argument of bytes, where no column says so
	AuthorInHex string // is the key of event e, as the other tables spell keys

	CommunityTables   string // lists the tables that have a column named community
	DropCommunityText string // takes all of a community's events out of the index
}

// Readers is the size of the read pool: room for every scan of history, and two
// more that scans can never take.
const Readers = query.MaxScans + 2

// DB is a store.DB on SQL connections.
type DB struct {
	// Upkeep, if set, is called before each batch of writes.
	Upkeep func()
	// Scrubber is the engine's way to Scrub.
	Scrubber func(ctx context.Context, rewrite bool) error

	readers, writer *pool
}

var _ store.DB = (*DB)(nil)

// New returns a DB that reads through one handle and writes through the other, and
// closes both when it is closed.
func New(read, write *sql.DB, dialect *Dialect) *DB {
	all := &shared{dialect: dialect, recent: newRecent(), damage: &Damage{}}
	return &DB{readers: newPool(read, all, Readers), writer: newPool(write, all, 1)}
}

// shared is what all sessions of a DB have in common.
type shared struct {
	dialect *Dialect
	recent  *recent
	damage  *Damage
}

// Damage returns what reads have found to be damaged.
func (db *DB) Damage() *Damage { return db.readers.damage }

func bind(h handle) store.Tx {
	return store.Tx{
		Communities: communities{h},
		Members:     members{h},
		Invites:     invites{h},
		Tickets:     tickets{h},
		Events:      events{h},
		Renewals:    renewals{h},
		Channels:    channels{h},
		Threads:     threads{h},
		Handles:     handles{h},
		Files:       files{h},
		Workflows:   workflows{h},
		Upgrades:    upgrades{h},
		AuditLog:    auditLog{h},

		Repositories: repositories{h},
		Reminders:    reminders{h},
		Moderation:   moderationRecords{h},
		Imports:      imports{h},
		Push:         pushSubscriptions{h},
		Erasures:     erasures{h},

		Replicas: replicas{h.everywhere()},
	}
}

// Read implements store.DB.
func (db *DB) Read(ctx context.Context, id community.ID, f func(store.Tx) error) error {
	s, err := db.readers.begin(ctx, db.readers.dialect.BeginRead)
	if err != nil {
		return err
	}
	defer func() { _ = db.readers.end(s, "ROLLBACK") }() // there is nothing to lose
	return f(bind(handle{s, id}))
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return db.Read(ctx, community.First, func(tx store.Tx) error {
		_, err := tx.Communities.Get()
		return err
	})
}

// Begin implements store.DB.
func (db *DB) Begin(ctx context.Context) (store.Batch, error) {
	if db.Upkeep != nil {
		db.Upkeep()
	}

	s, err := db.writer.begin(ctx, db.writer.dialect.BeginWrite)
	if err != nil {
		return nil, err
	}
	return &batch{s, db.writer}, nil
}

// Scrub implements store.DB.
func (db *DB) Scrub(ctx context.Context, rewrite bool) error { return db.Scrubber(ctx, rewrite) }

// Close waits for the transactions that are open, and closes the database. The writer
// goes last, so that SQLite folds its log into the file.
func (db *DB) Close() error {
	return errors.Join(db.readers.close(), db.writer.close())
}

type batch struct {
	*session
	pool *pool
}

func (b *batch) In(id community.ID) store.Tx { return bind(handle{b.session, id}) }

func (b *batch) Step(f func() error) error {
	b.results = b.results[:0]
	err := f()
	if err == nil {
		return nil
	}
	if b.changed() && b.failure == nil {
		b.failure = fmt.Errorf("a write failed halfway: %w", err)
	}
	return err
}

func (b *batch) Atomically(f func() error) error {
	b.results = b.results[:0]
	if err := b.control("SAVEPOINT write"); err != nil {
		return err
	}

	err := f()
	err = cmp.Or(err, b.wait())
	if err != nil {
		// If the engine has ended the whole transaction this fails, and spoils the batch.
		b.failure = nil
		if b.control("ROLLBACK TO write") != nil {
			b.failure = err
		}
	}

	return cmp.Or(err, b.control("RELEASE write"))
}

func (b *batch) Commit() error {
	if failure := b.failure; failure != nil {
		_ = b.pool.end(b.session, "ROLLBACK") // the engine may have done so already
		return failure
	}
	return b.pool.end(b.session, "COMMIT")
}
