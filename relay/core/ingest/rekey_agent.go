package ingest

import (
	"net/http"

	"github.com/skep-relay/skep/relay/base/audit"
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
