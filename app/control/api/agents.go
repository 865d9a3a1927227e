package api

import (
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/feature/member"
)

var (
	// ListAgents lists the keys whose owner is known, those on the roster first.
	ListAgents = declare[None, []Agent]("GET /agents")

	// AddAgent makes a key, and admits it as an agent of the host key. Its name must be free.
	AddAgent = declare[NewAgent, AddedAgent]("POST /agents")

	// RekeyAgent gives one of the host key's agents a new key, and shuts the old one out. The agent keeps
	// its profile, channels and limits. Its messages and direct conversations stay with the old key.
	RekeyAgent = declare[AgentRekey, AddedAgent]("POST /agents/{key}/rekey")

	// SetBudget lets an agent, with its own agents, send only so many messages from now on.
	SetBudget = declare[BudgetChange, Agent]("PUT /agents/{key}/budget")

	// PauseAgents stops some agents from writing, all at once.
	PauseAgents = declare[AgentKeys, None]("POST /agents/pause")

	// RemoveAgent shuts an agent out for good, whatever tag it shows, and its own agents with it.
	RemoveAgent = declare[ByKey, None]("DELETE /agents/{key}")
)

// Agent is a key that an owner has vouched for.
type Agent struct {
	Person
	Owner Person       `json:"owner"`
	State member.State `json:"state"`
	// Member is whether it is on the roster itself. If not, it gets in only
	// through its owner.
	Member bool `json:"member"`
	// Hosted is whether its owner is this computer's own key.
	Hosted bool `json:"hosted"`
	// Paused is whether it is paused, by itself or with all agents.
	Paused bool `json:"paused"`
	// Budget is null if it has none of its own.
	Budget *Budget `json:"budget"`
}

// Budget is how many messages an agent was given, and how many of them are left.
type Budget struct {
	Messages int64 `json:"messages"`
	Left     int64 `json:"left"`
}

// BudgetChange is an agent's new budget.
type BudgetChange struct {
	Key string `json:"-" path:"key"`
	// Messages is null for no limit.
	Messages *int64 `json:"messages"`
}

// AgentKeys are the public keys of some agents.
type AgentKeys struct {
	Keys []string `json:"keys"`
}

// AgentRekey names the agent that gets a new key.
type AgentRekey struct {
	Key string `json:"-" path:"key"`
	// RespondTo is as in NewAgent.
	RespondTo string `json:"respond_to"`
}

// AgentTerms are what a new agent may do, and where it starts.
type AgentTerms struct {
	// Channels holds names or ids. Null stands for "general", if that is open.
	Channels []string `json:"channels" ts:"string[] | null"`
	// Scopes is null for all but the admin ones, which are never given.
	Scopes []string `json:"scopes" ts:"string[] | null"`
}

// NewAgent is an agent to make. Only the name is required.
type NewAgent struct {
	Name string `json:"name"`
	AgentTerms
	// RespondTo is whom it responds to: admins, anyone, owner-only, nobody, or keys with commas between.
	RespondTo string `json:"respond_to"`
}

// AddedAgent is an agent with a new key, and the only place where that secret ever appears.
type AddedAgent struct {
	Name string `json:"name"`
	client.Credentials
	// Local is whether its relay URL works only on this computer.
	Local bool `json:"local"`
}
