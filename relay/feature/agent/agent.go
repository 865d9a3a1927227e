// Package agent holds the rules for what agents and their owners publish: observer
// frames, engrams, turn metrics, personas and team catalogs, and the archiving of an
// identity that is no longer in use.
package agent

import (
	"encoding/base64"
	"strings"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules judge the act's event.
type Rules struct {
	*act.Act
	Standings member.Store
	Events    history.Store
}

// CheckEngram refuses a memory that is not sealed for one key, under a hashed name.
func (r Rules) CheckEngram() error { return r.checkSealed("agent-engram", "d", "p") }

// CheckTurnMetric refuses a metric that is not an agent's own, sealed for its owner.
func (r Rules) CheckTurnMetric() error {
	const label = "agent-turn-metric"
	if _, found := r.Event.Lookup("h"); found {
		return protocol.Invalid("%s event must not have an `h` tag", label)
	}
	if err := r.checkSealed(label, "p", "agent"); err != nil {
		return err
	}
	if r.Event.Tag("agent") != r.Actor {
		return protocol.Invalid("%s `agent` tag must equal event pubkey", label)
	}
	refusal := protocol.Restricted("%s `p` tag must be the registered owner of this agent", label)
	return r.checkOwner(r.Actor, r.Event.Tag("p"), refusal)
}

// checkSealed requires one 32-byte value for each of the tags, and NIP-44 content.
func (r Rules) checkSealed(label string, tags ...string) error {
	for _, name := range tags {
		switch values := r.Event.Values(name); {
		case len(values) != 1:
			return protocol.Invalid("%s event must have exactly one `%s` tag (got %d)", label, name, len(values))
		case !protocol.IsID(values[0]):
			return protocol.Invalid("%s `%s` tag must be 64 lowercase hex chars", label, name)
		}
	}

	const version, leastBytes = 2, 99
	switch payload, err := base64.StdEncoding.DecodeString(r.Event.Content); {
	case err != nil:
		return protocol.Invalid("%s content is not valid base64", label)
	case strings.ContainsAny(r.Event.Content, "\r\n"): // which the decoder skips
		return protocol.Invalid("%s content is not valid base64", label)
	case len(payload) < leastBytes:
		return protocol.Invalid("%s content too short for NIP-44 v2", label)
	case payload[0] != version:
		return protocol.Invalid("%s content is not NIP-44 v2 (expected 0x02 version prefix)", label)
	}
	return nil
}

// checkOwner returns the refusal unless owner is the one recorded for the agent.
func (r Rules) checkOwner(agent, owner string, refusal error) error {
	standing, err := r.Standings.Get(agent)
	if err != nil {
		return err
	}
	if standing.Owner != owner {
		return refusal
	}
	return nil
}
