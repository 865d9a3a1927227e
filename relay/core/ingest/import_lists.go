package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/nbd-wtf/go-nostr"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// IsList reports whether an event is of a kind in which a relay says who and what there is.
// An import does not store those: it makes them true, and this relay signs its own.
func IsList(e *protocol.Event) bool {
	return e.Kind != protocol.KindRepositoryState && slices.Contains(stateKinds, e.Kind)
}

// ListedChannel returns the id of the channel that a list is about, as it spells it, or "".
func ListedChannel(e *protocol.Event) string {
	switch e.Kind {
	case protocol.KindChannelMetadata, protocol.KindChannelAdmins, protocol.KindChannelMembers, protocol.KindDMCreated:
		return e.Tag("d")
	}
	return ""
}

var errNothingNew = repeat("duplicate:")

// importLists applies one of the source's lists, or all of one channel's.
func (tx *Tx) importLists(lists []*protocol.Event) error {
	e := lists[0]
	if ListedChannel(e) != "" {
		return tx.importChannel(lists)
	}

	if fresh, err := tx.keepReceipt(e); !fresh {
		return cmp.Or[error](err, errNothingNew)
	}

	switch e.Kind {
	case protocol.KindRoster:
		return tx.Roster().Import(e)
	case protocol.KindHiddenDMs:
		return tx.ChannelRules().ImportHidden(e)
	case protocol.KindArchivedIdentities:
		return tx.agentRules().ImportArchives(e)
	}

	return protocol.Invalid("missing d tag")
}

func (tx *Tx) importChannel(events []*protocol.Event) error {
	byKind := map[int]*protocol.Event{}
	for _, e := range events {
		byKind[e.Kind] = e
	}

	lists := channel.Lists{
		Metadata: byKind[protocol.KindChannelMetadata], Admins: byKind[protocol.KindChannelAdmins],
		Members: byKind[protocol.KindChannelMembers],
	}

	id, source := events[0].Tag("d"), events[0].PubKey
	if lists.Metadata == nil || lists.Members == nil {
		return protocol.Invalid("channel %.40s needs both its lists, of kinds %d and %d",
			id, protocol.KindChannelMetadata, protocol.KindChannelMembers)
	}

	fresh, again := false, false
	for _, list := range []*protocol.Event{lists.Metadata, lists.Members} {
		earlier, err := tx.Events.Occupant(list.Kind, receiptKey(source), id)
		if err != nil {
			return err
		}

		again = earlier != nil
		if again && earlier.Time > list.Time() {
			return errNothingNew
		}

		isNew, err := tx.keepReceipt(list)
		if err != nil {
			return err
		}

		fresh = fresh || isNew
	}

	if !fresh {
		return errNothingNew
	}

	if changed, err := tx.ChannelRules().Import(lists, again); !changed {
		return cmp.Or[error](err, errNothingNew)
	}

	tx.Audit("channel_imported", protocol.ChannelID(id), audit.Fields{Related: source})
	return nil
}

// keepReceipt notes that a list has been applied, and reports whether it is the latest so
// far. So importing it again, or an older one, undoes nothing that was done here since.
// The receipt is a deleted event in the list's slot, which no read returns.
func (tx *Tx) keepReceipt(list *protocol.Event) (bool, error) {
	stub := &protocol.Event{Raw: []byte("null")}
	stub.ID = list.ID
	stub.PubKey = receiptKey(list.PubKey)
	stub.Kind = list.Kind
	stub.CreatedAt = min(list.CreatedAt, nostr.Timestamp(tx.Now.Unix())) // or it would keep later exports out
	stub.Tags = protocol.Tags{{"d", list.Tag("d")}}
	receipt := &history.Entry{Record: protocol.Record{Event: stub}}
	if saved, err := history.Save(tx.Events, receipt); !saved {
		return false, err
	}
	return true, tx.Events.Delete(receipt)
}

// receiptKey stands in for a source's key, which may be this relay's own.
func receiptKey(source string) string {
	sum := sha256.Sum256([]byte("skep:imported:" + source))
	return hex.EncodeToString(sum[:])
}
