// Package hub delivers events to live subscriptions, and keeps each open socket's
// access in step with the database. It only ever enqueues, so no reader can hold
// up the writer or another reader.
package hub

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Client is the far end of a session. The hub calls it with locks held: its
// methods must not block, or call the hub.
type Client interface {
	// Host returns the host by which it reached the relay.
	Host() string
	// Deliver sends an EVENT message, given as protocol.EventHead and an event's
	// Raw. Both are shared, and must not be changed.
	Deliver(head, raw []byte)
	// Unsubscribed says that the relay ended a subscription, and why.
	Unsubscribed(subscription, text string)
	// Expel ends the connection. Cause is the id of the event behind it, or "".
	Expel(reason error, cause string)
}

// Hub holds every session of a relay.
type Hub struct {
	env *env.Env

	sockets, filters admission.Pool // what each member holds: sessions, and bytes of subscriptions

	// admitting is held to read while a session is admitted and added, and to write
	// while changes are applied. So a session either is admitted after a change, or
	// is there to be checked by it. It also guards readers and peers, and is taken before mu.
	admitting sync.RWMutex
	readers   *simplelru.LRU[channelKey, *readers]
	peers     *simplelru.LRU[peersKey, map[string]bool]

	mu    sync.Mutex // guards the rooms, and the subscriptions of their sessions
	rooms map[community.ID]*room
	round uint64 // counts deliveries; see subscription.round
}

// room is one community's part of the hub.
type room struct {
	sessions map[string]map[*Session]struct{} // by key
	presence map[string]presence              // only of keys that have a session, here or on another replica
	absent   []string                         // keys whose presence has ended, which other replicas have yet to hear
	index    index
}

// New returns an empty hub.
func New(e *env.Env) *Hub {
	readers, _ := simplelru.NewLRU[channelKey, *readers](maxCachedChannels, nil)
	peers, _ := simplelru.NewLRU[peersKey, map[string]bool](maxCachedGuests, nil)
	return &Hub{env: e, readers: readers, peers: peers, rooms: map[community.ID]*room{}}
}

func (h *Hub) room(id community.ID) *room {
	r := h.rooms[id]
	if r == nil {
		r = &room{sessions: map[string]map[*Session]struct{}{}, presence: map[string]presence{}, index: index{}}
		h.rooms[id] = r
	}
	return r
}

func (h *Hub) admit(ctx context.Context, id community.ID, caller auth.Identity) (member.Pass, error) {
	if h.env.Directory.Get(id) == nil {
		return member.Pass{}, community.ErrUnknownHost
	}

	return store.Get(ctx, h.env.DB, id, func(tx store.Tx) (member.Pass, error) {
		return h.env.Membership(tx.Members, h.env.Clock.Now()).Admit(caller)
	})
}

// Sessions returns a community's sessions, in no order.
func (h *Hub) Sessions(id community.ID) []*Session {
	h.mu.Lock()
	defer h.mu.Unlock()

	var all []*Session
	for _, sessions := range h.room(id).sessions {
		for session := range sessions {
			all = append(all, session)
		}
	}

	return all
}

// Apply puts one commit's changes in force. Access changes first, so that nothing in
// the commit reaches a key that the commit shut out.
func (h *Hub) Apply(ctx context.Context, changes []act.Change) {
	h.admitting.Lock()
	defer h.admitting.Unlock()

	for _, change := range changes {
		for _, id := range change.Channels {
			h.readers.Remove(channelKey{change.Community, id})
		}
		if len(change.Channels)+len(change.Keys) > 0 {
			h.peers.Purge()
		}
		if change.Directory {
			h.closeDeleted()
		}
		if len(change.Keys) > 0 {
			h.readmit(ctx, change.Community, change.Cause, func(pass member.Pass) bool {
				return slices.ContainsFunc(change.Keys, pass.RestsOn)
			})
		}
	}

	h.mu.Lock()
	defer h.mu.Unlock()

	for _, change := range changes {
		h.notePresence(change)
		for _, record := range change.Records {
			h.deliver(ctx, change.Community, record)
		}
		h.evict(ctx, change)
		h.signal(change)
	}
}

// signal wakes those who wait for such a change.
func (h *Hub) signal(change act.Change) {
	if change.Managed {
		h.env.Managed.Fire()
	}

	// Presence and typing go on while nobody writes, and store nothing.
	passing := len(change.Records) == 1 && change.Records[0].ID == change.Cause &&
		protocol.IsEphemeral(change.Records[0].Kind)
	if !passing {
		h.env.Stored.Fire()
	}
}

// closeDeleted ends the sessions of communities that are gone.
func (h *Hub) closeDeleted() {
	h.mu.Lock()
	ids := slices.Collect(maps.Keys(h.rooms))
	h.mu.Unlock()

	for _, id := range ids {
		if h.env.Directory.Get(id) != nil {
			continue
		}
		for _, session := range h.Sessions(id) {
			session.expel(community.ErrUnknownHost, "")
		}
	}
}

// Forget drops what the hub has read from the database, after changes that it may have missed.
func (h *Hub) Forget() {
	h.admitting.Lock()
	defer h.admitting.Unlock()
	h.readers.Purge()
	h.peers.Purge()
	h.env.Managed.Fire()
}

// Readmit checks every session against the present settings.
func (h *Hub) Readmit(ctx context.Context) {
	h.admitting.Lock()
	defer h.admitting.Unlock()
	for _, c := range h.env.Directory.All() {
		h.readmit(ctx, c.ID, "", func(member.Pass) bool { return true })
	}
}

// readmit issues new passes to the sessions concerned. One that cannot be issued,
// for whatever reason, ends its session.
func (h *Hub) readmit(ctx context.Context, id community.ID, cause string, concerned func(member.Pass) bool) {
	for _, session := range h.Sessions(id) {
		if old := session.Pass(); concerned(old) {
			if pass, err := h.admit(ctx, id, old.Identity); err != nil {
				session.expel(err, cause)
			} else {
				session.setPass(pass)
			}
		}
	}
}
