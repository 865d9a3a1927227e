package control

import (
	"net/http"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

var agentRoutes = []Route{
	reads(api.ListAgents, listAgents),
	uses(api.AddAgent, hostSignerOf, addAgent),
	uses(api.RekeyAgent, hostSignerOf, rekeyAgent),
	writes(api.SetBudget, setBudget),
	writes(api.PauseAgents, pauseAgents),
	writes(api.RemoveAgent, removeAgent),
}

func hostSignerOf(_ *call, relay *daemon.Instance) *protocol.Signer { return relay.HostKey }

func listAgents(c *call, tx store.Tx, _ api.None) ([]api.Agent, error) {
	all, err := tx.Members.Unusual()
	if err != nil {
		return nil, err
	}

	return describeAgents(c, tx, slices.DeleteFunc(all, func(s member.Standing) bool { return !s.IsAgent() }))
}

func describeAgents(c *call, tx store.Tx, agents []member.Standing) ([]api.Agent, error) {
	return collect(agents, func(s member.Standing) (api.Agent, error) { return describeAgent(c, tx, s) })
}

func describeAgent(c *call, tx store.Tx, s member.Standing) (api.Agent, error) {
	agent, err := person(tx, s.Key)
	if err != nil {
		return api.Agent{}, err
	}

	state, err := c.membership(tx).State(s.Key)
	if err != nil {
		return api.Agent{}, err
	}

	var budget *api.Budget
	if s.Budget > 0 {
		budget = &api.Budget{Messages: s.Budget, Left: max(s.Budget-s.Spent, 0)}
	}

	owner, err := person(tx, s.Owner)
	return api.Agent{
		Person: agent,
		Owner:  owner,
		State:  state,
		Member: s.Role != member.None,
		Hosted: s.Owner == c.hostKey,
		Paused: s.Paused || settings.AgentsPaused.Get(c.settings),
		Budget: budget,
	}, err
}

func (c *call) membership(tx store.Tx) member.Membership {
	return member.Membership{Store: tx.Members, Settings: c.settings, HostKey: c.hostKey, Now: c.now}
}

func agentGrant(tx store.Tx, terms api.AgentTerms) (invite.Grant, error) {
	return invite.NewGrant(tx.Channels, parseScopes(terms.Scopes), terms.Channels)
}

func addAgent(c *call, host *protocol.Signer, in api.NewAgent) (api.AddedAgent, error) {
	name, err := profile.CleanName(in.Name)
	if err != nil {
		return api.AddedAgent{}, err
	}

	return issueKey(c, host, in.RespondTo, func(tx *ingest.Tx, id client.Identity) (string, error) {
		grant, err := agentGrant(tx.Tx, in.AgentTerms)
		if err != nil {
			return "", err
		}

		err = tx.CreateAgent(id.Key.Sign(id.Profile(name), tx.Now), grant)
		return name, suggestRekey(tx, name, err)
	})
}

// issueKey makes an identity that the host key vouches for. Admit gives it its place, and returns its name.
func issueKey(
	c *call, host *protocol.Signer, respondTo string, admit func(*ingest.Tx, client.Identity) (string, error),
) (api.AddedAgent, error) {
	audience, err := client.ParseAudience(respondTo)
	if err != nil {
		return api.AddedAgent{}, invalid(err)
	}

	id := client.Identity{Relay: c.address(), Key: protocol.NewSigner()}
	id.Tag = auth.Attest(host, id.Key.Public(), "")

	var name string
	admins, err := write(c, func(tx *ingest.Tx) (_ []string, err error) {
		if name, err = admit(tx, id); err != nil {
			return nil, err
		}
		return tx.Roster().HumanAdmins()
	})

	return api.AddedAgent{
		Name:        name,
		Credentials: id.Credentials(audience.WithAdmins(admins)),
		Local:       id.Relay.IsLoopback(),
	}, err
}

func setBudget(c *call, tx *ingest.Tx, in api.BudgetChange) (api.Agent, error) {
	var messages int64
	if in.Messages != nil {
		messages = *in.Messages
	}
	if in.Messages != nil && messages == 0 {
		return api.Agent{}, refuse(http.StatusBadRequest,
			"a budget is at least 1 message: to allow none, pause the agent")
	}

	if err := tx.Roster().SetBudget(in.Key, messages); err != nil {
		return api.Agent{}, err
	}

	s, err := tx.Members.Get(in.Key)
	if err != nil {
		return api.Agent{}, err
	}
	return describeAgent(c, tx.Tx, s)
}

func pauseAgents(c *call, tx *ingest.Tx, in api.AgentKeys) (api.None, error) {
	for _, typed := range in.Keys {
		key, err := findKey(c, tx.Tx, typed)
		if err != nil {
			return nil, err
		}

		if _, err := tx.Roster().Agent(key); err != nil {
			return nil, err
		}
		if err := tx.Roster().SetPaused(key, true); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func removeAgent(_ *call, tx *ingest.Tx, in api.ByKey) (api.None, error) {
	return nil, tx.Roster().RemoveAgent(in.Key)
}

func rekeyAgent(c *call, host *protocol.Signer, in api.AgentRekey) (api.AddedAgent, error) {
	return issueKey(c, host, in.RespondTo, func(tx *ingest.Tx, id client.Identity) (string, error) {
		return moveAgent(tx, in.Key, id)
	})
}

// tryRekey is rekeyAgent with a key that nobody gets.
func tryRekey(_ *call, tx *ingest.Tx, in api.AgentRekey) (api.AddedAgent, error) {
	_, err := moveAgent(tx, in.Key, client.Identity{Key: protocol.NewSigner()})
	return api.AddedAgent{}, err
}

// moveAgent gives an agent's place and profile to a new identity, and returns its name.
func moveAgent(tx *ingest.Tx, former string, id client.Identity) (string, error) {
	earlier, err := history.Current(tx.Events, protocol.KindProfile, former, "")
	if err != nil {
		return "", err
	}

	draft := id.Profile("")
	if earlier != nil {
		draft.Content = earlier.Content
	}

	signed := id.Key.Sign(draft, tx.Now)
	return profile.NameIn(signed), tx.RekeyAgent(former, signed)
}

// suggestRekey adds the way out to the refusal of a name that one of this computer's agents has.
// Whoever ran "skep agent add NAME > FILE" twice has just emptied the only copy of its key.
func suggestRekey(tx *ingest.Tx, name string, refusal error) error {
	if taken := protocol.AsRefusal(refusal); taken == nil || taken.Status != http.StatusConflict {
		return refusal
	}

	key, err := profile.Find(tx.Events, tx.Members, name)
	if err != nil {
		return refusal
	}

	s, err := tx.Members.Get(key)
	if err != nil {
		return err
	}
	if s.Owner != tx.HostKey {
		return refusal
	}

	return refuse(http.StatusConflict, "%v; if that agent has lost its key, give it a new one: skep agent rekey %s",
		refusal, shellescape.Quote(name))
}
