// Package store is the seam between the relay and its database: a transaction is
// a struct of the features' own small stores.
package store

import (
	"context"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/feature/imported"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/feature/reminder"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// Tx is one community's data inside one transaction. Its stores are bound to that
// community and to the transaction's context, and are for one goroutine.
type Tx struct {
	Communities community.Store
	Members     member.Store
	Invites     invite.Store
	Tickets     invite.TicketStore
	Events      history.Store
	Renewals    history.Renewals
	Channels    channel.Store
	Threads     message.Store
	Handles     profile.Store
	Files       media.Store
	Workflows   workflow.Store
	Upgrades    Upgrades
	AuditLog    audit.Store

	Repositories git.Store
	Reminders    reminder.Store
	Moderation   moderation.Store
	Imports      imported.Store
	Push         notification.Store
	Erasures     erasure.Store

	Replicas Replicas
}

// Replicas keeps what replicas have in common, for all communities. Only a database that
// can have replicas has it.
type Replicas interface {
	// Latest returns the number of the latest commit that they must hear of.
	Latest() (int64, error)
	SetLatest(number int64) error
	// Settings returns the operator's settings, as text by name.
	Settings() (map[string]string, error)
	SetSettings(map[string]string) error
}

// DB is a database that the relay can run on.
type DB interface {
	// Read runs f on a snapshot. Connections are few: f must not wait for the
	// network, or start another read.
	Read(ctx context.Context, id community.ID, f func(Tx) error) error
	// Begin starts a batch of writes. Only package ingest calls it, one at a time.
	Begin(ctx context.Context) (Batch, error)
	// Scrub overwrites the bytes of the rows that were deleted, as far as the engine allows.
	// Writes go on meanwhile, except while SQLite, to miss no byte, has to rewrite its file.
	Scrub(ctx context.Context, rewrite bool) error
}

// Batch is one write transaction that many writes share, and so one sync to disk.
type Batch interface {
	// In returns a community's stores.
	In(id community.ID) Tx
	// Step runs a write that only fails before it has changed anything, which
	// needs no savepoint. If it fails later after all, the batch is spoiled.
	Step(f func() error) error
	// Atomically runs a write whose changes are undone if it fails.
	Atomically(f func() error) error
	// Commit ends the batch. It returns nil only once all of it is on disk; a
	// spoiled batch is rolled back.
	Commit() error
}

// Get is Read for a function that returns a value.
func Get[T any](ctx context.Context, db DB, id community.ID, f func(Tx) (T, error)) (value T, err error) {
	err = db.Read(ctx, id, func(tx Tx) error {
		value, err = f(tx)
		return err
	})
	return value, err
}

// Communities returns every community of a database, oldest first.
func Communities(ctx context.Context, db DB) ([]community.Community, error) {
	return Get(ctx, db, 0, func(tx Tx) ([]community.Community, error) { return tx.Communities.All() })
}
