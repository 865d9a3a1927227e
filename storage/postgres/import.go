package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Source is another engine's database with the same tables and columns.
type Source interface {
	// Counts returns how many rows each table has.
	Counts(ctx context.Context) (map[string]int64, error)
	// Rows returns all of a table, with booleans as integers.
	Rows(ctx context.Context, table string) (*sql.Rows, error)
}

// Target is a database that an Import is filling. Its DB reads what has been copied.
type Target struct {
	*DB
	conn *pgx.Conn
}

// Import lets fill copy a relay's data into the database at a URL, which is empty or
// holds only an earlier Import of the same relay. Open refuses the database from now
// until fill succeeds.
func Import(ctx context.Context, url, relayKey string, fill func(*Target) error) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}

	var fillErr error // which need not be about this database
	err = exclusively(ctx, config, func(conn *pgx.Conn) error {
		if err := claim(ctx, conn, relayKey, copying); err != nil {
			return err
		}

		target := &Target{open(config), conn}
		fillErr = errors.Join(fill(target), target.Close())
		if fillErr != nil {
			return fillErr
		}
		return claim(ctx, conn, relayKey, copied)
	})

	return cmp.Or(fillErr, err)
}

// table is one of the relay's tables, as the catalogue has it.
type table struct {
	Name       string
	Booleans   []string
	Identities []string // the columns that number themselves
}

// Copy replaces the rows of every table with the source's in one transaction, counts
// them, and returns the counts. It tells progress of each row.
func (t *Target) Copy(ctx context.Context, source Source, progress func(done, total int64)) (map[string]int64, error) {
	counts, err := source.Counts(ctx)
	if err != nil {
		return nil, err
	}

	// A table is made after those that it refers to.
	rows, _ := t.conn.Query(ctx, `SELECT c.relname, array_agg(a.attname) FILTER (WHERE a.atttypid = 'boolean'::regtype),
			array_agg(a.attname) FILTER (WHERE a.attidentity <> '')
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE c.relnamespace = (SELECT oid FROM pg_namespace
		WHERE nspname = current_schema()) AND c.relkind = 'r' AND c.relname = ANY ($1)
		GROUP BY c.oid, c.relname ORDER BY c.oid`, slices.Collect(maps.Keys(counts)))
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[table])
	if err != nil {
		return nil, err
	}

	var (
		names       []string
		done, total int64
	)
	for name, count := range counts {
		if !slices.ContainsFunc(tables, func(t table) bool { return t.Name == name }) {
			return nil, fmt.Errorf("the table %s is not one of Skep's, and has no place in PostgreSQL", name)
		}
		names = append(names, pgx.Identifier{name}.Sanitize())
		total += count
	}

	err = pgx.BeginFunc(ctx, t.conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL statement_timeout = 0; TRUNCATE `+strings.Join(names, ", ")); err != nil {
			return err
		}

		for _, table := range tables {
			err := table.copy(ctx, tx, source, func() {
				done++
				progress(done, total)
			})
			if err == nil {
				err = table.finish(ctx, tx, counts[table.Name])
			}
			if err != nil {
				return fmt.Errorf("copying the table %s: %w", table.Name, err)
			}
		}

		return nil
	})

	return counts, err
}

func (t table) copy(ctx context.Context, tx pgx.Tx, source Source, tick func()) error {
	rows, err := source.Rows(ctx, t.Name)
	if err != nil {
		return err
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return err
	}

	values := make([]any, len(columns))
	into := make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}

	_, err = tx.CopyFrom(ctx, pgx.Identifier{t.Name}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}

		if err := rows.Scan(into...); err != nil {
			return nil, err
		}

		for i, value := range values {
			if n, integer := value.(int64); integer && slices.Contains(t.Booleans, columns[i]) {
				value = n != 0
			}
			values[i] = stored(value)
		}

		tick()
		return values, nil
	}))
	return err
}

// finish checks a table's count, and readies it for use.
func (t table) finish(ctx context.Context, tx pgx.Tx, want int64) error {
	name := pgx.Identifier{t.Name}.Sanitize()
	var count int64
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM `+name).Scan(&count); err != nil {
		return err
	}
	if count != want {
		return fmt.Errorf("%d of %d rows arrived", count, want)
	}

	for _, column := range t.Identities {
		_, err := tx.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, $2), max(`+pgx.Identifier{column}.Sanitize()+
			`)) FROM `+name, name, column)
		if err != nil {
			return err
		}
	}

	_, err := tx.Exec(ctx, `ANALYZE `+name)
	return err
}
