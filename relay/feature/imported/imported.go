// Package imported is history from a service that has no keys, such as Slack.
//
// Each account there gets a key that stands in for it: it signs the account's name and messages, and
// holds its places in channels. That key is retired from the start, so nobody can come in with it.
// Whoever claims the account's invite becomes its successor.
package imported

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"github.com/skep-relay/skep/relay/feature/agent"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Account is a person or a bot in the other service.
type Account struct {
	Key    string // the key that stands in for it
	Origin string // its id there
	// Role is what its invite admits as. A bot or a deactivated person has none, and gets no invite.
	Role member.Role
}

// Channel says which channel a conversation in the other service became.
type Channel struct {
	Origin  string // its id there
	ID      string
	Private bool  // there
	AsOf    int64 // the date of the latest export that described it
}

// Message says which event a message became. It outlasts the event, so what was deleted stays so.
type Message struct {
	Channel  string
	SentAt   int64 // in microseconds; no two of a channel have the same
	EditedAt int64 // of the latest version that was imported, or 0
	Event    string
}

// Store keeps what a community has imported.
type Store interface {
	// Seed returns the community's seed, or nil.
	Seed() (Seed, error)
	PutSeed(seed Seed) error

	// Account returns the account that a key stands in for, or nil.
	Account(key string) (*Account, error)
	Accounts() ([]Account, error)
	PutAccount(account Account) error

	Channels() ([]Channel, error)
	PutChannel(channel Channel) error

	// Message returns the zero Message for one that was not imported.
	Message(channel string, sentAt int64) (Message, error)
	PutMessage(message Message) error
	// PutAuthor notes that an account has written in a channel, whose guests so learn its name.
	PutAuthor(channel, key string) error
}

// Rules applies an import, and a claim of what it brought.
type Rules struct {
	Agents   agent.Rules
	Channels channel.Rules
	Roster   member.Roster
	Store    Store
	// Erased reports whether a key's data was erased.
	Erased func(key string) (bool, error)
}

// Seed is the secret from which a community's stand-in keys follow, so that each import finds the same.
type Seed []byte

// SeedOf returns a community's seed. The first follows from the relay's key, and so is the same after
// going back to before any import. The import stores it, since that key may be rotated.
func SeedOf(store Store, relayKey *protocol.Signer, communityUUID string) (Seed, error) {
	seed, err := store.Seed()
	if err != nil {
		return nil, err
	}
	if seed != nil {
		return seed, nil
	}
	return derive(relayKey.SecretBytes(), "skep:import-seed:"+communityUUID), nil
}

// Signer returns the key that stands in for the account with that id.
func (s Seed) Signer(origin string) (*protocol.Signer, error) {
	return protocol.ParseSecret(hex.EncodeToString(derive(s, origin)))
}

func derive(secret []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}
