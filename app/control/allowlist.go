package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

var allowlistRoutes = []route{
	{"GET /allowlist", listAllowed},
	{"POST /allowlist", withBody(allow)},
	{"DELETE /allowlist/{key}", withKey(disallow)},
}

type allowance struct {
	Key string `json:"key"`
}

// Allowlist lists the keys that may connect while the allowlist is enforced.
func (c *Client) Allowlist(ctx context.Context) ([]Person, error) {
	return request[[]Person](ctx, c, http.MethodGet, "/allowlist", nil)
}

func listAllowed(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		all, err := tx.Members.All()
		if err != nil {
			return nil, err
		}
		allowed := slices.DeleteFunc(all, func(s member.Standing) bool { return !s.Allowlisted })
		return collect(allowed, func(s member.Standing) (Person, error) { return person(tx, s.Key) })
	})
}

// Allow puts a key on the allowlist.
func (c *Client) Allow(ctx context.Context, key string) (Person, error) {
	return request[Person](ctx, c, http.MethodPost, "/allowlist", allowance{key})
}

func allow(c *call, in allowance) (any, error) {
	key, err := protocol.ParseKey(in.Key)
	if err != nil {
		return nil, invalid(err)
	}
	return c.write(func(tx *ingest.Tx) (any, error) {
		if err := tx.Roster().SetAllowlisted(key, true); err != nil {
			return nil, err
		}
		return person(tx.Tx, key)
	})
}

// Disallow takes a key off the allowlist.
func (c *Client) Disallow(ctx context.Context, key string) error {
	return c.Do(ctx, http.MethodDelete, "/allowlist/"+url.PathEscape(key), nil, nil)
}

func disallow(c *call, key string) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) { return nil, tx.Roster().SetAllowlisted(key, false) })
}
