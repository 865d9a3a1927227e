// Package postgres keeps a relay's data in PostgreSQL, where many replicas can share it.
package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/skep-relay/skep/storage/sqlstore"
)

// writeLock makes the writers of all replicas take turns, as SQLite's one does. There is
// one for the database, not one for each community: a batch spans communities, so their
// locks could deadlock, and events are numbered across them in the order of commits.
const writeLock = `SELECT pg_advisory_xact_lock('skep_relay'::regclass::oid::bigint)`

var dialect = &sqlstore.Dialect{
	BeginRead: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
	// A snapshot for the whole transaction would date from before the lock was granted.
	// The timeout takes the lock from a replica that has frozen or been cut off.
	BeginWrite: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '20s'; " +
		writeLock,
	PutText:    "INSERT INTO search (seq, words) VALUES (?, ?) ON CONFLICT (seq) DO UPDATE SET words = excluded.words",
	DropText:   "DELETE FROM search WHERE seq = ?",
	Document:   document,
	Matching:   matching,
	MatchOrder: " ORDER BY search.seq DESC",

	Remote: true,

	Bytes:       "CAST(? AS BYTEA)",
	AuthorInHex: "encode(e.pubkey, 'hex')",

	CommunityTables: `SELECT CAST(table_name AS TEXT) FROM information_schema.columns
		WHERE table_schema = current_schema() AND column_name = 'community'`,
	DropCommunityText: "DELETE FROM search WHERE seq IN (SELECT seq FROM events WHERE community = :community)",
}

// sessionSettings hold the planner to what package sqlstore has chosen: the index, and
// the order of a CROSS JOIN. Each statement is then planned once, whatever its arguments.
// The last line keeps the promise that an acknowledged write is on disk.
const sessionSettings = `
	SET plan_cache_mode = force_generic_plan; SET join_collapse_limit = 1; SET jit = off;
	SET max_parallel_workers_per_gather = 0;
	SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`

// DB is a relay's database. It connects again by itself after an outage.
type DB struct {
	*sqlstore.DB
	config *pgx.ConnConfig
	// Each has connections of its own, so that none waits behind another.
	probe, counter, locks *sql.DB
}

// Open opens the database at a URL for the relay with a public key, creating or migrating
// its tables as needed. It leaves untouched a database that is another program's (a
// *ForeignError), another relay's (a *KeyError) or a newer Skep's (a *sqlstore.TooNewError).
// No error repeats the URL's password.
func Open(ctx context.Context, url, relayKey string) (*DB, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}

	if err := exclusively(ctx, config, func(conn *pgx.Conn) error {
		return claim(ctx, conn, relayKey, served)
	}); err != nil {
		return nil, err
	}

	return open(config), nil
}

func open(config *pgx.ConnConfig) *DB {
	connect := func() *sql.DB { return sql.OpenDB(connector{config}) }
	db := &DB{DB: sqlstore.New(connect(), connect(), dialect), config: config, probe: connect()}
	db.counter = stdlib.OpenDB(*config)
	db.locks = stdlib.OpenDB(*config)
	db.counter.SetMaxOpenConns(counters)
	db.probe.SetMaxOpenConns(1)
	db.Scrubber = db.vacuum
	return db
}

// vacuum takes deleted rows out of the tables that hold what people write, and out of their indexes.
// Only VACUUM FULL would be sure to overwrite them, and that stops all reads and writes.
func (db *DB) vacuum(ctx context.Context, _ bool) error {
	_, err := db.locks.ExecContext(ctx,
		`VACUUM (SKIP_LOCKED, TRUNCATE FALSE) events, search, search_queue, files, reports, workflows, workflow_runs`)
	return err
}

// Ping reports whether the server answers, and could take a write, before ctx ends.
func (db *DB) Ping(ctx context.Context) error { return db.probe.PingContext(ctx) }

// Close waits for the transactions that are open, and closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.DB.Close(), db.probe.Close(), db.counter.Close(), db.locks.Close())
}

// Try reports why the database at a URL cannot be reached. It changes nothing there.
func Try(ctx context.Context, url string) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}

	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}

	return conn.Close(ctx)
}
