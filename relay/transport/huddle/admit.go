package huddle

import (
	"encoding/json"
	"errors"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/transport/socket"
)

var errNoAnswer = auth.ErrVerification.Because(protocol.CauseBadAuth,
	"It opened a huddle and did not answer the challenge.")

// authenticate challenges the peer, and joins the hub as the key that it proves.
func (c *conn) authenticate() (request, error) {
	clock, visit := c.server.env.Clock, c.ws.Visit
	deadline := clock.AfterFunc(socket.AuthDeadline, func() {
		visit.Report(new(protocol.Refusal).Because(protocol.CauseAuthTimeout,
			"It opened a huddle and never answered the challenge."))
		c.ws.CloseNow()
	})
	defer deadline.Stop()

	challenge := auth.NewChallenge()
	if err := c.writeJSON(map[string]string{"type": "challenge", "challenge": challenge}); err != nil {
		return request{}, errGone
	}

	_, data, err := c.ws.Read(c.ctx)
	if err != nil {
		return request{}, errGone
	}

	hello := request{Version: 1}
	if err := json.Unmarshal(data, &hello); err != nil {
		return hello, errNoAnswer
	}
	if hello.Type != "auth" || hello.Event == nil {
		return hello, errNoAnswer
	}

	caller, err := auth.VerifyChallenge(hello.Event, challenge, visit.Site.WS(), clock.Now())
	if err != nil {
		return hello, err
	}

	if err := visit.Introduce(c.ctx, caller); err != nil {
		return hello, err
	}

	c.key = caller.Key
	c.session, err = c.server.hub.Join(c.ctx, c.id.community, caller, c)
	return hello, err
}

// admit finds the location, and has the hub report whatever may end the peer's right to be there.
func (c *conn) admit(hello request) error {
	pass := c.session.Pass()
	if err := errors.Join(checkVersion(hello.Version), pass.Require(auth.MessagesRead)); err != nil {
		return err
	}

	if err := c.ws.Visit.Spend(c.ctx, pass, admission.Msg); err != nil {
		return err
	}

	err := c.write(func(tx *ingest.Tx) (err error) {
		c.location, err = enter(tx, c.id.channel, protocol.ChannelID(hello.Parent))
		return err
	})
	if err != nil {
		return err
	}

	for _, id := range []string{c.location.parent, c.location.channel} {
		edits := protocol.Tagged("h", id, protocol.KindChannelMetadata)
		if err := c.session.Subscribe(id, []protocol.Filter{edits}, 0); err != nil {
			return err
		}
	}

	return c.review() // after subscribing, so that no change falls between the two
}

// review checks against the database that the peer may be in the huddle.
func (c *conn) review() error {
	return c.server.env.DB.Read(c.ctx, c.id.community, func(tx store.Tx) error { return c.location.admits(tx, c.key) })
}

// Deliver implements hub.Client. A channel was edited, so it may have been archived.
func (c *conn) Deliver(_, _ []byte) {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// Unsubscribed implements hub.Client.
func (c *conn) Unsubscribed(_, _ string) { c.stop(errNotMember) }

// Expel implements hub.Client.
func (c *conn) Expel(reason error, _ string) { c.stop(reason) }

// Host implements hub.Client.
func (c *conn) Host() string { return c.ws.Visit.Site.Host }
