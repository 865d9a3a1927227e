package client

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// longestRetry is the longest wait between two tries of Retry.
const longestRetry = 10 * time.Second

var (
	errUnreachable = errors.New("cannot reach the relay")
	errNoRelay     = errors.New("did not answer as a relay does")
)

// noMessage is the error for an id that leads nowhere.
type noMessage string

func (id noMessage) Error() string {
	return "there is no message " + string(id) + " that this key can read"
}

// Parts of the relay's refusals that are about the key, and not about what it sent.
var (
	heldBack = []string{"has paused this key", "you are timed out", "budget of messages is spent"}
	shutOut  = []string{"relay_membership_required", "not a relay member", "you are banned", "insufficient scope"}
)

// refusedFor reports whether err is a refusal that has one of some texts in it.
func refusedFor(err error, texts ...string) bool {
	refusal := protocol.AsRefusal(err)
	return refusal != nil && slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(refusal.Text, text)
	})
}

// isTemporary reports whether the same request may well succeed later: the relay is out of reach or busy,
// or the operator is holding the key back.
func isTemporary(err error) bool {
	refusal := protocol.AsRefusal(err)
	if refusal == nil {
		return errors.Is(err, errUnreachable) || errors.Is(err, errNoRelay)
	}

	lasting := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge}
	return !slices.Contains(lasting, refusal.Status) || refusedFor(err, heldBack...)
}

// IsAboutMessage reports whether an error is for good, and holds for only one message or channel: the
// message was deleted, say, or the channel archived.
func IsAboutMessage(err error) bool {
	if protocol.AsRefusal(err) == nil {
		_, gone := errors.AsType[noMessage](err)
		return gone
	}
	return !isTemporary(err) && !refusedFor(err, shutOut...)
}

// Retry tries something until it succeeds, its error is not temporary, or ctx ends. Waiting is told
// of the first error.
func (c *Client) Retry(ctx context.Context, waiting func(error), try func() error) error {
	for wait := firstRetry; ; wait = min(2*wait, longestRetry) {
		err := try()
		if !isTemporary(err) {
			return err
		}
		if wait == firstRetry && ctx.Err() == nil {
			waiting(err)
		}

		if err := c.sleep(ctx, wait); err != nil {
			return err
		}
	}
}
