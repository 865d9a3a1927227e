package ingest

import (
	"maps"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/erasure"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// RekeyAgent puts a newly made key in the place of one of the host key's agents, given its signed profile.
func (tx *Tx) RekeyAgent(former string, signed *protocol.Event) error {
	s, err := tx.Roster().Agent(former)
	switch {
	case err != nil:
		return err
	case s.Owner != tx.HostKey:
		return protocol.Refuse(http.StatusConflict,
			"this agent belongs to %s, and only its owner can vouch for a new key", protocol.Npub(s.Owner))
	case s.Ban.Active(tx.Now):
		return protocol.Refuse(http.StatusConflict, "this agent is banned: end the ban first")
	}

	tx.Audit("agent_rekeyed", former, audit.Fields{Target: signed.PubKey})
	if err := tx.Roster().Depart(member.Departure{From: former, To: signed.PubKey}); err != nil {
		return err
	}

	_, err = tx.Handle(signed)
	return err
}

// rekeyedProfiles returns the profiles of the agents that have taken another key's place.
func rekeyedProfiles(
	tx store.Tx, standings map[string]member.Standing, erased erasure.Set,
) (profiles []*protocol.Event, _ error) {
	for _, key := range slices.Sorted(maps.Keys(standings)) {
		successor := standings[standings[key].Successor]
		if !successor.IsAgent() {
			continue
		}

		entry, err := history.Current(tx.Events, protocol.KindProfile, successor.Key, "")
		if err != nil {
			return nil, err
		}
		if entry != nil && !erased.Takes(entry.Event) {
			profiles = append(profiles, entry.Event)
		}
	}
	return profiles, nil
}

// keepProfiles gives its name back to each agent whose key is newer than what the community went back to.
func (a Access) keepProfiles(tx *Tx) error {
	for _, signed := range a.Profiles {
		present, err := tx.Events.Occupant(protocol.KindProfile, signed.PubKey, "")
		if err != nil {
			return err
		}
		if present != nil {
			continue
		}

		if _, err := tx.Handle(signed); err != nil {
			return err
		}
	}
	return nil
}
