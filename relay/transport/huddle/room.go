// Package huddle is the audio room of a channel. The relay copies each peer's
// frames to the others; it never decodes, mixes or records them.
package huddle

import (
	"fmt"
	"slices"
	"sync"
)

const (
	maxPeers = 25
	// maxSeatsByKey leaves room for a second device, and for sockets that died unnoticed.
	maxSeatsByKey = 5
	// maxSeatsByMember keeps most of a room from one member and its agents.
	maxSeatsByMember = maxPeers / 2
	maxAudioBytes    = 4096
	// audioBacklog is how many messages may wait for a peer before it loses audio.
	// Beyond it there is room only for news of the roster, which must not be lost.
	audioBacklog = 128
	outboxSize   = audioBacklog + 128
	// latestVersion puts v2HeaderBytes of sequence, time and level before the Opus.
	latestVersion = 2
	v2HeaderBytes = 8
)

// Peer is a place in a room, as clients are told of it.
type Peer struct {
	Key   string `json:"pubkey"`
	Index byte   `json:"peer_index"`
}

// message is audio or JSON on its way to a peer. Its data is shared and never changed.
type message struct {
	audio bool
	data  []byte
}

// seat is one socket's place in a room.
type seat struct {
	Peer
	member string // whose share of the room it uses
	// outbox is one queue for audio and news, so that no frame is heard under
	// an index that has passed to someone else. It is filled under room.mu.
	outbox chan message
	// evict ends the socket. It must not block, and may be called twice.
	evict func(error)
}

// room is the peers of one huddle. Nothing in it waits for a peer.
type room struct {
	version int // fixed by the first peer

	mu    sync.Mutex
	seats []*seat
}

// join seats a key at the lowest free index and tells everyone, the joiner too.
func (r *room) join(key, member string, version int, evict func(error)) (*seat, error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if version != r.version {
		return nil, &noticeError{Code: "upgrade_required", Pinned: r.version, Requested: version,
			Message: fmt.Sprintf("this huddle is using audio protocol v%d; your client requested v%d",
				r.version, version)}
	}
	if len(r.seats) == maxPeers {
		return nil, errFull
	}
	if r.count(func(other *seat) bool { return other.Key == key }) == maxSeatsByKey {
		return nil, errFullForKey
	}
	if r.count(func(other *seat) bool { return other.member == member }) == maxSeatsByMember {
		return nil, errFullForMember
	}

	s := &seat{Peer: Peer{Key: key}, member: member, outbox: make(chan message, outboxSize), evict: evict}
	for slices.ContainsFunc(r.seats, func(other *seat) bool { return other.Index == s.Index }) {
		s.Index++
	}

	r.seats = append(r.seats, s)
	joined := news{Type: "joined", Peer: s.Peer}
	for _, other := range r.seats {
		joined.Peers = append(joined.Peers, other.Peer)
	}

	r.announce(joined)
	return s, nil
}

func (r *room) count(matches func(*seat) bool) (n int) {
	for _, s := range r.seats {
		if matches(s) {
			n++
		}
	}
	return n
}

// leave frees a seat and reports whether the room is now empty.
func (r *room) leave(s *seat) (empty bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
	r.announce(news{Type: "left", Peer: s.Peer})
	return len(r.seats) == 0
}

// speak copies a frame, behind the speaker's index, to each other peer that keeps up.
func (r *room) speak(from *seat, frame []byte) {
	if len(frame) > maxAudioBytes || r.version == 2 && len(frame) <= v2HeaderBytes {
		return
	}

	audio := message{audio: true, data: append([]byte{from.Index}, frame...)}
	r.mu.Lock()
	defer r.mu.Unlock()

	for _, s := range r.seats {
		if s != from && len(s.outbox) < audioBacklog {
			s.outbox <- audio
		}
	}
}

func (r *room) announce(n news) {
	text := n.message()
	for _, s := range r.seats {
		select {
		case s.outbox <- text:
		default:
			s.evict(errGone)
		}
	}
}
