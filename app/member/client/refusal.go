package client

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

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

var retryPattern = regexp.MustCompile(`retry in (\d{1,4})s`)

// defaultBackoff is the wait after a rate limit that names none.
const defaultBackoff = 5 * time.Second

// retryAfter returns how long a rate limit asks the client to wait, or 0 for any other outcome.
func retryAfter(err error) time.Duration {
	refusal := protocol.AsRefusal(err)
	if refusal == nil {
		return 0
	}
	if refusal.Status != http.StatusTooManyRequests && !strings.HasPrefix(refusal.Text, "rate-limited:") {
		return 0
	}

	if found := retryPattern.FindStringSubmatch(refusal.Text); found != nil {
		seconds, _ := strconv.Atoi(found[1]) // the pattern has checked it
		return time.Duration(max(seconds, 1)) * time.Second
	}
	return defaultBackoff
}
