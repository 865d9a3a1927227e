package invite

import (
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// AgentScopes returns the most that a new agent gets: every scope but the admin ones.
func AgentScopes() auth.Scopes {
	isAdmin := func(s auth.Scope) bool { return strings.HasPrefix(string(s), "admin:") }
	return slices.DeleteFunc(slices.Clone(auth.KnownScopes), isAdmin)
}

// AddAgent makes a new member the host key's agent, and adds it as a bot in those of the
// grant's channels that are still in use. A key that was narrowed before stays so.
func (r Rules) AddAgent(key string, grant Grant) error {
	before, err := r.Roster.Store.Get(key)
	if err != nil {
		return err
	}
	if before.Owner != "" && before.Owner != r.HostKey { // or it would shed that owner's restrictions
		return protocol.Refuse(http.StatusConflict, "this key is already someone else's agent: join with a new key")
	}

	scopes := grant.Scopes.Within(before.Scopes)
	r.Audit("agent_added", key, audit.Fields{Scopes: scopes.Strings()})
	if err := r.Roster.Amend(key, func(s *member.Standing) { s.Owner, s.Scopes = r.HostKey, scopes }); err != nil {
		return err
	}

	_, err = r.addToChannels(key, grant.Channels, channel.Bot)
	return err
}
