package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/semaphore"
)

// pool lends sessions. database/sql has a pool too, but it cannot keep prepared
// statements with their connection, and preparing costs more than most of ours.
type pool struct {
	*shared
	db   *sql.DB
	size int64
	free *semaphore.Weighted

	mu   sync.Mutex
	idle []*session // a stack, so that a quiet relay keeps using one connection
}

func newPool(db *sql.DB, all *shared, size int64) *pool {
	return &pool{shared: all, db: db, size: size, free: semaphore.NewWeighted(size)}
}

// begin lends a session in a new transaction, until end.
func (p *pool) begin(ctx context.Context, statement string) (*session, error) {
	if err := p.free.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	for {
		s, reused, err := p.take(ctx)
		if err != nil {
			p.free.Release(1)
			return nil, fmt.Errorf("connecting to the database: %w", err)
		}

		s.ctx, s.lastSeq = ctx, 0
		if err = s.control(statement); err == nil {
			return s, nil
		}

		s.discard()

		// A server that has restarted has dropped the connections that lay idle.
		if !reused || !errors.Is(err, driver.ErrBadConn) {
			p.free.Release(1)
			return nil, err
		}
	}
}

func (p *pool) take(ctx context.Context) (_ *session, reused bool, _ error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		s := p.idle[last]
		p.idle = p.idle[:last]
		return s, true, nil
	}
	p.mu.Unlock()
	conn, err := p.db.Conn(ctx)
	if err != nil {
		return nil, false, err
	}
	return newSession(conn, p.shared), false, nil
}

// end finishes a session's transaction and takes it back. If that fails, nothing is
// known of the connection, and it is dropped.
func (p *pool) end(s *session, statement string) error {
	defer p.free.Release(1)

	s.ctx, s.failure = context.Background(), nil
	if err := s.control(statement); err != nil {
		s.discard()
		return err
	}

	s.results, s.absent = nil, nil
	p.mu.Lock()
	defer p.mu.Unlock()

	p.idle = append(p.idle, s)
	return nil
}

func (s *session) discard() {
	s.statements.Purge()
	_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // the one way to make database/sql close it
}

func (p *pool) close() error {
	_ = p.free.Acquire(context.Background(), p.size)
	defer p.free.Release(p.size)
	for _, s := range p.idle {
		s.discard()
	}
	p.idle = nil
	return p.db.Close()
}
