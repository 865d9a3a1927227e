package member

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/protocol"
)

// Departure is a key going, to another key or to nobody.
type Departure struct {
	From string
	// To takes its place, and the key is retired. With "" its agents go with it.
	To string
	// Retire shuts out for good the keys that go to nobody.
	Retire bool
}

// Depart is the one way in which a key goes. It changes the standings; the other
// features answer before the write ends. It asks for no permission.
func (r Roster) Depart(d Departure) error {
	leaving, err := Departing(r.Store, d.From)
	if err != nil {
		return err
	}

	switch from := leaving[0]; {
	case from.Key == r.HostKey:
		return errHostKey
	case d.To != "":
		return r.replace(from, d.To)
	case from.Role == Owner:
		return protocol.Invalid("cannot remove the relay owner")
	}

	for _, s := range leaving {
		// The host key never leaves, so its tag would let its agent straight back in.
		s.Retired = s.Retired || d.Retire || s.Owner == r.HostKey
		if err := r.leave(s); err != nil {
			return err
		}
	}
	return r.Publish()
}

// Departing returns who goes when a key is removed: the key itself, then its
// agents and theirs, whatever their roles.
func Departing(store Store, key string) ([]Standing, error) {
	s, err := store.Get(key)
	if err != nil {
		return nil, err
	}

	leaving, seen := []Standing{s}, map[string]bool{key: true}
	for i := 0; i < len(leaving); i++ {
		agents, err := store.Agents(leaving[i].Key)
		if err != nil {
			return nil, err
		}
		for _, agent := range agents {
			if !seen[agent.Key] {
				seen[agent.Key], leaving = true, append(leaving, agent)
			}
		}
	}
	return leaving, nil
}

// leave takes one key off the roster. Its scopes and restrictions stay, so that
// leaving and joining again sheds none of them.
func (r Roster) leave(s Standing) error {
	if s.Role != None {
		r.Audit("member_removed", s.Key, audit.Fields{From: string(s.GivenRole())})
		r.announce(protocol.KindMemberRemoved, s.Key)
	}
	r.Departed = append(r.Departed, s.Key)

	s.Role, s.AddedBy, s.Invite, s.JoinedAt = None, "", "", 0

	// A guest who was removed comes back as what they are next invited as. Not so one who left,
	// or whom an open relay lets in anyway.
	s.Guest = s.Guest && (s.Key == r.Actor || settings.Open.Get(r.Settings))
	return r.put(s)
}

// replace gives a key's place and its agents to another key.
func (r Roster) replace(old Standing, key string) error {
	if key == old.Key {
		return protocol.Invalid("a key cannot take its own place")
	}
	if err := r.moveAgents(old.Key, key); err != nil {
		return err
	}

	s, err := r.Store.Get(key)
	if err != nil {
		return err
	}
	if s.Role == None && old.Role != None {
		r.Audit("member_added", key, audit.Fields{To: string(old.GivenRole())})
		r.announce(protocol.KindMemberAdded, key)
		s.AddedBy, s.Invite, s.JoinedAt = old.AddedBy, old.Invite, old.JoinedAt
	}
	s.Role, s.Retired, s.Successor = higher(s.Role, old.Role), false, ""
	if key != r.HostKey { // which nothing binds
		s.takeLimits(old)
	}
	if err := r.put(s); err != nil {
		return err
	}

	old.Successor, old.Retired, old.Allowlisted = key, true, false
	if err := r.leave(old); err != nil {
		return err
	}
	return r.Publish()
}

func (r Roster) moveAgents(from, to string) error {
	agents, err := r.Store.Agents(from)
	if err != nil {
		return err
	}

	for _, agent := range agents {
		agent.Owner = to
		if agent.Key == to {
			agent.Owner = ""
		}
		if err := r.put(agent); err != nil {
			return err
		}
	}
	return nil
}

func higher(a, b Role) Role {
	ranks := []Role{None, Member, Admin, Owner}
	return ranks[max(slices.Index(ranks, a), slices.Index(ranks, b))]
}

// takeLimits binds a key by all that bound the one that it replaces, on top of its own.
func (s *Standing) takeLimits(old Standing) {
	if old.Owner != s.Key {
		s.Owner = cmp.Or(old.Owner, s.Owner)
	}
	s.Scopes = s.Scopes.Within(old.Scopes)
	s.Allowlisted = s.Allowlisted || old.Allowlisted
	s.Paused = s.Paused || old.Paused
	s.Budget, s.Spent = lowerBudget(s.Budget, old.Budget), max(s.Spent, old.Spent)
	s.Guest = (s.Guest || old.Guest) && !s.Role.Manages()

	if old.Timeout.Until > s.Timeout.Until {
		s.Timeout, s.RestrictedBy, s.RestrictedAt = old.Timeout, old.RestrictedBy, old.RestrictedAt
	}
}

// maxSuccessors bounds a chain of keys that took each other's place.
const maxSuccessors = 1000

// Latest returns the standing of the key that is now in a key's place: its own, unless
// it was replaced.
func Latest(store Store, key string) (Standing, error) { return follow(store.Get, key) }

// LastSuccessor is Latest, for standings that are at hand.
func LastSuccessor(standings map[string]Standing, key string) string {
	last, _ := follow(func(key string) (Standing, error) {
		return Standing{Key: key, Successor: standings[key].Successor}, nil
	}, key)
	return last.Key
}

func follow(get func(key string) (Standing, error), key string) (Standing, error) {
	s, err := get(key)
	for i := 0; s.Successor != "" && i < maxSuccessors; i++ {
		s, err = get(s.Successor)
	}
	return s, err
}

// speakerFor returns who stands behind the tag that an agent shows. A retired key's word
// counts for nothing, but the agents that went over to its successor keep their tags.
func (m Membership) speakerFor(id auth.Identity) (Standing, error) {
	signer, err := m.Store.Get(id.Attestation.Owner)
	if err != nil {
		return Standing{}, err
	}
	if !signer.Retired {
		return signer, nil
	}

	successor, err := Latest(m.Store, signer.Key)
	if err != nil {
		return Standing{}, err
	}
	if successor.Retired {
		return Standing{}, nil
	}

	agent, err := m.Store.Get(id.Key)
	if err != nil {
		return Standing{}, err
	}
	if agent.Owner != successor.Key {
		return Standing{}, nil
	}
	return successor, nil
}

// AdmitAbsent is Admit for a key that is not here to show its owner's tag; the recorded
// owner stands in for that.
func (m Membership) AdmitAbsent(key string) (Pass, error) {
	standing, err := m.Store.Get(key)
	if err != nil {
		return Pass{}, err
	}

	id := auth.Identity{Key: key}
	if standing.Owner != "" {
		id.Attestation = &auth.Attestation{Owner: standing.Owner, Before: auth.Forever}
	}
	return m.Admit(id)
}

// CheckRecipient refuses a direct message to a key that has gone. One that the community
// has never seen may yet come, as a new agent does.
func (m Membership) CheckRecipient(key string) error {
	known, err := m.Store.Known(key)
	if err != nil {
		return err
	}
	if !known {
		return nil
	}

	_, err = m.AdmitAbsent(key)
	if protocol.AsRefusal(err) == nil {
		return err
	}

	latest, err := Latest(m.Store, key)
	if err != nil {
		return err
	}
	if latest.Key != key {
		return protocol.Invalid("the recipient has a new key: start a direct message with %s",
			protocol.Npub(latest.Key))
	}
	return protocol.Invalid("the recipient can no longer enter this community: %s", protocol.Npub(key))
}

// RequireInsider refuses a key that would be of no use in a channel, because it cannot get in.
func (r Roster) RequireInsider(key string) error {
	s, err := r.Store.Get(key)
	if err != nil {
		return err
	}

	if s.Retired || s.Role == None && s.Owner == "" && !settings.Open.Get(r.Settings) {
		return protocol.Refuse(http.StatusNotFound,
			"%s is not a member of the community: add or invite them first", protocol.Npub(key))
	}
	return nil
}
