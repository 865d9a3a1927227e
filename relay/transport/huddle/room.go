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
	// maxPeersByKey leaves room for a second device, and for sockets that died unnoticed.
	maxPeersByKey = 5
	// maxPeersByMember keeps most of a room from one member and its agents.
	maxPeersByMember = maxPeers / 2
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

// participant is one socket's place in a room.
type participant struct {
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

	mu           sync.Mutex
	participants []*participant
}

// join puts a key at the lowest free index and tells everyone, the joiner too.
func (r *room) join(key, member string, version int, evict func(error)) (*participant, error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if version != r.version {
		return nil, &noticeError{Code: "upgrade_required", Pinned: r.version, Requested: version,
			Message: fmt.Sprintf("this huddle is using audio protocol v%d; your client requested v%d",
				r.version, version)}
	}
	if len(r.participants) == maxPeers {
		return nil, errFull
	}
	if r.count(func(other *participant) bool { return other.Key == key }) == maxPeersByKey {
		return nil, errFullForKey
	}
	if r.count(func(other *participant) bool { return other.member == member }) == maxPeersByMember {
		return nil, errFullForMember
	}

	p := &participant{Peer: Peer{Key: key}, member: member, outbox: make(chan message, outboxSize), evict: evict}
	for slices.ContainsFunc(r.participants, func(other *participant) bool { return other.Index == p.Index }) {
		p.Index++
	}

	r.participants = append(r.participants, p)
	joined := rosterUpdate{Type: "joined", Peer: p.Peer}
	for _, other := range r.participants {
		joined.Peers = append(joined.Peers, other.Peer)
	}

	r.announce(joined)
	return p, nil
}

func (r *room) count(matches func(*participant) bool) (n int) {
	for _, p := range r.participants {
		if matches(p) {
			n++
		}
	}
	return n
}

// leave removes a participant and reports whether the room is now empty.
func (r *room) leave(p *participant) (empty bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.participants = slices.DeleteFunc(r.participants, func(other *participant) bool { return other == p })
	r.announce(rosterUpdate{Type: "left", Peer: p.Peer})
	return len(r.participants) == 0
}

// speak copies a frame, behind the speaker's index, to each other peer that keeps up.
func (r *room) speak(from *participant, frame []byte) {
	if len(frame) > maxAudioBytes || r.version == 2 && len(frame) <= v2HeaderBytes {
		return
	}

	audio := message{audio: true, data: append([]byte{from.Index}, frame...)}
	r.mu.Lock()
	defer r.mu.Unlock()

	for _, p := range r.participants {
		if p != from && len(p.outbox) < audioBacklog {
			p.outbox <- audio
		}
	}
}

func (r *room) announce(n rosterUpdate) {
	text := n.message()
	for _, p := range r.participants {
		select {
		case p.outbox <- text:
		default:
			p.evict(errGone)
		}
	}
}
