package control

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// AgentTerms are what a new agent may do, and where it starts.
type AgentTerms struct {
	// Channels holds names or ids. Nil stands for "general", if that is open.
	Channels []string `json:"channels"`
	// Scopes is nil for all but the admin ones, which are never given.
	Scopes []string `json:"scopes"`
}

func (t AgentTerms) grant(tx store.Tx) (invite.Grant, error) {
	allowed := invite.AgentScopes()
	grant := invite.Grant{Scopes: parseScopes(t.Scopes)}
	if t.Scopes == nil {
		grant.Scopes = allowed
	}
	refused := func(s auth.Scope) bool { return !allowed.Has(s) && !auth.IdleScopes.Has(s) }
	if i := slices.IndexFunc(grant.Scopes, refused); i >= 0 {
		return grant, refuse(http.StatusBadRequest, "a new agent cannot have the scope %q; it can have %s", grant.Scopes[i], strings.Join(scopeNames(allowed), ", "))
	}
	if t.Channels == nil {
		found, err := matchChannels(tx, "general")
		if len(found) == 1 && !found[0].Private {
			grant.Channels = []string{found[0].ID}
		}
		return grant, err
	}
	for _, name := range t.Channels {
		ch, err := findChannel(tx, name)
		switch {
		case err != nil:
			return grant, err
		case ch.Archived:
			return grant, channel.ErrArchived
		case !slices.Contains(grant.Channels, ch.ID):
			grant.Channels = append(grant.Channels, ch.ID)
		}
	}
	return grant, nil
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
	key := id.Key.Public()
	id.Tag = auth.Attest(c.HostKey, key, "")
	return c.write(func(tx *ingest.Tx) (any, error) {
		grant, err := in.grant(tx.Tx)
		if err != nil {
			return nil, err
		}
		if err := requireFreeName(tx.Tx, name); err != nil {
			return nil, err
		}
		if _, err := tx.Roster().Add(key, member.Member); err != nil {
			return nil, err
		}
		if tx.Settings.Allowlist { // nobody could have listed a key that is only now made
			if err := tx.Roster().SetAllowlisted(key, true); err != nil {
				return nil, err
			}
		}
		if _, err := tx.Handle(id.Key.Sign(id.Profile(name), tx.Now)); err != nil {
			return nil, err
		}
		admins, err := chattingAdmins(tx)
		if err != nil {
			return nil, err
		}
		kit := id.Kit(audience.WithAdmins(admins))
		return AddedAgent{Name: name, Kit: kit, Local: id.Relay.IsLoopback()}, tx.InviteRules().AddAgent(key, grant)
	})
}

// chattingAdmins returns the keys of the owner and admins, but not the host's: no person chats with it.
func chattingAdmins(tx *ingest.Tx) (keys []string, err error) {
	roster, err := tx.Members.Roster()
	for _, s := range roster {
		if s.Role.Manages() && s.Key != tx.HostKey {
			keys = append(keys, s.Key)
		}
	}
	return keys, err
}

// requireFreeName refuses a member's name, since a mention of a shared one calls nobody.
func requireFreeName(tx store.Tx, name string) error {
	roster, err := tx.Members.Roster()
	if err != nil {
		return err
	}
	for _, s := range roster {
		if taken, err := profile.Name(tx.Events, s.Key); err != nil {
			return err
		} else if strings.EqualFold(taken, name) {
			return refuse(http.StatusConflict, "there is already a member named %q", taken)
		}
	}
	return nil
}

// RemoveAgent shuts an agent out for good, whatever tag it shows, and its own agents with it.
func (c *Client) RemoveAgent(ctx context.Context, key string) error {
	return c.Do(ctx, http.MethodDelete, "/agents/"+url.PathEscape(key), nil, nil)
}

func removeAgent(c *call, key string) (any, error) {
	return c.write(func(tx *ingest.Tx) (any, error) {
		s, err := tx.Members.Get(key)
		if err != nil {
			return nil, err
		}
		if !isAgent(s) {
			return nil, refuse(http.StatusNotFound, "%s is not an agent here", protocol.Npub(key))
		}

		tx.Audit("agent_removed", key, "")
		return nil, tx.Roster().Depart(member.Departure{From: key, Retire: true})
	})
}
