package channel

import (
	"crypto/subtle"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// A channel's invite is its stored kind 9009, which only its author can read. So it
// ends as any event does: by a deletion, or by its expiration tag.

// maxInvites is how many of a channel's latest invites work.
const maxInvites = 100

var (
	errPrivate = protocol.Refuse(http.StatusBadRequest, "restricted: channel is private")
	// ErrAlreadyMember is NIP-29's answer to a second join.
	ErrAlreadyMember = protocol.Duplicate("already a member")
)

// CreateInvite carries out kind 9009.
func (r Rules) CreateInvite() error {
	c, rights, err := r.Rights()
	switch {
	case err != nil:
		return err
	case !rights.Role.Elevated():
		return protocol.Restricted("only a channel's owners and admins may create its invites")
	case r.Event.Tag("code") == "":
		return protocol.Invalid("missing code tag")
	}

	if err := r.refuseGuest("invite to channels"); err != nil {
		return err
	}

	r.Audit("channel_invite_created", c.ID, audit.Fields{})
	return nil
}

// invitedTo returns the channel of a kind 9021 whose code opens it. A wrong code and a
// missing channel get the same refusal.
func (r Rules) invitedTo() (*Channel, error) {
	c, err := Live(r.Store, r.Event.Channel)
	if err != nil {
		return nil, err
	}

	code := r.Event.Tag("code")
	if c == nil || c.Type == DM || code == "" {
		return nil, errPrivate
	}

	filter := protocol.Tagged("h", c.ID, protocol.KindChannelInvite)
	invites, err := history.Entries(r.Events, filter, maxInvites)
	if err != nil {
		return nil, err
	}

	at := slices.IndexFunc(invites, func(invite *history.Entry) bool {
		return subtle.ConstantTimeCompare([]byte(invite.Tag("code")), []byte(code)) == 1
	})
	if at < 0 {
		return nil, errPrivate
	}
	return c, r.checkInvite(invites[at])
}

// checkInvite refuses an invite that has outlived its maker's role, or that would let
// back in someone who has been removed since, even through an agent.
func (r Rules) checkInvite(invite *history.Entry) error {
	role, err := r.Store.Role(invite.Channel, invite.PubKey)
	if err != nil {
		return err
	}
	guests, err := r.Store.GuestsOver(invite.PubKey)
	if err != nil {
		return err
	}
	if !role.Elevated() || len(guests) > 0 || invite.Expired(r.Now.Unix()) {
		return errPrivate
	}

	var keys []string
	for key := r.Actor; key != "" && !slices.Contains(keys, key); {
		keys = append(keys, key)
		standing, err := r.Standings.Get(key)
		if err != nil {
			return err
		}
		key = standing.Owner
	}

	removals, err := r.Events.Find(history.Query{Max: protocol.MaxLimit, Filter: protocol.Filter{
		Kinds: []int{protocol.KindRemoveUser}, Tags: map[string][]string{"h": {invite.Channel}, "p": keys},
	}})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(removals, func(removal history.Hit) bool { return removal.Seq > invite.Seq }) {
		return errPrivate
	}
	return nil
}
