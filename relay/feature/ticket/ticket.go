// Package ticket is the two ways into the browser chat that only the operator can
// open: the rejoin link, which puts a new key in the place of a member's lost one, and
// the operator's own link, which admits a key as an admin. Each works once.
package ticket

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// TTL is how long a ticket can be claimed.
const TTL = 15 * time.Minute

// repeatFor is how long the key that spent a ticket can ask for the reply again.
const repeatFor = 7 * 24 * time.Hour

// Ticket is what is kept of a link. Its code is not, only the hash.
type Ticket struct {
	Hash      []byte
	Replaces  string // the key that a rejoin link retires; "" admits an admin
	ExpiresAt int64
	ClaimedBy string // the key that spent it, or ""
}

// Store keeps a community's tickets.
type Store interface {
	Put(ticket Ticket) error
	// Get returns the ticket with that hash, or nil.
	Get(hash []byte) (*Ticket, error)
	// Cancel removes the unclaimed rejoin links for a key.
	Cancel(key string) error
	// Prune removes the tickets that have expired by a time.
	Prune(now int64) error
}

// Link is a new ticket, and the only place where its code ever appears.
type Link struct {
	URL       string `json:"url"`
	ExpiresAt int64  `json:"expires_at"`
}

// ErrInvalid refuses a code that is unknown, used or expired.
var ErrInvalid = protocol.Refuse(http.StatusForbidden, "ticket_invalid").
	Because(protocol.CauseInviteInvalid, "Its rejoin or chat link was used before, has expired or is cut short.")

// Rules issues and honours tickets. Its writes must be atomic: a refused claim leaves
// the ticket usable only because it is rolled back.
type Rules struct {
	member.Roster
	Tickets Store
}

// AdminLink makes a link to the chat at address that admits whoever opens it as an admin.
func (b Rules) AdminLink(address string) (Link, error) {
	b.Audit("chat_link_created", b.Community.UUID, audit.Fields{})
	return b.issue("", address+"/chat/#admin=")
}

// RejoinLink makes a link to the chat at address that replaces a member's key. An
// earlier link for that member stops working.
func (b Rules) RejoinLink(key, address string) (Link, error) {
	if err := b.checkReplaceable(key); err != nil {
		return Link{}, err
	}
	if err := b.Tickets.Cancel(key); err != nil {
		return Link{}, err
	}
	b.Audit("rejoin_link_created", key, audit.Fields{})
	return b.issue(key, address+"/chat/#rejoin=")
}

func (b Rules) issue(replaces, prefix string) (Link, error) {
	if err := b.Tickets.Prune(b.Now.Unix()); err != nil {
		return Link{}, err
	}
	code, expiry := rand.Text(), b.Now.Add(TTL).Unix()
	return Link{prefix + code, expiry}, b.Tickets.Put(Ticket{Hash: invite.Hash(code), Replaces: replaces, ExpiresAt: expiry})
}

// Claim spends a ticket on the actor, and returns the key that it replaced, if any. An
// actor whose reply was lost gets the same one again, and nothing more happens.
func (b Rules) Claim(code string) (former string, err error) {
	ticket, err := b.Tickets.Get(invite.Hash(strings.TrimSpace(code)))
	if err != nil {
		return "", err
	}
	if ticket == nil || ticket.ExpiresAt <= b.Now.Unix() || ticket.ClaimedBy != "" && ticket.ClaimedBy != b.Actor {
		return "", ErrInvalid
	}

	self, err := b.Store.Get(b.Actor)
	switch {
	case err != nil:
		return "", err
	case self.Ban.Active(b.Now):
		return "", member.ErrBanned.About(b.Actor).Because(protocol.CauseBanned, "It is banned.")
	case self.Retired:
		return "", protocol.Restricted("this key was retired")
	case ticket.ClaimedBy != "" && self.Role == member.None && !b.Settings.Open: // it was removed since
		return "", ErrInvalid
	case ticket.ClaimedBy != "":
		return ticket.Replaces, nil
	}

	ticket.ClaimedBy, ticket.ExpiresAt = b.Actor, b.Now.Add(repeatFor).Unix()
	if err := b.Tickets.Put(*ticket); err != nil {
		return "", err
	}
	if ticket.Replaces == "" {
		return "", b.admitAdmin(self)
	}
	return ticket.Replaces, b.rejoin(self, ticket.Replaces)
}

func (b Rules) admitAdmin(self member.Standing) error {
	if b.Settings.Allowlist && !self.Allowlisted {
		if err := b.SetAllowlisted(self.Key, true); err != nil {
			return err
		}
	}
	if self.Role == member.Member {
		return b.SetRole(self.Key, member.Admin)
	}
	_, err := b.Add(self.Key, member.Admin)
	return err
}
