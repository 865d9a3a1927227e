// Package erasure decides what is taken out of history for good: all of a person's data, one
// message, or the messages that have outlived their retention. Package eraser does the work.
package erasure

import (
	"net/http"

	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

// Erasure is the decision that a key's data, or one event, goes. It is kept for good, so that
// neither a restore, an import nor a copy that is sent again brings that back.
type Erasure struct {
	Subject string // a key, or an event's id
	OfEvent bool
	Until   int64 // what the key signed or uploaded up to this time goes
}

// Store keeps a community's erasures and its retention.
type Store interface {
	// Get returns the erasure of a key or an event, or nil.
	Get(subject string) (*Erasure, error)
	// Put saves an erasure as pending.
	Put(e Erasure) error
	All() ([]Erasure, error)
	Pending() ([]Erasure, error)
	// Finish ends the pending of an erasure, unless a later one has taken its place.
	Finish(e Erasure) error

	// FormerRelayKeys returns the keys that the audit log says the relay had before.
	FormerRelayKeys() ([]string, error)
	// Uploads returns the files that a key has uploaded, of those that were there by a time.
	Uploads(key string, until int64) ([]media.File, error)
	// Disown forgets that a key uploaded a file, and reports whether another has too. That one gets it.
	Disown(sha256, key string) (shared bool, err error)
	// Forget deletes what is left of a key after its events and files: its damaged events, which no
	// query finds, and what it has written elsewhere.
	Forget(e Erasure) error

	Retention() (Retention, error)
	// SetRetention sets the days of a channel, or with "" of the community. Nil takes them away.
	SetRetention(channel string, days *int) error
}

// ErrErased refuses an event that was erased.
var ErrErased = protocol.Refuse(http.StatusForbidden, "blocked: it was erased from this relay")

// CheckKeys refuses an event whose author's data was erased after it was signed, and a gift
// wrap whose recipient's was.
func CheckKeys(store Store, e *protocol.Event) error {
	key := e.PubKey
	if e.Kind == protocol.KindGiftWrap {
		key = e.Tag("p")
	}

	erased, err := store.Get(key)
	if err != nil {
		return err
	}
	if erased != nil && !erased.OfEvent && e.Time() <= erased.Until {
		return ErrErased
	}
	return nil
}

// CheckImported is CheckKeys for an event from the past, which may also have been erased by itself.
func CheckImported(store Store, e *protocol.Event) error {
	erased, err := store.Get(e.ID)
	if err != nil {
		return err
	}
	if erased != nil {
		return ErrErased
	}

	return CheckKeys(store, e)
}
