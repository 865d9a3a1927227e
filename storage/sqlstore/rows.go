package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// row returns where each column of a query goes in a T.
type row[T any] func(*T) []any

// column is the row of a query with one column.
func column[T any](value *T) []any { return []any{value} }

// hexColumn is column for an id or a key.
func hexColumn(value *string) []any { return []any{hexed{value}} }

// all returns every row of a query.
func all[T any](h handle, into row[T], text string, args ...any) (values []T, err error) {
	err = h.run(text, func(stmt *sql.Stmt) error {
		rows, err := stmt.QueryContext(context.Background(), args...)
		if err != nil {
			return err
		}
		defer rows.Close()

		var value, zero T
		for fields := into(&value); rows.Next(); value = zero {
			if err := rows.Scan(fields...); err != nil {
				return err
			}
			values = append(values, value)
		}

		return rows.Err()
	})
	return values, err
}

// first returns the first row of a query, or nil.
func first[T any](h handle, into row[T], text string, args ...any) (*T, error) {
	return firstOf(all(h, into, text, args...))
}

func firstOf[T any](values []T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, nil
	}
	return &values[0], nil
}

// one returns the first row of a query, or the zero T.
func one[T any](h handle, into row[T], text string, args ...any) (T, error) {
	return oneOf(all(h, into, text, args...))
}

func oneOf[T any](values []T, err error) (value T, _ error) {
	found, err := firstOf(values, err)
	if found == nil {
		return value, err
	}
	return *found, nil
}

// pairs returns the rows of a query with two columns, by the first.
func pairs[V any](h handle, text string, args ...any) (map[string]V, error) {
	type pair struct {
		key   string
		value V
	}

	rows, err := all(h, func(p *pair) []any { return []any{&p.key, &p.value} }, text, args...)

	byKey := map[string]V{}
	for _, p := range rows {
		byKey[p.key] = p.value
	}
	return byKey, err
}

type memoKey struct {
	statementKey
	args [2]string
}

// recall is all for the lookups that every message makes, with up to two arguments. A
// batch of messages from a few keys in a few channels then makes each only once.
func recall[T any](h handle, into row[T], text string, args ...string) ([]T, error) {
	key := memoKey{statementKey: statementKey{h.community, text}}
	copy(key.args[:], args)
	values, known := h.memo[key].([]T)
	if !known {
		var err error
		if values, err = all(h, into, text, arguments(args, strings.Clone)...); err != nil {
			return nil, err
		}
		h.memo[key] = values
	}

	return slices.Clone(values), h.failure
}

// upsert returns a statement that saves a row of a community's table. The columns are
// those of its arguments, and the first keys of them identify the row.
func upsert(table, columns string, keys int) string {
	names := strings.Fields(strings.ReplaceAll(columns, ",", " "))
	updates := make([]string, 0, len(names))
	for _, name := range names[keys:] {
		updates = append(updates, name+" = excluded."+name)
	}

	return fmt.Sprintf("INSERT INTO %s (community, %s) VALUES (:community%s) ON CONFLICT (%s) DO UPDATE SET %s",
		table, columns, strings.Repeat(", ?", len(names)),
		strings.Join(append([]string{"community"}, names[:keys]...), ", "), strings.Join(updates, ", "))
}
