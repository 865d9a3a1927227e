package hub

import (
	"context"
	"fmt"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// peersKey holds the arguments of channel.Store's Peers.
type peersKey struct {
	community community.ID
	guest     string
	inDMs     bool
}

const maxCachedGuests = 1024

// peersOf returns a guest's peers. Like readersOf, it is only called while changes are applied.
func (h *Hub) peersOf(ctx context.Context, key peersKey) (map[string]bool, error) {
	if cached, found := h.peers.Get(key); found {
		return cached, nil
	}

	keys, err := store.Get(ctx, h.env.DB, key.community, func(tx store.Tx) ([]string, error) {
		return tx.Channels.Peers(key.guest, key.inDMs)
	})
	if err != nil {
		return nil, fmt.Errorf("reading who shares a channel with a guest: %w", err)
	}

	peers := map[string]bool{}
	for _, peer := range keys {
		peers[peer] = true
	}

	h.peers.Add(key, peers)
	return peers, nil
}

// withoutStrangers drops the subscriptions of the guests who may not see an event that is for the
// whole community. If that cannot be told, their sockets are closed.
func (h *Hub) withoutStrangers(
	ctx context.Context, id community.ID, record protocol.Record, subs []*subscription,
) []*subscription {
	return slices.DeleteFunc(subs, func(sub *subscription) bool {
		sees, err := h.seesGlobal(ctx, id, sub.session.pass.Load(), record)
		if err != nil {
			sub.session.leave()
			sub.session.client.Expel(err, "")
		}
		return !sees
	})
}

func (h *Hub) seesGlobal(ctx context.Context, id community.ID, pass *member.Pass, e protocol.Record) (bool, error) {
	for _, guest := range pass.Guests {
		if e.PubKey == pass.Key || e.PubKey == guest {
			continue
		}
		if sees, err := h.guestSees(ctx, id, guest, e); !sees {
			return false, err
		}
	}
	return true, nil
}

// guestSees reports whether a guest sees what somebody else published for the whole community.
func (h *Hub) guestSees(ctx context.Context, id community.ID, guest string, e protocol.Record) (bool, error) {
	if e.Kind == protocol.KindAppData { // the relay's is the community's name and icon, and is never stored
		return e.PubKey == h.env.RelayKey.Public(), nil
	}
	if !slices.Contains(channel.PersonalKinds, e.Kind) {
		return false, nil
	}

	isProfile := e.Kind == protocol.KindProfile
	peers, err := h.peersOf(ctx, peersKey{id, guest, isProfile})
	if err != nil {
		return false, err
	}
	if peers[e.PubKey] || !isProfile {
		return peers[e.PubKey], nil
	}

	return store.Get(ctx, h.env.DB, id, func(tx store.Tx) (bool, error) {
		return tx.Channels.WroteNear(e.PubKey, guest, h.env.Clock.Now().Unix())
	})
}

// guestsChannels returns the channels that are subscribed to by those whom a change may have made guests.
func (h *Hub) guestsChannels(change act.Change) (ids []string) {
	if len(change.Keys) == 0 {
		return nil
	}

	for _, sessions := range h.room(change.Community).sessions {
		for session := range sessions {
			pass := session.pass.Load()
			if !pass.IsGuest() || !slices.ContainsFunc(change.Keys, pass.RestsOn) {
				continue
			}
			for _, sub := range session.subscriptions {
				ids = append(ids, sub.channel)
			}
		}
	}

	slices.Sort(ids)
	return slices.Compact(ids)
}
