package socket

import (
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// MaxWaiting is how many sockets one address may hold that have not authenticated.
	MaxWaiting = 128
	// GivesWayAfter is how long such a socket keeps a place that a new one needs.
	GivesWayAfter = 5 * time.Second
)

// stranger is a socket that has not authenticated.
type stranger struct {
	peer
	place *admission.Place
	since time.Time
}

// makeRoom refuses a socket for which there is no place, in the relay or among those of
// its address, unless a stranger gives way. The caller holds s.mu.
func (s *Server) makeRoom(network string) error {
	if s.waiting[network] >= MaxWaiting {
		if s.dropStranger(network) {
			return nil
		}
		return protocol.Refuse(http.StatusTooManyRequests, "rate-limited: too many unauthenticated connections").
			Because(protocol.CauseQuota, "Its address holds %d sockets that have not authenticated.", MaxWaiting)
	}

	most := settings.MaxConnections.Get(s.Env.Settings.Load())
	if s.open < most || s.dropStranger("") {
		return nil
	}

	return protocol.Refuse(http.StatusServiceUnavailable, "rate-limited: too many connections").
		Because(protocol.CauseQuota, "The relay already holds its limit of %d sockets.", most)
}

// dropStranger drops one that has had its time, from a network or with "" from any, and
// reports whether there was one.
func (s *Server) dropStranger(network string) bool {
	latest := s.Env.Clock.Now().Add(-GivesWayAfter)
	for visit, other := range s.places {
		if other.since.After(latest) || network != "" && visit.Network() != network {
			continue
		}

		other.place.Leave()
		delete(s.places, visit)
		other.drop()
		return true
	}

	return false
}
