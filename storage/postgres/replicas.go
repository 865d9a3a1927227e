package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/skep-relay/skep/relay/protocol"
)

// counters is how many connections Latest may use.
const counters = 2

// Latest returns the number of the latest commit that replicas must hear of.
func (db *DB) Latest(ctx context.Context) (number int64, err error) {
	for range counters + 1 { // a server that has restarted has dropped the connections that lay idle
		if err = db.counter.QueryRowContext(ctx, `SELECT commits FROM skep_relay`).Scan(&number); err == nil {
			break
		}
	}
	return number, err
}

// Seed gives the database a sealed host key, if not nil, and settings. Once it has been
// served it keeps those that it has.
func (db *DB) Seed(ctx context.Context, hostKey []byte, settings map[string]string) error {
	_, err := db.counter.ExecContext(ctx, `UPDATE skep_relay SET host_key = coalesce(host_key, $1),
		settings = CASE WHEN state = 'served' THEN coalesce(settings, $2) ELSE $2 END`,
		hostKey, protocol.JSON(settings))
	return err
}

// Lock waits until no other replica holds a name, and holds it until unlock.
func (db *DB) Lock(ctx context.Context, name string) (unlock func(), _ error) {
	tx, err := db.locks.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}

	unlock = func() { _ = tx.Rollback() }
	const lock = `SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || '/' || $1, 0))`
	if _, err := tx.ExecContext(ctx, lock, name); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// ErrOccupied refuses to serve a database beside another relay, unless both are replicas.
var ErrOccupied = errors.New("another Skep is serving it")

// Lease is a relay's claim to be serving a database. It ends with its connection, so a
// relay that dies leaves none.
type Lease struct {
	config *pgx.ConnConfig
	shared bool
	conn   *pgx.Conn
}

// TakeLease claims the database, for this relay alone or to be shared with other replicas.
// It fails with ErrOccupied if that would break another's claim.
func (db *DB) TakeLease(ctx context.Context, shared bool) (*Lease, error) {
	s := &Lease{config: db.config.Copy(), shared: shared}
	s.config.RuntimeParams["application_name"] = "skep lease " + rand.Text()
	return s, s.take(ctx)
}

func (s *Lease) take(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, s.config)
	if err != nil {
		return fmt.Errorf("%s: %w", name(s.config), err)
	}

	lock := "pg_advisory_lock"
	if s.shared {
		lock = "pg_advisory_lock_shared"
	}

	// The wait is for the server to notice that a relay has just ended, and the probes
	// are for it to notice one whose computer has. It may not have noticed yet that this
	// lease's last connection is lost, which would then pass for another relay's.
	_, err = conn.Exec(ctx, `SET lock_timeout = '1s';
		SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid();
		SELECT `+lock+`('skep_relay'::regclass::oid::int, 0)`)
	if err == nil {
		s.conn = conn
		return nil
	}

	_ = conn.Close(ctx)
	const lockNotAvailable = "55P03"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		err = ErrOccupied
	}
	return fmt.Errorf("%s: %w", name(s.config), err)
}

// Keep takes the lease again after each outage, until ctx ends or another relay has it.
func (s *Lease) Keep(ctx context.Context) error {
	for {
		if _, err := s.conn.WaitForNotification(ctx); err != nil { // none is ever sent
			_ = s.Close()
		}

		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}

		if err := s.take(ctx); errors.Is(err, ErrOccupied) {
			return err
		}
	}
}

// Close gives the lease up. Keep must not be running.
func (s *Lease) Close() error { return (&conn{pg: s.conn}).Close() }
