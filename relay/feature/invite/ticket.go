package invite

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// TicketTTL is how long a ticket can be claimed.
const TicketTTL = 15 * time.Minute

// repeatFor is how long the key that spent a ticket can ask for the reply again.
const repeatFor = 7 * 24 * time.Hour

// Ticket is a link into the chat that only the operator can make, and that works once: a rejoin
// link, or the operator's own. Its code is not kept, only the hash.
type Ticket struct {
	Hash      []byte
	Replaces  string // the key that a rejoin link retires; "" admits an admin
	ExpiresAt int64
	ClaimedBy string // the key that spent it, or ""
}

// TicketStore keeps a community's tickets.
type TicketStore interface {
	Put(ticket Ticket) error
	// Get returns the ticket with that hash, or nil.
	Get(hash []byte) (*Ticket, error)
	// Cancel removes the unclaimed rejoin links for a key.
	Cancel(key string) error
	// Prune removes the tickets that have expired by a time.
	Prune(now int64) error
}

// TicketLink is a new ticket, and the only place where its code ever appears.
type TicketLink struct {
	URL       string `json:"url"`
	ExpiresAt int64  `json:"expires_at"`
}

// ErrTicketInvalid refuses a code that is unknown, used or expired.
var ErrTicketInvalid = protocol.Refuse(http.StatusForbidden, "ticket_invalid").
	Because(protocol.CauseInviteInvalid, "Its rejoin or chat link was used before, has expired or is cut short.")

// TicketRules issues and honours tickets. Its writes must be atomic: a refused claim leaves
// the ticket usable only because it is rolled back.
type TicketRules struct {
	member.Roster
	Tickets TicketStore
}

// AdminLink makes a link to the chat at address that admits whoever opens it as an admin.
func (r TicketRules) AdminLink(address string) (TicketLink, error) {
	r.Audit("chat_link_created", r.Community.UUID, audit.Fields{})
	return r.issue("", address+"/chat/#admin=")
}

// RejoinLink makes a link to the chat at address that replaces a member's key. An
// earlier link for that member stops working.
func (r TicketRules) RejoinLink(key, address string) (TicketLink, error) {
	if err := r.checkReplaceable(key); err != nil {
		return TicketLink{}, err
	}
	if err := r.Tickets.Cancel(key); err != nil {
		return TicketLink{}, err
	}
	r.Audit("rejoin_link_created", key, audit.Fields{})
	return r.issue(key, address+"/chat/#rejoin=")
}

func (r TicketRules) issue(replaces, prefix string) (TicketLink, error) {
	if err := r.Tickets.Prune(r.Now.Unix()); err != nil {
		return TicketLink{}, err
	}
	code, expiry := rand.Text(), r.Now.Add(TicketTTL).Unix()
	ticket := Ticket{Hash: Hash(code), Replaces: replaces, ExpiresAt: expiry}
	return TicketLink{prefix + code, expiry}, r.Tickets.Put(ticket)
}

// Claim spends a ticket on the actor, and returns the key that it replaced, if any. An
// actor whose reply was lost gets the same one again, and nothing more happens.
func (r TicketRules) Claim(code string) (former string, err error) {
	ticket, err := r.Tickets.Get(Hash(strings.TrimSpace(code)))
	if err != nil {
		return "", err
	}
	if ticket == nil || ticket.ExpiresAt <= r.Now.Unix() || ticket.ClaimedBy != "" && ticket.ClaimedBy != r.Actor {
		return "", ErrTicketInvalid
	}

	self, err := r.mayEnter(r.Actor)
	if err != nil {
		return "", err
	}

	switch {
	case ticket.ClaimedBy != "" && self.Role == member.None && !settings.Open.Get(r.Settings): // it was removed since
		return "", ErrTicketInvalid
	case ticket.ClaimedBy != "":
		return ticket.Replaces, nil
	}

	ticket.ClaimedBy, ticket.ExpiresAt = r.Actor, r.Now.Add(repeatFor).Unix()
	if err := r.Tickets.Put(*ticket); err != nil {
		return "", err
	}
	if ticket.Replaces == "" {
		return "", r.admitAdmin(self)
	}
	return ticket.Replaces, r.rejoin(self, ticket.Replaces)
}

// mayEnter returns the standing of a key that is neither banned nor retired.
func (r TicketRules) mayEnter(key string) (member.Standing, error) {
	self, err := r.Store.Get(key)
	switch {
	case err != nil:
	case self.Ban.Active(r.Now):
		err = member.ErrBanned.About(key).Because(protocol.CauseBanned, "It is banned.")
	case self.Retired:
		err = protocol.Restricted("this key was retired")
	}
	return self, err
}

func (r TicketRules) admitAdmin(self member.Standing) error {
	if settings.Allowlist.Get(r.Settings) && !self.Allowlisted {
		if err := r.SetAllowlisted(self.Key, true); err != nil {
			return err
		}
	}
	if self.Role == member.Member {
		return r.SetRole(self.Key, member.Admin)
	}
	_, err := r.Add(self.Key, member.Admin)
	return err
}
