package control

import (
	"context"
	"net/http"
	"net/url"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

var removalRoutes = []route{
	{"GET /members/{key}/dependents", withKey(listDependents)},
	{"DELETE /members/{key}", withKey(removeMember)},
}

// Dependents is what a member's removal takes with it.
type Dependents struct {
	// Agents lose their access with their owner.
	Agents []Agent `json:"agents"`
	// Hooks are the workflows that the member or those agents own. They stop.
	Hooks []Named `json:"hooks"`
	// Channels would be left without an owner.
	Channels []Named `json:"channels"`
}

// Named is a hook or a channel.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Dependents lists what removing a member would take with it.
func (c *Client) Dependents(ctx context.Context, key string) (Dependents, error) {
	return request[Dependents](ctx, c, http.MethodGet, memberPath(key)+"/dependents", nil)
}

func listDependents(c *call, key string) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		d, err := ingest.DependentsOf(tx, key)
		if err != nil {
			return nil, err
		}

		agents, err := c.describeAgents(tx, d.Agents)
		return Dependents{
			Agents:   agents,
			Hooks:    listOf(d.Workflows, func(w workflow.Workflow) Named { return Named{w.ID, w.Name} }),
			Channels: listOf(d.Channels, func(ch *channel.Channel) Named { return Named{ch.ID, ch.Name} }),
		}, err
	})
}

// RemoveMember takes a key off the roster, and closes its sockets.
func (c *Client) RemoveMember(ctx context.Context, key string) error {
	return c.Do(ctx, http.MethodDelete, memberPath(key), nil, nil)
}

// RemoveAndHandOver is RemoveMember that, in the same transaction, gives the
// dependent channels to an heir and the dependent hooks to the host key.
func (c *Client) RemoveAndHandOver(ctx context.Context, key, heir string) error {
	return c.Do(ctx, http.MethodDelete, memberPath(key)+"?heir="+url.QueryEscape(heir), nil, nil)
}

func removeMember(c *call, key string) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		if query := c.r.URL.Query(); query.Has("heir") {
			heir, err := protocol.ParseKey(query.Get("heir"))
			if err != nil {
				return nil, invalid(err)
			}
			if err := tx.HandOver(key, heir); err != nil {
				return nil, err
			}
		}
		return nil, tx.Roster().Remove(key)
	})
}
