package gate_test

import (
	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
)

// hookRoute shows that no key stands in for a webhook's secret.
func hookRoute(suffix string) route {
	id := uuid.NewString()
	return route{setUp: saveHook(id), ask: post("/hooks/"+id+suffix, F{}), want: anyone(401)}
}

func runRoute(suffix string, status int) route {
	id := uuid.NewString()
	return route{setUp: saveHook(id), ask: get("/workflows/" + id + suffix), want: members(status)}
}

func saveHook(id string) func(*Server) {
	return func(s *Server) {
		const yaml = "{name: n, trigger: {on: webhook}, steps: [{id: a, action: send_message, text: hi}]}"
		owner := s.Connect(s.Owner)
		owner.Try(protocol.KindWorkflow, yaml, "d|"+id, "h|"+owner.CreateChannel("open"))
	}
}
