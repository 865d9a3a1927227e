package sqlstore

import (
	"context"
	"errors"
	"strings"
)

// Plans returns SQLite's plan for each query that the read pool has prepared.
func (db *DB) Plans() (map[string]string, error) { return db.readers.plans() }

// WriterPlans is Plans for the writer's statements.
func (db *DB) WriterPlans() (map[string]string, error) { return db.writer.plans() }

func (p *pool) plans() (map[string]string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	plans := map[string]string{}
	for _, s := range p.idle {
		for _, key := range s.statements.Keys() {
			step := func(detail *string) []any { return []any{new(any), new(any), new(any), detail} }
			steps, err := all(handle{s, key.community}, step, "EXPLAIN QUERY PLAN "+key.text,
				make([]any, strings.Count(key.text, "?"))...)
			if err != nil {
				return nil, err
			}
			plans[key.text] = strings.Join(steps, "\n")
		}
	}
	return plans, nil
}

// Exec commits one statement.
func (db *DB) Exec(ctx context.Context, text string) error {
	b, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	return errors.Join(b.Step(func() error { return b.(*batch).control(text) }), b.Commit())
}
