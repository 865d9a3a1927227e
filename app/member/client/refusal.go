package client

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

const notMember = "this key is not a member, or was removed; ask the operator"

const approvalPending = "approval_pending"

// meanings are the relay's terse refusals, by a part of their text, and what to do.
var meanings = [][2]string{
	{"relay_membership_required", notMember},
	{"not a relay member", notMember},
	{"invite_invalid", "the invite was withdrawn, or its link is cut short; ask for a new one"},
	{"invite_expired", "the invite has expired; ask for a new one"},
	{"invite_exhausted", "the invite has been used up; ask for a new one"},
	{approvalPending, "the invite needs approval; once you are admitted, run the same command again"},
	{"join_policy_", "the join policy has just changed; try again"},
	{"timestamp outside", "this computer's clock is more than a minute from the relay's"},
	{
		"auth-required: verification failed",
		"check this computer's clock, and that the address is one of the relay's own",
	},
	{"insufficient scope", `this key lacks a scope, which the operator can give with "skep member scopes"`},
	{"404 Not Found", "no community answers at this address"},
	{"no community is configured", "no community answers at this address"},
}

// refused returns a protocol.Refusal in the relay's words, with their meaning.
func refused(status int, text string) error {
	refusal := protocol.Refuse(status, "%s", text)
	for _, row := range meanings {
		if strings.Contains(text, row[0]) {
			return fmt.Errorf("%s (%w)", row[1], refusal)
		}
	}
	return fmt.Errorf("the relay refused: %w", refusal)
}

// refusedOnSocket gives an OK or a CLOSED the status that it would have over HTTP.
func refusedOnSocket(text string) error {
	switch prefix, _, _ := strings.Cut(text, ":"); prefix {
	case "restricted", "blocked":
		return refused(http.StatusForbidden, text)
	case "rate-limited":
		return refused(http.StatusTooManyRequests, text)
	}
	return refused(http.StatusBadRequest, text)
}

// IsWaiting reports whether Join has left a request that waits for approval.
func IsWaiting(err error) bool { return refusedFor(err, approvalPending) }

// isFinal reports whether only the operator can change the answer.
func isFinal(err error) bool {
	refusal := protocol.AsRefusal(err)
	return refusal != nil && refusal.Status == http.StatusForbidden
}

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
