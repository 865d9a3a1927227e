package ingest

import (
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// answer is what a feature does about a key that has gone, to its Successor or to nobody.
type answer struct {
	depart func(gone member.Standing) error
	// atBan is for what others could use, so that keeping the key out is not enough. The
	// rest stays through a ban, so that lifting it gives the member back their place.
	atBan bool
}

// answers has a row for each feature that holds something for a key. A test holds it to
// the schema.
func (tx *Tx) answers() []answer {
	return []answer{
		{depart: tx.ChannelRules().Depart},
		{depart: tx.WorkflowRules().Depart},
		{depart: tx.InviteRules().Depart},
		{depart: func(gone member.Standing) error { return tx.Push.DropAll(gone.Key) }},
		{depart: func(gone member.Standing) error { return tx.Tickets.Cancel(gone.Key) }, atBan: true},
		{depart: func(gone member.Standing) error { return profile.Depart(tx.Handles, gone) }, atBan: true},
	}
}

// answerDepartures has the features answer for each key that went in this write.
func (tx *Tx) answerDepartures() error {
	for _, key := range tx.Change.Keys {
		s, err := tx.Members.Get(key)
		if err != nil {
			return err
		}

		departed := slices.Contains(tx.Departed, key)
		bannedForGood := s.Ban.Until == auth.Forever
		for _, a := range tx.answers() {
			if departed || bannedForGood && a.atBan {
				if err := a.depart(s); err != nil {
					return err
				}
			}
		}

		if err := tx.InviteRules().Review(key); err != nil {
			return err
		}
	}
	return nil
}

// Dependents is what a key's removal takes with it.
type Dependents struct {
	Agents    []member.Standing   // its agents, and theirs
	Workflows []workflow.Workflow // that it or they own
	Channels  []*channel.Channel  // that would be left without an owner

	keys []string // of all who go
}

// DependentsOf returns what removing a key would take with it.
func DependentsOf(tx store.Tx, key string) (Dependents, error) {
	leaving, err := member.Departing(tx.Members, key)
	if err != nil {
		return Dependents{}, err
	}

	d := Dependents{Agents: leaving[1:]}
	for _, s := range leaving {
		owned, err := tx.Workflows.OwnedBy(s.Key)
		if err != nil {
			return Dependents{}, err
		}
		d.keys = append(d.keys, s.Key)
		d.Workflows = append(d.Workflows, owned...)
	}

	d.Channels, err = channel.Orphans(tx.Channels, d.keys)
	return d, err
}

// HandOver is for the operator, before a key's removal: it gives the dependent channels
// to an heir, and the dependent workflows to the host key.
func (tx *Tx) HandOver(key, heir string) error {
	d, err := DependentsOf(tx.Tx, key)
	if err != nil {
		return err
	}
	if slices.Contains(d.keys, heir) {
		return protocol.Refuse(http.StatusBadRequest, "%s is leaving too: hand over to someone who stays",
			protocol.Npub(heir))
	}

	if err := tx.Roster().RequireInsider(heir); err != nil {
		return err
	}

	for _, leaver := range d.keys {
		if err := tx.WorkflowRules().HandOver(leaver); err != nil {
			return err
		}
	}

	for _, c := range d.Channels {
		// Not by a command, which an archived channel would refuse.
		if err := tx.ChannelRules().PutMember(c, heir, channel.Owner); err != nil {
			return err
		}
	}

	return nil
}
