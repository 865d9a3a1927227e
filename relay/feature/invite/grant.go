package invite

import (
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// Grant is what a newcomer starts with.
type Grant struct {
	Scopes   auth.Scopes // nil for a person; for an agent of the host key never, which would be all of them
	Channels []string    // ids
	Guest    bool
}

// NewGrant checks what the operator would give an agent. Nil scopes stand for
// AgentScopes. Channels are names or ids, and nil stands for "general" if that is open.
func NewGrant(store channel.Store, scopes auth.Scopes, channels []string) (Grant, error) {
	if scopes == nil {
		scopes = AgentScopes()
	}
	if err := checkAgentScopes(scopes); err != nil {
		return Grant{}, err
	}

	grant := Grant{Scopes: scopes}
	if channels == nil {
		found, err := channel.Match(store, channel.GeneralName)
		if len(found) == 1 && !found[0].Private {
			grant.Channels = []string{found[0].ID}
		}
		return grant, err
	}

	var err error
	grant.Channels, err = channelIDs(channels, func(name string) (*channel.Channel, error) {
		return channel.Find(store, name)
	})
	return grant, err
}

// channelIDs returns the ids of some channels that are in use, without repeats.
func channelIDs(names []string, find func(string) (*channel.Channel, error)) (ids []string, _ error) {
	for _, name := range names {
		c, err := find(name)
		switch {
		case err != nil:
			return nil, err
		case c.Archived:
			return nil, channel.ErrArchived
		case !slices.Contains(ids, c.ID):
			ids = append(ids, c.ID)
		}
	}
	return ids, nil
}

// grant checks what an invite's terms give.
func (r Rules) grant(terms Terms) (Grant, error) {
	switch forAgents := terms.Agent.Scopes != nil; {
	case forAgents && (terms.Guest || len(terms.Channels) > 0):
		return Grant{}, protocol.Refuse(http.StatusBadRequest, "an invite is for agents or for people, not both")
	case forAgents:
		return terms.Agent, nil
	case terms.Guest && len(terms.Channels) == 0 && terms.History == "": // an imported account has its own
		return Grant{}, protocol.Refuse(http.StatusBadRequest,
			"a guest sees only the channels that they are put in: name at least one")
	}

	ids, err := channelIDs(terms.Channels, func(name string) (*channel.Channel, error) {
		if r.Operator {
			return channel.Find(r.Channels.Store, name)
		}
		return r.addsTo(r.Actor, protocol.ChannelID(name))
	})
	return Grant{Channels: ids, Guest: terms.Guest}, err
}

// addsTo returns a channel to which an admin could add somebody by hand, or channel.ErrNoAccess.
func (r Rules) addsTo(admin, id string) (*channel.Channel, error) {
	c, err := channel.Access(r.Channels.Store, id, admin)
	if err != nil {
		return nil, err
	}
	if c.Type == channel.DM {
		return nil, channel.ErrNoAccess
	}

	pass, err := r.Channels.Membership().AdmitAbsent(admin)
	if err != nil {
		return nil, err
	}
	return c, pass.Require(auth.AdminChannels)
}

// addActor puts the actor in an invite's channels, and reports whether any was new to them. It
// leaves out those that the invite's maker has lost since.
func (r Rules) addActor(invite *Invite) (bool, error) {
	if invite.CreatedBy == r.HostKey {
		return r.addToChannels(r.Actor, invite.Grant.Channels, channel.Plain)
	}

	var ids []string
	for _, id := range invite.Grant.Channels {
		_, err := r.addsTo(invite.CreatedBy, id)
		if protocol.AsRefusal(err) != nil {
			continue
		}
		if err != nil {
			return false, err
		}
		ids = append(ids, id)
	}
	return r.addToChannels(r.Actor, ids, channel.Plain)
}

// addToChannels passes over those that are no longer in use, and reports whether any was new to the key.
func (r Rules) addToChannels(key string, ids []string, role channel.Role) (added bool, _ error) {
	for _, id := range ids {
		c, err := channel.Live(r.Channels.Store, id)
		if err != nil {
			return false, err
		}
		had, err := r.Channels.Store.Role(id, key)
		if err != nil {
			return false, err
		}
		if c == nil || c.Archived || had != channel.None {
			continue
		}

		if err := r.Channels.PutMember(c, key, role); err != nil {
			return false, err
		}
		added = true
	}
	return added, nil
}

func checkAgentScopes(scopes auth.Scopes) error {
	allowed := AgentScopes()
	for _, scope := range scopes {
		if !allowed.Has(scope) && !auth.IdleScopes.Has(scope) {
			return protocol.Invalid("a new agent cannot have the scope %q; it can have %s",
				scope, strings.Join(allowed.Strings(), ", "))
		}
	}
	return nil
}
