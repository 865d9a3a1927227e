// Package notification is Web Push as members see it: the browsers that they have
// subscribed, which messages those are told of, and what they are told.
package notification

import (
	"crypto/ecdh"
	"encoding/base64"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// MaxSubscriptions is how many browsers one key has. Another takes the place of the stalest.
	MaxSubscriptions = 10

	maxEndpoint = 2048
	maxLevels   = 1000
	authBytes   = 16
)

// Subscription is a browser's PushSubscription, in its JSON form, and whose it is.
type Subscription struct {
	Endpoint string `json:"endpoint"` // a secret: its path goes into no log
	Keys     Keys   `json:"keys"`
	Levels

	Member    string `json:"-"`
	RenewedAt int64  `json:"-"`
}

// Keys are what a push is encrypted to, in base64url.
type Keys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// Levels lists the channels that a member has set to other than "mentions". Clients keep
// these encrypted, so the relay has to be told.
type Levels struct {
	All   []string `json:"all"`
	Muted []string `json:"muted"`
}

// Store keeps a community's subscriptions.
type Store interface {
	// Put saves a subscription, in place of any with its endpoint.
	Put(sub Subscription) error
	// Get returns the subscription with an endpoint, or nil.
	Get(endpoint string) (*Subscription, error)
	All() ([]Subscription, error)
	// Of returns a key's subscriptions, the last renewed first.
	Of(key string) ([]Subscription, error)
	Drop(key, endpoint string) error
	DropAll(key string) error
}

// Subscribe saves or renews a subscription. Allowed are the hosts that need not be public.
func Subscribe(store Store, sub Subscription, allowed outbound.Allowed) error {
	if err := checkEndpoint(sub.Endpoint, allowed); err != nil {
		return err
	}
	if err := sub.Keys.check(); err != nil {
		return err
	}
	if err := sub.check(); err != nil {
		return err
	}

	others, err := store.Of(sub.Member)
	if err != nil {
		return err
	}

	others = slices.DeleteFunc(others, func(other Subscription) bool { return other.Endpoint == sub.Endpoint })
	if len(others) >= MaxSubscriptions {
		if err := store.Drop(sub.Member, others[len(others)-1].Endpoint); err != nil {
			return err
		}
	}

	return store.Put(sub)
}

// SetLevels gives all of a key's browsers the same levels, so that a choice made in one
// holds for those that are closed.
func SetLevels(store Store, key string, levels Levels) error {
	if err := levels.check(); err != nil {
		return err
	}

	subs, err := store.Of(key)
	if err != nil {
		return err
	}

	for _, sub := range subs {
		sub.Levels = levels
		if err := store.Put(sub); err != nil {
			return err
		}
	}
	return nil
}

// checkEndpoint refuses early what could never be called. A name is judged when it is dialled.
func checkEndpoint(endpoint string, allowed outbound.Allowed) error {
	malformed := protocol.Invalid("endpoint must be an https URL of at most %d bytes", maxEndpoint)
	if len(endpoint) > maxEndpoint || strings.ContainsFunc(endpoint, unicode.IsControl) {
		return malformed
	}

	u, err := url.Parse(endpoint)
	if err != nil {
		return malformed
	}
	if allowed.Has(u.Hostname(), u.Port()) {
		return nil
	}
	if u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return malformed
	}

	addr, _ := netip.ParseAddr(u.Hostname()) // a name gives none
	if addr.IsValid() && !outbound.IsPublic(addr) {
		return protocol.Invalid("endpoint must be at a public address")
	}
	return nil
}

func (k Keys) check() error {
	if _, err := ecdh.P256().NewPublicKey(decodeKey(k.P256dh)); err != nil {
		return protocol.Invalid("keys.p256dh must be a P-256 public key in base64url")
	}
	if len(decodeKey(k.Auth)) != authBytes {
		return protocol.Invalid("keys.auth must be %d bytes in base64url", authBytes)
	}
	return nil
}

// decodeKey returns nil for text that is not base64url.
func decodeKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil
	}
	return key
}

func (l Levels) check() error {
	ids := slices.Concat(l.All, l.Muted)
	if len(ids) > maxLevels {
		return protocol.Invalid("all and muted name more than %d channels", maxLevels)
	}
	if slices.ContainsFunc(ids, func(id string) bool { return id == "" || protocol.ChannelID(id) != id }) {
		return protocol.Invalid("all and muted must hold channel ids")
	}
	return nil
}
