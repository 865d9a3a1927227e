package postgres_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/porttest"
	"github.com/skep-relay/skep/storage/postgres"
	"github.com/skep-relay/skep/storage/postgres/postgrestest"
	"github.com/skep-relay/skep/storage/sqlstore"
	"github.com/skep-relay/skep/storage/storagetest"
)

var relayKey = protocol.NewSigner().Public()

func TestContract(t *testing.T) {
	storagetest.Database(t, func(t *testing.T) store.DB {
		db, err := postgres.Open(t.Context(), postgrestest.URL(t), relayKey)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	})
}

// touch opens a database and closes it.
func touch(t *testing.T, url, key string) error {
	db, err := postgres.Open(t.Context(), url, key)
	if err != nil {
		return err
	}
	return db.Close()
}

func lines(t *testing.T, url, query string) []string {
	t.Helper()
	rows, _ := postgrestest.Connect(t, url).Query(t.Context(), query)
	list, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	return list
}

// contents returns every relation in a schema, with the rows of each table.
func contents(t *testing.T, url string) []string {
	t.Helper()
	return lines(t, url,
		`SELECT relname || CASE relkind WHEN 'r' THEN table_to_xml(oid, TRUE, FALSE, '')::text ELSE '' END
		FROM pg_class WHERE relnamespace = current_schema()::regnamespace ORDER BY 1`)
}

func TestADatabaseThatIsNotThisRelaysIsLeftUntouched(t *testing.T) {
	for name, c := range map[string]struct {
		key, statements string
		want            any
	}{
		"another program's, with the same names": {
			statements: `CREATE TABLE _sqlx_migrations (version BIGINT); CREATE TABLE communities (id UUID);
				CREATE TABLE events (id BYTEA, at DATE) PARTITION BY RANGE (at); INSERT INTO _sqlx_migrations
				VALUES (1)`,
			want: new(*postgres.ForeignError),
		},
		"another program's, with other names": {
			statements: `CREATE TABLE goose_db_version (id INT)`, want: new(*postgres.ForeignError),
		},
		"another relay's": {key: protocol.NewSigner().Public(), want: new(*postgres.KeyError)},
		"a newer Skep's": {
			key: relayKey, statements: `INSERT INTO skep_migrations (version_id, is_applied)
				VALUES (9999, TRUE); UPDATE skep_relay SET state = 'copied'`,
			want: new(*sqlstore.TooNewError),
		},
	} {
		t.Run(name, func(t *testing.T) {
			url := postgrestest.URL(t)
			if c.key != "" {
				require.NoError(t, touch(t, url, c.key))
			}
			postgrestest.Exec(t, url, c.statements)
			before := contents(t, url)
			require.ErrorAs(t, touch(t, url, relayKey), c.want)
			require.ErrorAs(t,
				postgres.Import(t.Context(), url, relayKey, func(*postgres.Target) error { return nil }), c.want)
			require.Equal(t, before, contents(t, url))
		})
	}
}

func TestACopyIsServedOnlyWhenWholeAndReplacedOnlyUntilServed(t *testing.T) {
	url, cut := postgrestest.URL(t), errors.New("cut off")
	fill := func(err error) error {
		return postgres.Import(t.Context(), url, relayKey, func(*postgres.Target) error { return err })
	}
	require.NoError(t, fill(nil))
	require.ErrorIs(t, fill(cut), cut)
	require.ErrorIs(t, touch(t, url, relayKey), postgres.ErrHalfCopied)
	require.NoError(t, fill(nil))
	require.NoError(t, touch(t, url, relayKey))
	require.ErrorIs(t, fill(nil), postgres.ErrServed)
}

func TestMigrationsRunOnceWhenManyStartTogether(t *testing.T) {
	url := postgrestest.URL(t)
	require.Equal(t, map[error]int{nil: 4}, relaytest.Race(4, func() error { return touch(t, url, relayKey) }))
	require.Empty(t,
		lines(t, url, `SELECT version_id::text FROM skep_migrations GROUP BY version_id HAVING count(*) > 1`))
}

func TestAUserWhoMayNotMakeTablesIsToldWhatToDo(t *testing.T) {
	url := postgrestest.URL(t)
	guest := lines(t, url, `SELECT current_schema()`)[0]
	postgrestest.Exec(t, url,
		fmt.Sprintf(`CREATE USER %s PASSWORD '%s'; GRANT USAGE ON SCHEMA %[1]s TO %[1]s`, guest, postgrestest.Password))
	require.ErrorContains(t, touch(t, url+"&user="+guest, relayKey), "the database's owner")
}

func TestNoErrorRepeatsAPassword(t *testing.T) {
	const secret = "hunter2"
	good, nobody := postgrestest.URL(t), porttest.FreeAddress(t)
	for url, want := range map[string]string{
		strings.Replace(good, postgrestest.Password, secret, 1):            "password authentication failed",
		strings.Replace(good, "/postgres?", "/absent?", 1):                 "does not exist",
		"postgres://skep:" + secret + "@" + nobody + "/skep":               "connection refused",
		"postgres://skep@" + nobody + "/skep?password=" + secret:           "connection refused",
		"postgres://skep:" + secret + "@" + nobody + "/skep?sslmode=maybe": "must be a URL",
		"postgres://skep:1/" + secret + "@" + nobody + "/skep":             "must be a URL",
		"postgres://skep:a@" + secret + "@" + nobody + "/skep":             "must be a URL",
		"postgres://skep:" + secret + "%@" + nobody + "/skep":              "must be a URL",
		"postgres://skep:" + secret:                                        "must be a URL",
		"host=127.0.0.1 password=" + secret:                                "must be a URL",
	} {
		err := touch(t, url, relayKey)
		require.ErrorContains(t, err, want, url)
		assert.NotContains(t, err.Error()+postgres.Name(url), secret)
		assert.NotContains(t, err.Error()+postgres.Name(url), postgrestest.Password)
	}
}
