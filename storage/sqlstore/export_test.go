package sqlstore

import (
	"strings"
)

// Plans returns SQLite's plan for each query that the read pool has prepared.
func (db *DB) Plans() (map[string]string, error) {
	db.readers.mu.Lock()
	defer db.readers.mu.Unlock()
	plans := map[string]string{}
	for _, s := range db.readers.idle {
		for _, key := range s.statements.Keys() {
			step := func(detail *string) []any { return []any{new(any), new(any), new(any), detail} }
			steps, err := all(handle{s, key.community}, step, "EXPLAIN QUERY PLAN "+key.text, make([]any, strings.Count(key.text, "?"))...)
			if err != nil {
				return nil, err
			}
			plans[key.text] = strings.Join(steps, "\n")
		}
	}
	return plans, nil
}
