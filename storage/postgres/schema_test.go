package postgres_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/sqlite"
)

// Each side lists the tables that the engines share as t. Search differs by design.
const (
	sqliteTables = `WITH t AS (SELECT name FROM pragma_table_list
		WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> 'goose_db_version') `
	postgresTables = `WITH t AS (SELECT oid, relname AS name FROM pg_class
		WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname NOT LIKE 'skep\_%'
		AND relname <> 'search') `
)

func TestBothEnginesHaveTheSameSchema(t *testing.T) {
	url, path := postgrestest.URL(t), filepath.Join(t.TempDir(), "skep.db")
	require.NoError(t, touch(t, url, relayKey))
	db, err := sqlite.Open(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	file, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer file.Close()

	for name, query := range map[string]struct{ sqlite, postgres string }{
		"columns": {
			`SELECT concat_ws(' ', t.name, c.name, c.type, iif(c."notnull" OR c.pk, 'required', 'optional'))
				FROM t, pragma_table_info(t.name) c`,
			`SELECT concat_ws(' ', t.name, attname,
				CASE atttypid::regtype::text
					|| CASE attcollation WHEN 0 THEN '' ELSE attcollation::regcollation::text END
					WHEN 'bigint' THEN 'INTEGER' WHEN 'boolean' THEN 'INTEGER' WHEN 'text"C"' THEN 'TEXT'
					WHEN 'bytea' THEN 'BLOB' WHEN 'double precision' THEN 'REAL' END,
				CASE WHEN attnotnull THEN 'required' ELSE 'optional' END)
			FROM t JOIN pg_attribute ON attrelid = t.oid WHERE attnum > 0 AND NOT attisdropped`,
		},
		"indexes": {
			`SELECT concat_ws(' ', t.name, (SELECT group_concat(name, ' ' ORDER BY seqno)
				FROM pragma_index_info(i.name)), i."unique", i.partial)
				FROM t, pragma_index_list(t.name) i
			UNION SELECT concat_ws(' ', t.name, group_concat(c.name, ' ' ORDER BY c.pk), 1, 0)
			FROM t, pragma_table_info(t.name) c WHERE c.pk GROUP BY t.name`,
			`SELECT concat_ws(' ', t.name, (
				SELECT string_agg(btrim(pg_get_indexdef(indexrelid, n, FALSE), '"'), ' ' ORDER BY n)
				FROM generate_series(1, indnkeyatts) n),
				indisunique::int, (indpred IS NOT NULL)::int) FROM t JOIN pg_index ON indrelid = t.oid`,
		},
		"references": {
			`SELECT concat_ws(' ', t.name, k."table", k.on_delete) FROM t, pragma_foreign_key_list(t.name) k
				WHERE k.seq = 0`,
			`SELECT concat_ws(' ', t.name, confrelid::regclass,
				CASE confdeltype WHEN 'a' THEN 'NO ACTION' WHEN 'c' THEN 'CASCADE' END)
			FROM t JOIN pg_constraint ON conrelid = t.oid WHERE contype = 'f'`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			rows, err := file.QueryContext(t.Context(), sqliteTables+query.sqlite)
			require.NoError(t, err)
			defer rows.Close()
			var want []string
			for rows.Next() {
				want = append(want, "")
				require.NoError(t, rows.Scan(&want[len(want)-1]))
			}
			require.NoError(t, rows.Err())
			require.NotEmpty(t, want)
			require.ElementsMatch(t, want, lines(t, url, postgresTables+query.postgres))
		})
	}
}
