package relaytest

import (
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// F is a filter, as JSON.
type F = map[string]any

// L is a list in a filter.
type L = []any

// Draft makes a draft. Each tag is its items joined by |, as in "e|"+id+"||reply".
func Draft(kind int, content string, tags ...string) protocol.Draft {
	draft := protocol.Draft{Kind: kind, Content: content}
	for _, tag := range tags {
		draft.Tags = append(draft.Tags, strings.Split(tag, "|"))
	}
	return draft
}

// Sign signs a draft at the relay's time.
func (s *Server) Sign(key *protocol.Signer, draft protocol.Draft) *protocol.Event {
	return key.Sign(draft, s.Now())
}

// Now returns the relay's time.
func (s *Server) Now() time.Time {
	if s.Clock == nil {
		return time.Now()
	}
	return s.Clock.Now()
}

// Contents returns the content of each event.
func Contents(events []*protocol.Event) []string {
	return each(events, func(e *protocol.Event) string { return e.Content })
}

// IDs returns the id of each event.
func IDs(events []*protocol.Event) []string {
	return each(events, func(e *protocol.Event) string { return e.ID })
}

// Kinds returns the kind of each event.
func Kinds(events []*protocol.Event) []int {
	return each(events, func(e *protocol.Event) int { return e.Kind })
}

func each[T any](events []*protocol.Event, field func(*protocol.Event) T) []T {
	var values []T
	for _, e := range events {
		values = append(values, field(e))
	}
	return values
}
