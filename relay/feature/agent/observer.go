package agent

import "github.com/skep-relay/skep/relay/protocol"

const (
	frameWindow = 300 // seconds

	// The lengths that a NIP-44 payload can have, in base64.
	leastFrameBytes = 132
	mostFrameBytes  = 87472
)

var errNotOwnersFrame = protocol.Restricted("observer frame is not authorized for this agent owner")

// RelayFrame carries out kind 24200: telemetry goes from an agent to its owner, and
// control the other way. A frame of any other type is accepted and dropped, so that
// a newer client can try one.
func (r Rules) RelayFrame() error {
	if err := r.checkFrame(); err != nil {
		return err
	}
	agent, recipient := r.Event.Tag("agent"), r.Event.Tag("p")
	if (r.Actor == agent) == (recipient == agent) {
		return protocol.Invalid("observer frame must be agent-to-owner telemetry or owner-to-agent control")
	}

	owner, frame := recipient, "telemetry"
	if recipient == agent {
		owner, frame = r.Actor, "control"
	}
	if r.Event.Tag("frame") != frame {
		return nil
	}

	if err := r.checkOwner(agent, owner, errNotOwnersFrame); err != nil {
		return err
	}
	r.Deliver(r.Event.Record)
	return nil
}

func (r Rules) checkFrame() error {
	if r.Drift() > frameWindow {
		return protocol.Invalid("observer frame timestamp outside ±5 minute freshness window").ClockOff(r.Ahead())
	}
	if size := len(r.Event.Content); size < leastFrameBytes || size > mostFrameBytes {
		return protocol.Invalid("observer content must be NIP-44 encrypted")
	}

	for _, name := range []string{"p", "agent", "frame"} {
		switch values := r.Event.Values(name); {
		case len(values) == 0:
			return protocol.Invalid("observer frame missing %s tag", name)
		case len(values) > 1:
			return protocol.Invalid("observer frame has multiple %s tags", name)
		case name != "frame" && !protocol.IsID(values[0]):
			return protocol.Invalid("observer %s tag must be a hex pubkey", name)
		}
	}
	return nil
}
