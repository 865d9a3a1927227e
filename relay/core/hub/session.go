package hub

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Session is an admitted connection.
type Session struct {
	hub       *Hub
	community community.ID
	client    Client
	member    string // whose share it uses
	pass      atomic.Pointer[member.Pass]

	// Guarded by hub.mu.
	subscriptions map[string]*subscription // nil once the session has left
	weight        int                      // of all its subscriptions
	expiry        clockwork.Timer
}

// maxWeight is the memory that one session's filters may hold, in bytes.
const maxWeight = 4 << 20

// filterMemory bounds that of all sessions.
var filterMemory = admission.Bound{All: 512 << 20, Each: 32 << 20}

// socketShares gives a member a tenth of the relay's sockets, or 64 if that is more.
func socketShares(maxConnections int) admission.Bound {
	all := int64(maxConnections)
	return admission.Bound{All: all, Each: max(all/10, 64)}
}

// ErrNoShare refuses a session to a member who holds its share of them.
var ErrNoShare = protocol.Refuse(http.StatusTooManyRequests, "rate-limited: too many connections of one member").
	Because(protocol.CauseQuota, "With its owner or its agents, it holds all the sockets that one member may.")

// The refusals of a subscription.
var (
	ErrTooMany = protocol.Refuse(http.StatusBadRequest, "error: too many subscriptions")
	ErrNoScope = protocol.Restricted("insufficient scope")
)

// Join admits a caller, and keeps that admission current until Leave.
func (h *Hub) Join(ctx context.Context, id community.ID, caller auth.Identity, client Client) (*Session, error) {
	h.admitting.RLock()
	defer h.admitting.RUnlock()

	pass, err := h.admit(ctx, id, caller)
	if err != nil {
		return nil, err
	}

	if !h.sockets.Take(pass.Member(), 1, socketShares(settings.MaxConnections.Get(h.env.Settings.Load()))) {
		return nil, ErrNoShare.By(pass.Key)
	}

	s := &Session{
		hub: h, community: id, client: client, member: pass.Member(), subscriptions: map[string]*subscription{},
	}

	s.setPass(pass)
	h.mu.Lock()
	defer h.mu.Unlock()

	sessions := h.room(id).sessions
	if sessions[caller.Key] == nil {
		sessions[caller.Key] = map[*Session]struct{}{}
	}

	sessions[caller.Key][s] = struct{}{}
	h.env.Managed.Fire()
	return s, nil
}

// Pass returns what the session may do now.
func (s *Session) Pass() member.Pass { return *s.pass.Load() }

// Client returns the session's far end.
func (s *Session) Client() Client { return s.client }

func (s *Session) setPass(pass member.Pass) {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()

	s.pass.Store(&pass)
	if !pass.Scopes.Has(auth.MessagesRead) {
		for _, sub := range s.subscriptions {
			s.end(sub, ErrNoScope.Text)
		}
	}
	if s.expiry != nil {
		s.expiry.Stop()
	}

	if pass.Expires != auth.Forever && s.subscriptions != nil {
		clock := s.hub.env.Clock
		s.expiry = clock.AfterFunc(clock.Until(time.Unix(pass.Expires, 0)), func() { s.expel(s.expired(), "") })
	}
}

func (s *Session) expired() error {
	return member.ErrNotMember.By(s.Pass().Key).Because(protocol.CauseBadAttestation, "Its owner's tag has expired.")
}

// Check refuses a session whose owner's tag has run out. A timer ends such a
// session too, but timers stand still while a laptop sleeps.
func (s *Session) Check() error {
	if s.hub.env.Clock.Now().Unix() >= s.Pass().Expires {
		return s.expired()
	}
	return nil
}

func (s *Session) expel(reason error, cause string) {
	s.Leave()
	s.client.Expel(reason, cause)
}

// Leave ends the session and its subscriptions. It may be called more than once.
func (s *Session) Leave() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	s.leave()
}

func (s *Session) leave() {
	if s.subscriptions != nil {
		s.hub.sockets.Release(s.member, 1)
		s.hub.env.Managed.Fire()
	}

	for _, sub := range s.subscriptions {
		s.remove(sub)
	}

	s.subscriptions = nil
	if s.expiry != nil {
		s.expiry.Stop()
	}

	room, key := s.hub.room(s.community), s.Pass().Key
	delete(room.sessions[key], s)
	if len(room.sessions[key]) == 0 {
		delete(room.sessions, key)
		s.hub.endPresence(room, key)
	}
}

// Subscribe starts live delivery, in place of any subscription with the same id.
// Call it before reading history, so that nothing falls between the two. Size is
// the length of the message that the filters came in.
func (s *Session) Subscribe(id string, filters []protocol.Filter, size int) error {
	sub := newSubscription(s, id, filters, size)
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()

	s.remove(s.subscriptions[id])
	switch {
	case s.subscriptions == nil:
		return member.ErrNotMember
	case !s.Pass().Scopes.Has(auth.MessagesRead):
		return ErrNoScope
	case len(s.subscriptions) >= protocol.MaxSubscriptions || s.weight+sub.weight > maxWeight:
		return ErrTooMany
	}

	if !s.hub.filters.Take(s.member, int64(sub.weight), filterMemory) {
		return ErrTooMany
	}

	s.subscriptions[id] = sub
	s.weight += sub.weight
	s.hub.room(s.community).index.add(sub)
	s.hub.env.Metrics.Subscriptions.Inc()
	return nil
}

// Unsubscribe ends a subscription, if there is one with that id.
func (s *Session) Unsubscribe(id string) {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	s.remove(s.subscriptions[id])
}

func (s *Session) remove(sub *subscription) {
	if sub == nil {
		return
	}

	delete(s.subscriptions, sub.id)
	s.weight -= sub.weight
	s.hub.filters.Release(s.member, int64(sub.weight))
	s.hub.room(s.community).index.remove(sub)
	s.hub.env.Metrics.Subscriptions.Dec()
}

func (s *Session) end(sub *subscription, text string) {
	s.remove(sub)
	s.client.Unsubscribed(sub.id, text)
}
