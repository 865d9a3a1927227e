package httpapi

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// proof is a request whose NIP-98 token holds, but has not been marked used yet.
type proof struct {
	auth.Identity
	token *protocol.Event // nil for a key that a test build believed unsigned
	body  []byte
}

// strictness is what a route asks of a token.
type strictness int

const (
	payloadOptional strictness = iota // as on the bridge, where Buzz's clients may leave it out
	payloadRequired
)

// prove reads the request's body and checks its token, query string included.
func (c *call) prove(rule strictness) (p proof, err error) {
	header := c.r.Header.Get("Authorization")
	if rule == payloadOptional && !strings.HasPrefix(header, "Nostr ") {
		if p.Key, err = unsignedKey(c); err != nil {
			return proof{}, err
		}
	}

	if p.Key == "" {
		c.Env.Metrics.AuthAttempts.WithLabelValues("nip98").Inc()
		if p.token, err = auth.ParseToken(header); err != nil {
			return proof{}, err
		}
	}

	if c.r.Method == http.MethodPost {
		if p.body, err = c.body(); err != nil {
			return proof{}, err
		}
	}

	if p.token != nil {
		path := c.r.URL.RequestURI()
		p.Key, err = p.token.PubKey, auth.VerifyToken(p.token, auth.Request{
			URL: c.Site.HTTP() + path, ShownURL: c.ShownAddress().HTTP() + path,
			Method: c.r.Method, Body: p.body, NeedsPayload: rule == payloadRequired && p.body != nil,
		}, c.Env.Clock.Now())
	}

	if err != nil {
		return proof{}, err
	}

	p.Identity = c.identify(p.Key)
	return p, nil
}

// identify joins a proven key with the owner's tag in the x-auth-tag header.
func (c *call) identify(key string) auth.Identity {
	var tag protocol.Tag
	if header := c.r.Header.Get("X-Auth-Tag"); header != "" {
		if err := json.Unmarshal([]byte(header), &tag); err != nil {
			tag = protocol.Tag{} // shown, and malformed
		}
	}
	return auth.Identify(key, tag)
}

// consume marks a proof's token used. Pass is zero for a caller who is not admitted.
func (c *call) consume(p proof, pass member.Pass) error {
	if p.token == nil {
		return nil
	}
	return c.Consume(c.ctx(), p.token, pass)
}

// member takes a request through every gate: signed, admitted, not a replay, within
// quota. Quota comes last, so that a captured token cannot drain its signer's.
func (c *call) member(rule strictness) (member.Pass, []byte, error) {
	p, err := c.prove(rule)
	if err != nil {
		return member.Pass{}, nil, err
	}

	pass, err := c.Admit(c.ctx(), p.Identity)
	if err == nil {
		err = c.consume(p, pass)
	}
	if err == nil {
		err = c.Spend(c.ctx(), pass, admission.API)
	}
	if err == nil {
		err = c.RecordOwner(c.ctx(), pass)
	}
	return pass, p.body, err
}
