package ingest

import (
	"net/http"

	"github.com/skep-relay/skep/relay/feature/message"
	"github.com/skep-relay/skep/relay/protocol"
)

// maxDrift is how far a stored event's time may be from the relay's, in seconds.
const maxDrift = 900

var errUnknownKind = protocol.Refuse(http.StatusBadRequest, "restricted: unknown event kind")

func errTooLong(e *protocol.Event) error {
	return protocol.Invalid("content exceeds maximum size of %d bytes (got %d)", protocol.MaxContentBytes,
		len(e.Content))
}

func errLongSlot(d string) error {
	return protocol.Invalid("d tag too long (%d bytes, max %d)", len(d), protocol.MaxSlotBytes)
}

// screen checks what can be told from an event alone, in Buzz's order, and returns
// its kind's row.
func (p *Pipeline) screen(s Submission) (*kind, error) {
	e, row := s.Event, p.row(s.Event.Kind)
	switch {
	case e.Kind == protocol.KindSocketAuth && s.OverHTTP:
		return nil, protocol.Invalid("AUTH events cannot be submitted")
	case row.Refusal != nil && row != unknownKind:
		return nil, row.Refusal
	case row.SocketOnly && s.OverHTTP:
		return nil, protocol.Invalid("kind %d is only accepted via WebSocket", e.Kind)
	}

	if err := e.Verify(); err != nil {
		return nil, err
	}

	ahead := e.Time() - p.env.Clock.Now().Unix()
	d, _ := e.Slot()
	switch {
	case !protocol.IsEphemeral(e.Kind) && (ahead > maxDrift || -ahead > maxDrift+row.Backdated):
		return nil, protocol.Invalid("event timestamp too far from server time").By(s.Caller.Key).ClockOff(ahead)
	case len(e.Content) > protocol.MaxContentBytes:
		return nil, errTooLong(e)
	case e.PubKey != s.Caller.Key && (!row.AnySigner || e.Protected()):
		return nil, protocol.Refuse(http.StatusForbidden, "invalid: event pubkey does not match authenticated identity")
	case row == unknownKind:
		return nil, row.Refusal
	case len(d) > protocol.MaxSlotBytes:
		return nil, errLongSlot(d)
	}

	return row, message.RefuseWorkflowTag(e)
}
