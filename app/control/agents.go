package control

import (
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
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
	reads(api.ListAgents, listAgents),
	uses(api.AddAgent, hostSignerOf, addAgent),
	writes(api.RemoveAgent, removeAgent),
}

func hostSignerOf(_ *call, relay *daemon.Instance) *protocol.Signer { return relay.HostKey }

func listAgents(c *call, tx store.Tx, _ api.None) ([]api.Agent, error) {
	all, err := tx.Members.All()
	if err != nil {
		return nil, err
	}

	return describeAgents(c, tx, slices.DeleteFunc(all, func(s member.Standing) bool { return !s.IsAgent() }))
}

func describeAgents(c *call, tx store.Tx, agents []member.Standing) ([]api.Agent, error) {
	return collect(agents, func(s member.Standing) (api.Agent, error) {
		agent, err := person(tx, s.Key)
		if err != nil {
			return api.Agent{}, err
		}

		state, err := c.membership(tx).State(s.Key)
		if err != nil {
			return api.Agent{}, err
		}

		owner, err := person(tx, s.Owner)
		return api.Agent{
			Person: agent,
			Owner:  owner,
			State:  state,
			Member: s.Role != member.None,
			Hosted: s.Owner == c.hostKey,
			Paused: s.Paused || c.settings.AgentsPaused,
		}, err
	})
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

	audience, err := client.ParseAudience(in.RespondTo)
	if err != nil {
		return api.AddedAgent{}, invalid(err)
	}

	id := client.Identity{Relay: c.address(), Key: protocol.NewSigner()}
	id.Tag = auth.Attest(host, id.Key.Public(), "")

	admins, err := write(c, func(tx *ingest.Tx) ([]string, error) {
		grant, err := agentGrant(tx.Tx, in.AgentTerms)
		if err != nil {
			return nil, err
		}
		if err := tx.CreateAgent(id.Key.Sign(id.Profile(name), tx.Now), grant); err != nil {
			return nil, err
		}

		return tx.Roster().HumanAdmins()
	})

	return api.AddedAgent{Name: name, Kit: id.Kit(audience.WithAdmins(admins)), Local: id.Relay.IsLoopback()}, err
}

func removeAgent(_ *call, tx *ingest.Tx, in api.ByKey) (api.None, error) {
	return nil, tx.Roster().RemoveAgent(in.Key)
}
