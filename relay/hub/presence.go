package hub

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/community"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	presenceTTL    = 180 * time.Second
	maxStatusBytes = 128
)

type presence struct {
	status string
	until  time.Time
}

func (r *room) notePresence(e *protocol.Event, now time.Time) {
	status := cmp.Or(gjson.Get(e.Content, "status").Str, e.Content)
	if status == "offline" || r.sessions[e.PubKey] == nil {
		delete(r.presence, e.PubKey)
		return
	}
	status = strings.Clone(strings.ToValidUTF8(status[:min(len(status), maxStatusBytes)], ""))
	r.presence[e.PubKey] = presence{status, now.Add(presenceTTL)}
}

// Presence returns the status that a key last published, while it is fresh and the
// key has a socket open.
func (h *Hub) Presence(id community.ID, key string) (status string, present bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.room(id).presence[key]
	return p.status, h.env.Clock.Now().Before(p.until)
}
