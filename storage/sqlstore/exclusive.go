package sqlstore

import "context"

// Exclusively runs statements on the writer's connection, outside any transaction, once the
// reads in progress have ended. New reads wait meanwhile, but no longer than ctx lasts
// and the statements take.
func (db *DB) Exclusively(ctx context.Context, statements ...string) error {
	if err := db.readers.free.Acquire(ctx, db.readers.size); err != nil {
		return err
	}
	defer db.readers.free.Release(db.readers.size)
	return db.writer.run(context.WithoutCancel(ctx), statements)
}

// run runs statements on one connection, which is dropped if one fails.
func (p *pool) run(ctx context.Context, statements []string) error {
	if err := p.free.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.free.Release(1)

	s, _, err := p.take(ctx)
	if err != nil {
		return err
	}

	for _, statement := range statements {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			s.discard()
			return err
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	p.idle = append(p.idle, s)
	return nil
}
