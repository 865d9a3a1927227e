package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/storage/sqlstore"
)

// versionTable is made before any other, and so marks a database as Skep's.
const versionTable = "skep_migrations"

// insufficientPrivilege is the SQLSTATE for a user that may not make tables.
const insufficientPrivilege = "42501"

// state is how far a database has come. Until it is served, a copy may replace all of it.
type state string

const (
	copying state = "copying"
	copied  state = "copied"
	served  state = "served"
)

var (
	// ErrHalfCopied refuses to serve a database that a copy is filling, or has failed to fill.
	ErrHalfCopied = errors.New(`"skep migrate" has not finished filling it: let it finish, or run it again`)
	// ErrServed refuses to copy over what a relay may have written.
	ErrServed = errors.New("a relay has already run on it, so it was left untouched: copy to an empty database")
)

// ForeignError refuses a database that holds another program's tables.
type ForeignError struct{ Tables []string }

func (e *ForeignError) Error() string {
	names := strings.Join(e.Tables[:min(len(e.Tables), 3)], ", ")
	if len(e.Tables) > 3 {
		names += fmt.Sprintf(" and %d more", len(e.Tables)-3)
	}
	return fmt.Sprintf("it holds tables that are not Skep's (%s) and was left untouched: "+
		"give Skep an empty database of its own", names)
}

// KeyError refuses the database of a relay with another key.
type KeyError struct{ Owner string }

func (e *KeyError) Error() string {
	return fmt.Sprintf("it belongs to the relay with the key %s, not to this one, and was left untouched",
		protocol.Npub(e.Owner))
}

// claim brings a database up to the schema, as a relay's and in a state.
func claim(ctx context.Context, conn *pgx.Conn, relayKey string, next state) error {
	owner, now, err := inspect(ctx, conn)
	switch {
	case err != nil:
		return err
	case owner != "" && owner != relayKey:
		return &KeyError{Owner: owner}
	case now == copying && next == served:
		return ErrHalfCopied
	case now == served && next != served:
		return ErrServed
	}

	db := stdlib.OpenDB(*conn.Config())
	err = sqlstore.Migrate(ctx, db, goose.DialectPostgres, "postgres", goose.WithTableName(versionTable))
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if now == next {
		return nil
	}

	_, err = conn.Exec(ctx, `INSERT INTO skep_relay (pubkey, state) VALUES ($1, $2)
		ON CONFLICT ((TRUE)) DO UPDATE SET state = $2`, relayKey, next)
	return err
}

// exclusively runs f on a connection of its own while no other replica is starting on the
// same schema, and names the database in its error.
func exclusively(ctx context.Context, config *pgx.ConnConfig, f func(*pgx.Conn) error) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err == nil {
		defer conn.Close(context.WithoutCancel(ctx)) // which gives up the lock
		_, err = conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('skep'), hashtext(current_schema()))`)
	}

	if err == nil {
		err = f(conn)
	}

	if refusal, is := errors.AsType[*pgconn.PgError](err); is && refusal.Code == insufficientPrivilege {
		err = fmt.Errorf("%w: make the user %q the database's owner", refusal, config.User)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name(config), err)
	}
	return nil
}

// inspect returns whose a database is, if anyone's yet, and an error if Skep cannot use it.
// It only reads.
func inspect(ctx context.Context, conn *pgx.Conn) (owner string, now state, _ error) {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return "", "", fmt.Errorf("its encoding is %s: "+
			"make one with CREATE DATABASE skep ENCODING 'UTF8' TEMPLATE template0", cmp.Or(encoding, "unknown"))
	}

	// A host may put extensions, with tables of their own, into every new database.
	rows, _ := conn.Query(ctx, `SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname = ANY (current_schemas(FALSE)) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
		AND NOT EXISTS (SELECT FROM pg_depend d
		WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e') ORDER BY 1`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	switch {
	case err != nil:
		return "", "", err
	case len(tables) > 0 && !slices.Contains(tables, versionTable):
		return "", "", &ForeignError{Tables: tables}
	case !slices.Contains(tables, "skep_relay"):
		return "", "", nil
	}

	err = conn.QueryRow(ctx, `SELECT pubkey, state FROM skep_relay`).Scan(&owner, &now)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return owner, now, err
}
