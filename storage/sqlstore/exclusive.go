package sqlstore

import (
	"context"
	"database/sql"
)

// Exclusively runs statements on the writer's connection, outside any transaction, once the
// reads in progress have ended. New reads wait meanwhile, but no longer than ctx lasts
// and the statements take.
func (db *DB) Exclusively(ctx context.Context, statements ...string) error {
	if err := db.readers.free.Acquire(ctx, db.readers.size); err != nil {
		return err
	}
	defer db.readers.free.Release(db.readers.size)

	return db.BetweenWrites(context.WithoutCancel(ctx), func(ctx context.Context, conn *sql.Conn) error {
		for _, statement := range statements {
			if _, err := conn.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// BetweenWrites lends f the writer's connection, outside any transaction, and drops it if f fails.
// Only the wait for it can be cancelled.
func (db *DB) BetweenWrites(ctx context.Context, f func(context.Context, *sql.Conn) error) error {
	p := db.writer
	if err := p.free.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.free.Release(1)

	s, _, err := p.take(ctx)
	if err != nil {
		return err
	}

	if err := f(context.WithoutCancel(ctx), s.conn); err != nil {
		s.discard()
		return err
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	p.idle = append(p.idle, s)
	return nil
}
