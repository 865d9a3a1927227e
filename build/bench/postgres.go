package main

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/skep-relay/skep/relay/base/community"
)

// newSchema makes an empty schema in a PostgreSQL, and returns the URL that leads to it.
func newSchema(ctx context.Context, server string) (database string, drop func(), _ error) {
	u, err := url.Parse(server)
	if err != nil {
		return "", nil, errors.New("-postgres is not a URL")
	}
	if !(community.Address{Host: u.Host}).IsLoopback() {
		return "", nil, errors.New("want a postgres:// URL on loopback: this load is for your own machine")
	}

	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return "", nil, err
	}
	schema, query := "bench_"+strings.ToLower(rand.Text()), u.Query()
	drop = func() {
		ctx := context.WithoutCancel(ctx)
		_, _ = conn.Exec(ctx, "DROP SCHEMA "+schema+" CASCADE")
		_ = conn.Close(ctx)
	}
	if _, err := conn.Exec(ctx, "CREATE SCHEMA "+schema); err != nil {
		drop()
		return "", nil, err
	}

	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u.String(), drop, nil
}
