package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// authorize admits the caller again, since an earlier write of this very batch may
// have removed, banned or narrowed them.
func (tx *Tx) authorize(caller auth.Identity, row *kind, e *protocol.Event) error {
	if row.AnyStanding {
		return nil
	}

	pass, err := tx.Membership().Admit(caller)
	if err != nil {
		return err
	}

	tx.sender = pass
	if err := tx.requireScope(pass, row, e); err != nil {
		return err
	}
	if row.DuringTimeout {
		return pass.MayAct()
	}
	return pass.MayWrite(tx.Now)
}

// requireScope refuses an event that the pass has no scope for. The host key's agents need
// none for their first profile: one that came by an invite has no other way to get a name.
func (tx *Tx) requireScope(pass member.Pass, row *kind, e *protocol.Event) error {
	refusal := pass.Require(row.scope(e))
	if refusal == nil || e.Kind != protocol.KindProfile || !pass.IsAgent() || pass.Owners[0] != tx.HostKey {
		return refusal
	}

	earlier, err := tx.Events.Occupant(protocol.KindProfile, pass.Key, "")
	if earlier != nil {
		return refusal
	}
	return err
}

// access returns a channel that the actor may write to. The relay may write to any,
// and the operator to any but others' DMs. In an archived one, the operator can only delete.
func (tx *Tx) access(id string) (*channel.Channel, error) {
	c, err := channel.Access(tx.Channels, id, tx.Actor)
	if protocol.AsRefusal(err) != nil && (tx.Operator || tx.Actor == tx.RelayKey) {
		c, err = channel.Live(tx.Channels, id)
		if err != nil {
			return nil, err
		}
		if c == nil || c.Type == channel.DM && tx.Actor != tx.RelayKey {
			return nil, channel.ErrNotFound
		}
	}

	if err != nil {
		return nil, err
	}
	moderates := tx.Operator && tx.Event != nil && tx.Event.Kind == protocol.KindDeletion
	if c.Archived && !moderates {
		return nil, channel.ErrArchived
	}
	return c, nil
}

// checkRecipients refuses a direct message that would reach nobody.
func (tx *Tx) checkRecipients(row *kind, home *channel.Channel) error {
	switch {
	case tx.Event.Kind == protocol.KindGiftWrap:
		return tx.Membership().CheckRecipient(tx.Event.Tag("p"))
	case home != nil && row.Searchable: // something said, and no deletion or command
		return tx.ChannelRules().CheckRecipients(home)
	}
	return nil
}
