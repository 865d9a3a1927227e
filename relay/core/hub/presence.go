package hub

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	presenceTTL    = 180 * time.Second
	maxStatusBytes = 128
)

type presence struct {
	status  string
	until   time.Time
	replica string // that has the socket behind it, or "" for this one
}

func (h *Hub) notePresence(change act.Change) {
	r := h.room(change.Community)
	for _, e := range change.Records {
		if e.Kind != protocol.KindPresence || e.Channel != "" {
			continue
		}

		status := cmp.Or(gjson.Get(e.Content, "status").Str, e.Content)
		status = strings.Clone(strings.ToValidUTF8(status[:min(len(status), maxStatusBytes)], ""))
		r.presence[e.PubKey] = presence{status, h.env.Clock.Now().Add(presenceTTL), change.Replica}
		if status == "offline" {
			delete(r.presence, e.PubKey)
		} else if r.sessions[e.PubKey] == nil {
			h.endPresence(r, e.PubKey)
		}
	}

	for _, key := range change.Absent {
		switch p, found := r.presence[key]; {
		case !found || p.replica != change.Replica:
		case r.sessions[key] == nil:
			delete(r.presence, key)
		default:
			r.presence[key] = presence{p.status, p.until, ""}
		}
	}
}

// endPresence is for a key that has no session here.
func (h *Hub) endPresence(r *room, key string) {
	if p, found := r.presence[key]; found && p.replica == "" {
		delete(r.presence, key)
		if h.env.Peers != nil {
			r.absent = append(r.absent, key)
		}
	}
}

// Absent returns the keys whose presence has ended here since the last call, for the
// other replicas. It also forgets what a replica that died has left.
func (h *Hub) Absent(id community.ID) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	r, now := h.room(id), h.env.Clock.Now()
	maps.DeleteFunc(r.presence, func(_ string, p presence) bool { return now.After(p.until) })
	absent := slices.DeleteFunc(r.absent, func(key string) bool { return r.sessions[key] != nil })
	r.absent = nil
	return absent
}

// Presence returns the status that a key last published, while it is fresh and the
// key has a socket open.
func (h *Hub) Presence(id community.ID, key string) (status string, present bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.room(id).presence[key]
	return p.status, h.env.Clock.Now().Before(p.until)
}
