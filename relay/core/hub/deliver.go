package hub

import (
	"context"
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// deliver is the live half of the visibility rule; history.Query.Reader is the other.
func (h *Hub) deliver(ctx context.Context, id community.ID, record protocol.Record) {
	room, now := h.room(id), h.env.Clock.Now()
	if record.Expired(now.Unix()) {
		return
	}

	h.round++
	subs, sent := room.index.match(record, h.round), 0
	for _, cited := range record.Cited {
		subs = h.admitted(ctx, channelKey{id, cited}, subs)
	}
	if record.Channel == "" && record.Audience == protocol.Everyone {
		subs = h.withoutStrangers(ctx, id, record, subs)
	}

	h.withReaders(ctx, channelKey{id, record.Channel}, subs, func(sub *subscription, r *readers) {
		pass := sub.session.pass.Load()
		if r.admits(pass) && record.Addresses(pass.Key) && now.Unix() < pass.Expires {
			sub.session.client.Deliver(sub.head, record.Raw)
			sent++
		}
	})

	h.env.Metrics.Deliveries.Add(float64(sent))
}

// admitted returns the subscriptions whose keys may read what points into a channel.
func (h *Hub) admitted(ctx context.Context, key channelKey, subs []*subscription) (kept []*subscription) {
	h.withReaders(ctx, key, subs, func(sub *subscription, r *readers) {
		if r.has(sub.session.pass.Load()) {
			kept = append(kept, sub)
		}
	})
	return kept
}

// withReaders calls f for each subscription. If the readers cannot be read their sockets
// are closed instead, so that they reconnect and miss nothing.
func (h *Hub) withReaders(ctx context.Context, key channelKey, subs []*subscription, f func(*subscription, *readers)) {
	if len(subs) == 0 {
		return
	}

	r, err := h.readersOf(ctx, key, subs)
	for _, sub := range subs {
		if err == nil {
			f(sub, r)
			continue
		}
		sub.session.leave()
		sub.session.client.Expel(err, "")
	}
}

// evict ends the subscriptions that are for one channel alone, where the reader has
// lost access to it or was removed. Wider ones go on without that channel.
func (h *Hub) evict(ctx context.Context, change act.Change) {
	for _, id := range slices.Concat(change.Channels, h.guestsChannels(change)) {
		var subs []*subscription
		for sub := range h.room(change.Community).index[term{"h", id}] {
			if sub.channel == id {
				subs = append(subs, sub)
			}
		}

		h.withReaders(ctx, channelKey{change.Community, id}, subs, func(sub *subscription, r *readers) {
			pass := sub.session.pass.Load()
			removed := slices.ContainsFunc(change.Evictions, func(e act.Eviction) bool {
				return e.Channel == id && (e.Key == pass.Key || e.Key == "")
			})
			if removed || !r.admits(pass) {
				sub.session.end(sub, "restricted: channel access revoked")
			}
		})
	}
}
