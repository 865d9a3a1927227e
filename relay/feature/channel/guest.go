package channel

import (
	"slices"

	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// This file keeps the community's guests, and their agents, to the channels that they were put in
// and to the people there.

// GuestStore is what a Store knows of guests.
type GuestStore interface {
	// GuestsOver is member.GuestsOver.
	GuestsOver(key string) ([]string, error)
	// GuestsIn returns the guests among a channel's members.
	GuestsIn(id string) ([]string, error)
	// Peers returns a guest, its agents, and all who share a channel with it, in no order. A huddle
	// that is over, or the guest's own, does not count, nor does a DM unless inDMs is set.
	// That also adds the imported accounts that wrote in its channels.
	Peers(guest string, inDMs bool) ([]string, error)
	// WroteNear reports whether one of a guest's channels has an event by an author that all there can read.
	WroteNear(author, guest string, now int64) (bool, error)
}

// PersonalKinds say who somebody is, and whether they are there. Of all that others publish outside
// channels, a guest sees only these, and only those of its peers. A profile shows in a DM too, and
// for as long as the guest can read what its author wrote.
var PersonalKinds = []int{
	protocol.KindProfile, protocol.KindPresence, protocol.KindUserStatus, protocol.KindAgentProfile,
	protocol.KindRelays, protocol.KindDMRelays, protocol.KindEmoji, protocol.KindEmojiSet,
}

// CheckGuests returns ErrNoAccess if a guest among a key and its owners is not in a channel. A DM
// is left to its participants, so that a guest's agent can have its own.
func CheckGuests(store Store, c *Channel, key string) error {
	if c.Type == DM {
		return nil
	}

	guests, err := store.GuestsOver(key)
	if err != nil {
		return err
	}

	for _, guest := range guests {
		role, err := store.Role(c.ID, guest)
		if err != nil {
			return err
		}
		if role == None {
			return ErrNoAccess.About(c.ID).Because(protocol.CauseNotInChannel,
				"It is a guest, or a guest's agent, and the guest is not in the channel %.80q.", c.Name)
		}
	}
	return nil
}

// KeepPeers drops, of some keys, those that one of the guests shares no channel with.
func KeepPeers(store Store, guests, keys []string) ([]string, error) {
	for _, guest := range guests {
		peers, err := store.Peers(guest, false)
		if err != nil {
			return nil, err
		}

		slices.Sort(peers)
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			_, found := slices.BinarySearch(peers, key)
			return !found
		})
	}
	return keys, nil
}

// ErrNoSharedChannel refuses a direct message between a guest and anyone but its peers.
var ErrNoSharedChannel = NotForGuests("exchange direct messages with those who share no channel with them")

// NotForGuests refuses a guest, or a guest's agent, what the words say.
func NotForGuests(what string) *protocol.Refusal {
	return protocol.Restricted("guests cannot %s", what).Because(protocol.CauseForbidden, "Guests cannot %s.", what)
}

// CheckReach refuses a key that is a guest's, unless all the others are that guest's peers.
func CheckReach(store Store, key string, others []string) error {
	guests, err := store.GuestsOver(key)
	if err != nil {
		return err
	}

	others = slices.DeleteFunc(slices.Clone(others), func(other string) bool { return other == key })
	peers, err := KeepPeers(store, guests, others)
	if err != nil {
		return err
	}
	if len(peers) < len(others) {
		return ErrNoSharedChannel
	}
	return nil
}

// CheckParty is CheckReach for each of a DM's participants.
func CheckParty(store Store, party []string) error {
	for _, key := range party {
		if err := CheckReach(store, key, party); err != nil {
			return err
		}
	}
	return nil
}

// GuestRoster returns the roster as a key sees it, or nil if it sees the whole. It is signed for
// that key alone, and never stored.
func GuestRoster(store Store, standings member.Store, key string) (*protocol.Draft, error) {
	guests, err := store.GuestsOver(key)
	if len(guests) == 0 {
		return nil, err
	}

	keys, err := store.Peers(guests[0], false)
	if err != nil {
		return nil, err
	}
	if keys, err = KeepPeers(store, guests[1:], keys); err != nil {
		return nil, err
	}

	slices.Sort(keys)
	peers := make([]member.Standing, len(keys))
	for i, peer := range keys {
		if peers[i], err = standings.Get(peer); err != nil {
			return nil, err
		}
	}

	list, err := member.List(standings, peers)
	return &list, err
}

// refuseGuest refuses the actor what the words say, if it is a guest or a guest's agent.
func (r Rules) refuseGuest(what string) error {
	guests, err := r.Store.GuestsOver(r.Actor)
	if len(guests) > 0 {
		return NotForGuests(what)
	}
	return err
}

// checkGuestAdds lets a guest add only its own agents. By adding others it would choose its peers.
func (r Rules) checkGuestAdds(key string) error {
	standing, err := r.Standings.Get(key)
	if err != nil {
		return err
	}
	if key == r.Actor || standing.Owner == r.Actor {
		return nil
	}
	return r.refuseGuest("add people to a channel")
}
