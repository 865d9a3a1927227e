package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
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
		return c.describeAgents(tx, slices.DeleteFunc(all, func(s member.Standing) bool { return !s.IsAgent() }))
	})
}

// AgentTerms are what a new agent may do, and where it starts.
type AgentTerms struct {
	// Channels holds names or ids. Nil stands for "general", if that is open.
	Channels []string `json:"channels"`
	// Scopes is nil for all but the admin ones, which are never given.
	Scopes []string `json:"scopes"`
}

func (t AgentTerms) grant(tx store.Tx) (invite.Grant, error) {
	return invite.NewGrant(tx.Channels, parseScopes(t.Scopes), t.Channels)
}

// NewAgent is an agent to make. Only the name is required.
type NewAgent struct {
	Name string `json:"name"`
	AgentTerms
	// RespondTo is as for client.ParseAudience.
	RespondTo string `json:"respond_to"`
}

// AddedAgent is a new agent, and the only place where its secret key ever appears.
type AddedAgent struct {
	Name string `json:"name"`
	client.Kit
	// Local is whether its relay URL works only on this computer.
	Local bool `json:"local"`
}

// AddAgent makes a key, and admits it as an agent of the host key. Its name must be free.
func (c *Client) AddAgent(ctx context.Context, in NewAgent) (AddedAgent, error) {
	return request[AddedAgent](ctx, c, http.MethodPost, "/agents", in)
}

func addAgent(c *call, in NewAgent) (any, error) {
	name, err := profile.CleanName(in.Name)
	if err != nil {
		return nil, err
	}
	audience, err := client.ParseAudience(in.RespondTo)
	if err != nil {
		return nil, invalid(err)
	}

	id := client.Identity{Relay: c.address(), Key: protocol.NewSigner()}
	id.Tag = auth.Attest(c.HostKey, id.Key.Public(), "")
	return c.write(func(tx *ingest.Tx) (any, error) {
		grant, err := in.grant(tx.Tx)
		if err != nil {
			return nil, err
		}
		if err := tx.CreateAgent(id.Key.Sign(id.Profile(name), tx.Now), grant); err != nil {
			return nil, err
		}

		admins, err := tx.Roster().HumanAdmins()
		kit := id.Kit(audience.WithAdmins(admins))
		return AddedAgent{Name: name, Kit: kit, Local: id.Relay.IsLoopback()}, err
	})
}

// RemoveAgent shuts an agent out for good, whatever tag it shows, and its own agents with it.
func (c *Client) RemoveAgent(ctx context.Context, key string) error {
	return c.Do(ctx, http.MethodDelete, "/agents/"+url.PathEscape(key), nil, nil)
}

func removeAgent(c *call, key string) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) { return nil, tx.Roster().RemoveAgent(key) })
}
