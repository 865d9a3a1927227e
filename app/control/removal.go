package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/skep-relay/skep/relay/channel"
	"github.com/skep-relay/skep/relay/ingest"
	"github.com/skep-relay/skep/relay/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/store"
	"github.com/skep-relay/skep/relay/workflow"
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
		leaving, err := member.Departing(tx.Members, key)
		if err != nil {
			return nil, err
		}
		agents, err := c.describeAgents(tx, leaving[1:])
		if err != nil {
			return nil, err
		}
		hooks := []Named{}
		for _, s := range leaving {
			owned, err := tx.Workflows.OwnedBy(s.Key)
			if err != nil {
				return nil, err
			}
			hooks = append(hooks, listOf(owned, func(w workflow.Workflow) Named { return Named{w.ID, w.Name} })...)
		}
		orphans, err := orphanedBy(tx, leaving)
		return Dependents{
			Agents:   agents,
			Hooks:    hooks,
			Channels: listOf(orphans, func(ch *channel.Channel) Named { return Named{ch.ID, ch.Name} }),
		}, err
	})
}

func among(list []member.Standing, key string) bool {
	return slices.ContainsFunc(list, func(s member.Standing) bool { return s.Key == key })
}

// orphanedBy returns the channels that some keys own, and nobody else does.
func orphanedBy(tx store.Tx, leaving []member.Standing) ([]*channel.Channel, error) {
	all, err := tx.Channels.All()
	if err != nil {
		return nil, err
	}
	var orphans []*channel.Channel
	for _, ch := range slices.DeleteFunc(all, isDM) {
		seats, err := tx.Channels.Members(ch.ID)
		if err != nil {
			return nil, err
		}
		owners := slices.DeleteFunc(seats, func(seat channel.Member) bool { return seat.Role != channel.Owner })
		if len(owners) > 0 && !slices.ContainsFunc(owners, func(seat channel.Member) bool { return !among(leaving, seat.Key) }) {
			orphans = append(orphans, ch)
		}
	}
	return orphans, nil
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
			if err := handOver(tx, key, heir); err != nil {
				return nil, err
			}
		}
		return nil, tx.Roster().Remove(key)
	})
}

func handOver(tx *ingest.Tx, key, heir string) error {
	leaving, err := member.Departing(tx.Members, key)
	if err != nil {
		return err
	}
	if among(leaving, heir) {
		return refuse(http.StatusBadRequest, "%s is leaving too: hand over to someone who stays", protocol.Npub(heir))
	}
	if err := requireInsider(tx, heir); err != nil {
		return err
	}
	orphans, err := orphanedBy(tx.Tx, leaving)
	if err != nil {
		return err
	}
	for _, s := range leaving {
		if err := tx.WorkflowRules().HandOver(s.Key); err != nil {
			return err
		}
	}
	for _, ch := range orphans {
		// Not by a command, which an archived channel would refuse.
		if err := tx.ChannelRules().Seat(ch, heir, channel.Owner); err != nil {
			return err
		}
	}
	return nil
}
