package postgres

import (
	"bytes"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/skep-relay/skep/relay/protocol"
)

// Keys is what a database holds of its relay's keys.
type Keys struct {
	// Relay is the relay's public key, or "" if the database is empty.
	Relay string
	// SealedHost is the host key, sealed with the relay key. Every rotation changes it.
	SealedHost []byte
	Rotations
}

// Rotations is what replicas must know of former keys.
type Rotations struct {
	FormerRelay []string `json:"former_relay_pubkeys,omitempty"`
	FormerHost  []string `json:"former_host_pubkeys,omitempty"`
	// Handovers holds recent relay keys, oldest first, each sealed with the one before.
	Handovers [][]byte `json:"handovers,omitempty"`
}

// selectKeys also reads a database that is yet to be given the column of rotations.
const selectKeys = `SELECT pubkey, host_key, coalesce(to_jsonb(r) ->> 'rotations', '{}')::jsonb FROM skep_relay r`

func scanKeys(ctx context.Context, conn *pgx.Conn) (keys Keys, err error) {
	err = conn.QueryRow(ctx, selectKeys).Scan(&keys.Relay, &keys.SealedHost, &keys.Rotations)
	return keys, err
}

// ReadKeys returns the Keys of the database at a URL. It only reads.
func ReadKeys(ctx context.Context, url string) (keys Keys, _ error) {
	config, err := parseURL(url)
	if err != nil {
		return Keys{}, err
	}

	err = exclusively(ctx, config, func(conn *pgx.Conn) error {
		owner, _, err := inspect(ctx, conn)
		if err != nil {
			return err
		}
		if owner != "" {
			keys, err = scanKeys(ctx, conn)
		}
		return err
	})

	return keys, err
}

// SealedHost returns that of the database's Keys.
func (db *DB) SealedHost(ctx context.Context) (sealed []byte, err error) {
	err = db.counter.QueryRowContext(ctx, `SELECT host_key FROM skep_relay`).Scan(&sealed)
	return sealed, err
}

// ChangeKeys changes the Keys of the database at a URL, between two of the replicas'
// writes. A rotation counts as a commit that none of them has heard of, so each reads
// everything anew before it writes or answers again.
func ChangeKeys(ctx context.Context, url string, change func(*Keys) error) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}

	return exclusively(ctx, config, func(conn *pgx.Conn) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `SET LOCAL synchronous_commit = on; `+writeLock); err != nil {
				return err
			}

			keys, err := scanKeys(ctx, conn)
			if err != nil {
				return err
			}

			before := keys.SealedHost
			if err := change(&keys); err != nil {
				return err
			}

			_, err = tx.Exec(ctx, `UPDATE skep_relay
				SET pubkey = $1, host_key = $2, rotations = $3, commits = commits + $4::boolean::int`,
				keys.Relay, keys.SealedHost, protocol.JSON(keys.Rotations), !bytes.Equal(before, keys.SealedHost))
			return err
		})
	})
}
