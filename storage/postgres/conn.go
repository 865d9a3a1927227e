package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// patience is how long the server may take over one round trip, the wait for the
	// write lock included, before its connection is given up.
	patience = time.Minute
	// maxHeld bounds the statements that wait for a round trip.
	maxHeld = 1024
)

// connector is a database/sql driver for package sqlstore alone. Unlike pgx's own it
// takes SQLite's placeholders and any string, and saves round trips: a statement without
// rows is held back until its count, or a later statement's answer, is asked for.
type connector struct{ config *pgx.ConnConfig }

func (c connector) Driver() driver.Driver { return c }

func (c connector) Open(string) (driver.Conn, error) { return c.Connect(context.Background()) }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	pg, err := pgx.ConnectConfig(ctx, c.config)
	if err != nil {
		return nil, err
	}

	if _, err := pg.Exec(ctx, sessionSettings); err != nil {
		return nil, errors.Join(err, pg.Close(ctx))
	}
	return &conn{pg: pg}, nil
}

type conn struct {
	pg   *pgx.Conn
	held *trip // nil if no statement waits
}

// trip is the statements that go to the server together, and fail together.
type trip struct {
	pgx.Batch
	err error
}

func (c *conn) hold(text string, args []any) *pgx.QueuedQuery {
	if c.held == nil {
		c.held = new(trip)
	}
	return c.held.Queue(text, args...)
}

// send makes a round trip with the statements that are held.
func (c *conn) send() error {
	t := c.held
	c.held = nil
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	t.err = c.pg.SendBatch(ctx, &t.Batch).Close()
	t.Batch = pgx.Batch{}
	return t.err
}

// lost marks the error of a connection that is gone. It is not for the methods of a
// statement or its rows, which database/sql would answer by running them again.
func (c *conn) lost(err error) error {
	if err == nil {
		return nil
	}
	if c.pg.IsClosed() {
		return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return err
}

func (c *conn) Ping(ctx context.Context) error {
	var readOnly bool
	err := c.pg.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::boolean`).Scan(&readOnly)
	if err != nil {
		return c.lost(err)
	}
	if readOnly {
		return errors.New("the server takes no writes")
	}
	return nil
}

func (c *conn) Prepare(text string) (driver.Stmt, error) {
	return &statement{conn: c, source: text}, nil
}

func (c *conn) Begin() (driver.Tx, error) { return nil, errors.ErrUnsupported } // sqlstore says BEGIN itself

func (c *conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	return c.pg.Close(ctx)
}
