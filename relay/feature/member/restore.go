package member

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/skep-relay/skep/relay/base/audit"
)

// This file is for a roster that has gone back in time. Later holds the standings, by
// key, from before it did.

// KeepSuccessions gives the community the owner that it had later, and puts each key that
// was replaced since in the hands of its successor again.
func (r Roster) KeepSuccessions(later map[string]Standing) error {
	for _, key := range slices.Sorted(maps.Keys(later)) {
		s, err := r.Store.Get(key)
		if err != nil {
			return err
		}

		successor := LastSuccessor(later, key)
		if successor == key || s.Retired || key == r.HostKey {
			continue
		}
		if err := r.Depart(Departure{From: key, To: successor}); err != nil {
			return err
		}
	}

	for _, owner := range later {
		if owner.Role == Owner {
			return r.keepOwner(owner.Key)
		}
	}
	return nil
}

func (r Roster) keepOwner(key string) error {
	s, err := r.Store.Get(key)
	if err != nil {
		return err
	}

	if s.Retired {
		key = r.HostKey
	}
	return r.SetOwner(key)
}

// KeepClosed takes from each key what it had lost later, and gives it nothing.
func (r Roster) KeepClosed(later map[string]Standing) error {
	for _, key := range slices.Sorted(maps.Keys(later)) {
		if err := r.narrow(later[key]); err != nil {
			return err
		}
	}
	return nil
}

func (r Roster) narrow(later Standing) error {
	s, err := r.Store.Get(later.Key)
	if err != nil {
		return err
	}
	if s.Key == r.HostKey || s.Role == Owner {
		return nil
	}

	switch {
	case s.Role != None && later.Role == None:
		err = r.Remove(s.Key)
	case s.Role != None && later.Guest:
		err = r.SetRole(s.Key, Guest)
	case s.Role == Admin && later.Role == Member:
		err = r.SetRole(s.Key, Member)
	}
	if err != nil {
		return err
	}

	if s, err = r.Store.Get(s.Key); err != nil {
		return err
	}

	limited := s
	limited.LimitTo(later)
	if reflect.DeepEqual(limited, s) {
		return nil
	}
	r.Audit("limits_kept", s.Key, audit.Fields{})
	return r.Amend(s.Key, func(s *Standing) { s.LimitTo(later) })
}

// LimitTo binds a standing by all that binds another, on top of its own.
func (s *Standing) LimitTo(other Standing) {
	s.Owner = cmp.Or(s.Owner, other.Owner)
	s.Scopes = s.Scopes.Within(other.Scopes)
	s.Allowlisted = s.Allowlisted && other.Allowlisted
	s.Paused = s.Paused || other.Paused
	s.Budget = lowerBudget(s.Budget, other.Budget) // what was spent went back with the messages
	s.Guest = s.Guest || other.Guest
	s.Retired = s.Retired || other.Retired

	if other.Ban.Until > s.Ban.Until {
		s.Ban, s.RestrictedBy, s.RestrictedAt = other.Ban, other.RestrictedBy, other.RestrictedAt
	}
	if other.Timeout.Until > s.Timeout.Until {
		s.Timeout, s.RestrictedBy, s.RestrictedAt = other.Timeout, other.RestrictedBy, other.RestrictedAt
	}
}
