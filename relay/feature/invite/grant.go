package invite

import (
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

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

	for _, name := range channels {
		c, err := channel.Find(store, name)
		switch {
		case err != nil:
			return Grant{}, err
		case c.Archived:
			return Grant{}, channel.ErrArchived
		case !slices.Contains(grant.Channels, c.ID):
			grant.Channels = append(grant.Channels, c.ID)
		}
	}
	return grant, nil
}

func checkAgentScopes(scopes auth.Scopes) error {
	allowed := AgentScopes()
	var names []string
	for _, scope := range allowed {
		names = append(names, string(scope))
	}

	for _, scope := range scopes {
		if !allowed.Has(scope) && !auth.IdleScopes.Has(scope) {
			return protocol.Invalid("a new agent cannot have the scope %q; it can have %s",
				scope, strings.Join(names, ", "))
		}
	}
	return nil
}
