package channel

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// target returns the key in the event's p tag, and its role in the channel.
func (r Rules) target() (string, Role, error) {
	key := r.Event.Tag("p")
	if !protocol.IsID(key) {
		return "", None, protocol.Invalid("missing p tag")
	}
	role, err := r.Store.Role(r.Event.Channel, key)
	return key, role, err
}

// PutUser carries out kind 9000: it adds a key, or changes its role.
func (r Rules) PutUser() error {
	c, rights, err := r.Rights()
	if err != nil {
		return err
	}

	key, had, err := r.target()
	if err != nil {
		return err
	}
	role := cmp.Or(requestedRole(r.Event.Event), had, Plain)
	switch {
	case !role.Valid():
		return protocol.Invalid("invalid role: %s", role)
	case c.Type == DM:
		return protocol.Invalid("a DM's participants are fixed: open a new DM with kind %d", protocol.KindWidenDM)
	case role == had:
		return r.PutMember(c, key, role)
	case role.Elevated() && !rights.Role.Elevated():
		return protocol.Invalid("only owners/admins may grant elevated roles")
	case had == None:
		err = cmp.Or(r.checkGuestAdds(key), r.checkAddPolicy(key))
	case !rights.Role.Elevated():
		return protocol.Invalid("only owners/admins may change an active member's role")
	default:
		err = r.keepOwner(c, key, "cannot demote the last owner — transfer ownership first")
	}
	if err != nil {
		return err
	}
	return r.PutMember(c, key, role)
}

// requestedRole reads Buzz's role tag, or else the role that NIP-29 puts in the p tag.
func requestedRole(e *protocol.Event) Role {
	if p := e.Tags.Find("p"); len(p) > 2 && Role(p[2]).Valid() {
		return cmp.Or(Role(e.Tag("role")), Role(p[2]))
	}
	return Role(e.Tag("role"))
}

func (r Rules) keepOwner(c *Channel, key, refusal string) error {
	sole, err := r.soleOwner(c, key)
	if sole {
		return protocol.Invalid("%s", refusal)
	}
	return err
}

// checkAddPolicy applies what a key's agent profile says about who may add it.
func (r Rules) checkAddPolicy(key string) error {
	if key == r.Actor || r.Operator {
		return nil
	}
	profile, err := history.Current(r.Events, protocol.KindAgentProfile, key, "")
	if err != nil {
		return err
	}
	if profile == nil {
		return nil
	}

	var content struct {
		Policy string `json:"channel_add_policy"`
	}
	_ = json.Unmarshal([]byte(profile.Content), &content) // a profile that sets none has the default
	standing, err := r.Standings.Get(key)
	switch {
	case err != nil:
		return err
	case content.Policy == "nobody":
		return protocol.Invalid("policy:nobody — this agent has disabled external channel additions")
	case content.Policy == "owner_only" && standing.Owner == "":
		return protocol.Invalid("policy:owner_only — agent has no owner set")
	case content.Policy == "owner_only" && standing.Owner != r.Actor:
		return protocol.Invalid("policy:owner_only — only the agent owner can add this agent")
	}
	return nil
}

var errNotActive = protocol.Invalid("actor is not an active member")

// RemoveUser carries out kind 9001.
func (r Rules) RemoveUser() error {
	c, rights, err := r.Rights()
	if err != nil {
		return err
	}

	key, role, err := r.target()
	if err != nil {
		return err
	}
	standing, err := r.Standings.Get(key)
	switch {
	case err != nil:
		return err
	case rights.Role == None:
		return errNotActive
	case key != r.Actor && !rights.Role.Elevated() && standing.Owner != r.Actor:
		return protocol.Invalid("actor not authorized")
	case role == None:
		return protocol.Invalid("target is not an active member")
	}
	return r.remove(c, key)
}

// Leave carries out kind 9022.
func (r Rules) Leave() error {
	c, err := Access(r.Store, r.Event.Channel, r.Actor)
	if err != nil {
		return err
	}
	if role, err := r.Store.Role(c.ID, r.Actor); err != nil {
		return err
	} else if role == None {
		return errNotActive
	}
	return r.remove(c, r.Actor)
}

// remove takes a key out of a channel. If that closes the channel to it, its agents go too,
// or it could read on through them; an agent that owns the channel stays.
func (r Rules) remove(c *Channel, key string) error {
	if err := r.keepOwner(c, key, "cannot remove the last owner"); err != nil {
		return err
	}

	guests, err := r.Store.GuestsOver(key)
	if err != nil {
		return err
	}
	closed := c.Private || slices.Contains(guests, key)

	for leaving := []string{key}; len(leaving) > 0; leaving = leaving[1:] {
		if err := r.removeMember(c, leaving[0]); err != nil {
			return err
		}
		agents, err := r.agentsIn(c, leaving[0])
		if err != nil {
			return err
		}
		for _, agent := range agents {
			if closed && c.Type != DM && agent.Role != Owner {
				leaving = append(leaving, agent.Key)
			}
		}
	}
	return r.Describe(c)
}

// Join carries out kind 9021.
func (r Rules) Join() error {
	if r.Event.Tag("code") != "" { // The others learn of the join from the relay, without the code.
		r.Event.Audience = protocol.Author
	}

	c, err := Access(r.Store, r.Event.Channel, r.Actor)
	if errors.Is(err, ErrNoAccess) {
		c, err = r.invitedTo()
	}

	switch {
	case err != nil:
		return err
	case c.Archived:
		return ErrArchived
	}

	role, err := r.Store.Role(c.ID, r.Actor)
	if err != nil {
		return err
	}
	if role != None {
		return ErrAlreadyMember
	}
	return r.PutMember(c, r.Actor, Plain)
}
