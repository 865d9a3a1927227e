package control

import (
	"context"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/member"
)

var agentRoutes = []route{
	{"GET /agents", listAgents},
	{"POST /agents", withBody(addAgent)},
	{"DELETE /agents/{key}", withKey(removeAgent)},
}

// Agent is a key that an owner has vouched for.
type Agent struct {
	Person
	Owner Person `json:"owner"`
	// Member is whether it is on the roster itself. If not, it gets in only
	// through its owner.
	Member bool `json:"member"`
	// Hosted is whether its owner is this computer's own key.
	Hosted bool `json:"hosted"`
	// Paused is whether it is paused, by itself or with all agents.
	Paused bool `json:"paused"`
}

func isAgent(s member.Standing) bool { return s.Owner != "" && !s.Retired }

func (c *call) describeAgents(tx store.Tx, agents []member.Standing) ([]Agent, error) {
	return collect(agents, func(s member.Standing) (agent Agent, err error) {
		agent.Member = s.Role != member.None
		agent.Hosted, agent.Paused = s.Owner == c.HostKey.Public(), s.Paused || c.Settings.Load().AgentsPaused
		if agent.Person, err = person(tx, s.Key); err == nil {
			agent.Owner, err = person(tx, s.Owner)
		}
		return agent, err
	})
}

// Agents lists the keys whose owner is known, those on the roster first.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	return request[[]Agent](ctx, c, http.MethodGet, "/agents", nil)
}

func listAgents(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		all, err := tx.Members.All()
		if err != nil {
			return nil, err
		}
		return c.describeAgents(tx, slices.DeleteFunc(all, func(s member.Standing) bool { return !isAgent(s) }))
	})
}
