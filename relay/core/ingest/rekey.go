package ingest

import (
	"context"
	"time"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// stateKinds are those in which the relay says how things stand. What else it signs
// tells what once happened, and keeps the signature of its time.
var stateKinds = []int{
	protocol.KindRoster, protocol.KindChannelMetadata, protocol.KindChannelAdmins, protocol.KindChannelMembers,
	protocol.KindDMCreated, protocol.KindHiddenDMs, protocol.KindArchivedIdentities,
	protocol.KindRepositoryState,
}

// resignBatch is how many events one write signs anew, and so holds in memory.
const resignBatch = 200

// ReplaceRelayKey has the relay's key take over from a former one in a community: that key is
// shut out, and the state that it signed is signed anew. It goes on from wherever an
// earlier call stopped, and changes nothing once all is done.
func (p *Pipeline) ReplaceRelayKey(ctx context.Context, id community.ID, former string) error {
	for more := true; more; {
		err := p.Operate(ctx, id, func(tx *Tx) error {
			if err := tx.retire(former); err != nil {
				return err
			}

			stale, err := history.Entries(tx.Events, protocol.Filter{Authors: []string{former}, Kinds: stateKinds},
				resignBatch)
			for _, entry := range stale {
				if err := tx.resign(entry); err != nil {
					return err
				}
			}

			more = len(stale) == resignBatch
			return err
		})
		if err != nil {
			return err
		}
	}
	return p.Operate(ctx, id, func(tx *Tx) error { return tx.WorkflowRules().Reseal() })
}

// ReplaceHostKey puts the host key in the place of a former one in a community, unless it is there.
func (p *Pipeline) ReplaceHostKey(ctx context.Context, id community.ID, former string) error {
	return p.Operate(ctx, id, func(tx *Tx) error {
		if err := tx.WorkflowRules().Reseal(); err != nil {
			return err
		}

		s, err := tx.Members.Get(former)
		if err != nil {
			return err
		}
		if s.Successor != "" || former == tx.HostKey {
			return nil
		}

		tx.Audit("host_key_rotated", former, audit.Fields{Target: tx.HostKey})
		return tx.Roster().Depart(member.Departure{From: former, To: tx.HostKey})
	})
}

// retire keeps a former relay key, which may have been stolen, from the DMs that it sits in.
func (tx *Tx) retire(former string) error {
	s, err := tx.Members.Get(former)
	if err != nil {
		return err
	}
	if s.Retired {
		return nil
	}

	tx.Audit("relay_key_rotated", former, audit.Fields{Target: tx.RelayKey})
	return tx.Roster().Amend(former, func(s *member.Standing) { s.Retired = true })
}

// resign puts the same statement by the relay's key in the place of an entry.
func (tx *Tx) resign(old *history.Entry) error {
	if err := tx.Events.Delete(old); err != nil {
		return err
	}

	at := old.Time()
	if d, replaceable := old.Slot(); replaceable {
		newer, err := tx.Events.Occupant(old.Kind, tx.RelayKey, d)
		if err != nil {
			return err
		}
		if newer != nil {
			return nil
		}

		at = tx.Now.Unix()
		if at <= old.Time() { // A client that holds both believes the later.
			if err := tx.renewAfter(old.Kind, d, old.Time()); err != nil {
				return err
			}
		}
	}

	record := old.Record
	record.Event = tx.pipeline.env.RelayKey.Sign(draftOf(old).Draft, time.Unix(at, 0))
	_, err := history.Save(tx.Events, &history.Entry{Record: record})
	return err
}
