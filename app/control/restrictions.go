package control

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/protocol"
)

var restrictionRoutes = []route{
	{"GET /bans", listRestricted(moderation.Ban)},
	{"POST /bans", withBody(impose(moderation.Ban))},
	{"DELETE /bans/{key}", withKey(lift(moderation.Ban))},
	{"GET /timeouts", listRestricted(moderation.Timeout)},
	{"POST /timeouts", withBody(impose(moderation.Timeout))},
	{"DELETE /timeouts/{key}", withKey(lift(moderation.Timeout))},
}

// Restriction is a ban or a timeout that is in force.
type Restriction struct {
	Person
	// Until is null for a ban without end.
	Until  *int64 `json:"until"`
	Reason string `json:"reason"`
}

// Penalty is how long a ban or timeout lasts, and why.
type Penalty struct {
	// Seconds is null for a ban without end.
	Seconds *int64 `json:"seconds"`
	// Reason is shown to those whom the notices reach.
	Reason string `json:"reason"`
}

type sentence struct {
	Key string `json:"key"`
	Penalty
}

func (p Penalty) terms(tx *ingest.Tx) (member.Restriction, error) {
	const century = 100 * 365 * 24 * 60 * 60
	terms := member.Restriction{Until: auth.Forever, Reason: strings.TrimSpace(p.Reason)}
	if p.Seconds == nil {
		return terms, nil
	}
	if *p.Seconds < 1 || *p.Seconds > century {
		return terms, refuse(http.StatusBadRequest, "the duration must be from 1 second to 100 years")
	}
	terms.Until = tx.Now.Unix() + *p.Seconds
	return terms, nil
}

func restriction(tx store.Tx, key string, terms member.Restriction) (Restriction, error) {
	who, err := person(tx, key)
	out := Restriction{Person: who, Reason: terms.Reason}
	if terms.Until != auth.Forever {
		out.Until = &terms.Until
	}
	return out, err
}

func sanctionPath(sanction moderation.Sanction) string { return "/" + sanction.Name + "s" }

// Restricted lists the keys that are under a sanction, the latest change first.
func (c *Client) Restricted(ctx context.Context, sanction moderation.Sanction) ([]Restriction, error) {
	return request[[]Restriction](ctx, c, http.MethodGet, sanctionPath(sanction), nil)
}

func listRestricted(sanction moderation.Sanction) func(*call) (any, error) {
	return func(c *call) (any, error) {
		return c.read(func(tx store.Tx) (any, error) {
			standings, err := moderation.Restricted(tx.Members, c.Clock.Now(), sanction)
			if err != nil {
				return nil, err
			}
			return collect(standings, func(s member.Standing) (Restriction, error) { return restriction(tx, s.Key, *sanction.Of(&s)) })
		})
	}
}

// Impose bans a key or times it out.
func (c *Client) Impose(ctx context.Context, sanction moderation.Sanction, key string, penalty Penalty) (Restriction, error) {
	return request[Restriction](ctx, c, http.MethodPost, sanctionPath(sanction), sentence{key, penalty})
}

func impose(sanction moderation.Sanction) func(*call, sentence) (any, error) {
	return func(c *call, in sentence) (any, error) {
		key, err := protocol.ParseKey(in.Key)
		if err != nil {
			return nil, invalid(err)
		}
		return c.write(func(tx *ingest.Tx) (any, error) { return in.impose(tx, sanction, key) })
	}
}

func (p Penalty) impose(tx *ingest.Tx, sanction moderation.Sanction, key string) (Restriction, error) {
	terms, err := p.terms(tx)
	if err == nil {
		err = tx.ModerationRules().Impose(sanction, key, terms)
	}
	if err != nil {
		return Restriction{}, err
	}
	return restriction(tx.Tx, key, terms)
}

func (p Penalty) extend(tx *ingest.Tx, sanction moderation.Sanction, key string) error {
	terms, err := p.terms(tx)
	if err != nil {
		return err
	}
	return tx.ModerationRules().Extend(sanction, key, terms)
}

// Lift ends a ban or a timeout.
func (c *Client) Lift(ctx context.Context, sanction moderation.Sanction, key string) error {
	return c.Do(ctx, http.MethodDelete, sanctionPath(sanction)+"/"+url.PathEscape(key), nil, nil)
}

func lift(sanction moderation.Sanction) func(*call, string) (any, error) {
	return func(c *call, key string) (any, error) {
		return c.write(func(tx *ingest.Tx) (any, error) { return nil, tx.ModerationRules().Lift(sanction, key) })
	}
}
