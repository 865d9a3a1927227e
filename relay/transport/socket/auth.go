package socket

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/hub"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// AuthDeadline leaves time for a person to approve on a remote signer.
	AuthDeadline = 30 * time.Second
	// MaxAuthAttempts bounds the signature checks that one socket gets for free.
	MaxAuthAttempts = 5
)

func authRequired(text string) *protocol.Refusal {
	return protocol.Refuse(http.StatusUnauthorized, "auth-required: %s", text)
}

var errNotAuthenticated = authRequired("not authenticated").
	Because(protocol.CauseNoAuth, "It used a socket without answering the NIP-42 challenge.")

// greet sends the challenge, and starts the time that the peer has to answer it.
func (c *conn) greet() {
	env := c.server.Env
	c.challenge = auth.NewChallenge()
	c.deadline = env.Clock.AfterFunc(AuthDeadline, func() {
		env.Metrics.AuthTimeouts.Inc()
		refusal := authRequired("authentication timed out")
		if !c.refused.Load() { // otherwise the door log has the better reason already
			c.visit.Report(refusal.Because(protocol.CauseAuthTimeout,
				"It opened a socket and never answered the challenge."))
		}
		c.hangUp(refusal)
	})

	c.send(protocol.Challenge(c.challenge))
}

func (c *conn) handleAuth(ctx context.Context, e *protocol.Event) {
	switch c.attempts++; {
	case c.session != nil:
		c.send(protocol.OK(e.ID, false, "auth-required: already authenticated"))
		return
	case c.attempts > MaxAuthAttempts:
		c.send(protocol.OK(e.ID, false, "auth-required: authentication already failed"))
		return
	}

	env := c.server.Env
	env.Metrics.AuthAttempts.WithLabelValues("nip42").Inc()
	c.visit.Withdraw(errNotAuthenticated) // many clients sign in only once they have been refused
	id, err := auth.VerifyChallenge(e, c.challenge, c.visit.Site.WS(), env.Clock.Now())
	if err == nil {
		c.proven = id
		c.visit.Proved(id.Key)
		err = c.enter(ctx)
	}

	if err == nil {
		c.send(protocol.OK(e.ID, true, ""))
		return
	}

	c.refused.Store(true)
	refusal := c.visit.Report(err)
	reason, text, final := describeFailure(refusal)
	env.Metrics.AuthFailures.WithLabelValues(reason).Inc()
	c.send(protocol.OK(e.ID, false, text))
	if final {
		c.hangUp(refusal)
	}
}

// describeFailure returns Buzz's metric label and text for a refused AUTH, and whether
// the socket closes at once.
func describeFailure(refusal *protocol.Refusal) (reason, text string, final bool) {
	switch {
	case errors.Is(refusal, auth.ErrVerification):
		return "nip42_invalid", refusal.Text, false
	case refusal.Cause == protocol.CauseNotAllowlisted:
		return "allowlist_denied", auth.ErrVerification.Text, false
	case errors.Is(refusal, member.ErrNotMember):
		return "not_relay_member", refusal.Text, false
	case errors.Is(refusal, hub.ErrNoShare):
		return "too_many_connections", refusal.Text, true
	case errors.Is(refusal, member.ErrBanned):
		return "banned", refusal.Text, true
	}
	return "ban_check_error", "error: internal error checking restriction state", true
}

// enter authenticates the socket as the key that it has proved, if that is admitted.
func (c *conn) enter(ctx context.Context) (err error) {
	if c.proven.Attestation != nil {
		if err := c.visit.Introduce(ctx, c.proven); err != nil {
			return err
		}
	}

	if c.session, err = c.server.Hub.Join(ctx, c.visit.Site.ID, c.proven, c); err != nil {
		return err
	}

	c.deadline.Stop()
	c.server.stopWaiting(c.visit)
	return nil
}
