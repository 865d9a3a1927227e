package ingest

import (
	"slices"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// guestKinds are all that a guest may send outside its channels: what a key keeps about itself and
// its agents, and commands whose own rules know of guests.
var guestKinds = append([]int{
	protocol.KindContacts, protocol.KindMutes, protocol.KindPins, protocol.KindBookmarks, protocol.KindGroups,
	protocol.KindFollowSet, protocol.KindBookmarkSet, protocol.KindAppData, protocol.KindReminder,
	protocol.KindFileServers, protocol.KindDeletion,

	protocol.KindObserverFrame, protocol.KindEngram, protocol.KindTurnMetric, protocol.KindPersona,
	protocol.KindTeamCatalog, protocol.KindTeam, protocol.KindManagedAgent, protocol.KindPrivateAgent,
	protocol.KindArchiveIdentity, protocol.KindUnarchiveIdentity,

	protocol.KindGiftWrap, protocol.KindOpenDM, protocol.KindCreateChannel, protocol.KindGrantApproval,
	protocol.KindDenyApproval, protocol.KindReport, protocol.KindFeedback, protocol.KindLeaveRelay,
	protocol.KindVanish,
}, channel.PersonalKinds...)

// tidyingKinds say nothing to the others in a DM, so a guest may send them when those are out of reach.
var tidyingKinds = []int{
	protocol.KindDeletion, protocol.KindDeleteEvent, protocol.KindHideDM, protocol.KindLeaveChannel,
}

// checkGuest keeps the event of a guest, or of a guest's agent, to the guest's channels and peers.
// It binds every kind, even one whose row leaves access to its rules.
func (tx *Tx) checkGuest(row *kind) error {
	guests, err := tx.Channels.GuestsOver(tx.Actor)
	if len(guests) == 0 {
		return err
	}

	switch e := tx.Event; {
	case e.Kind == protocol.KindRepository || e.Kind == protocol.KindRepositoryState:
		return channel.NotForGuests("create or move repositories")
	case e.Kind == protocol.KindChannelInvite:
		return channel.NotForGuests("add people to a channel")
	case e.Channel != "":
		return tx.checkGuestInChannel()
	case !slices.Contains(guestKinds, e.Kind):
		return channel.NotForGuests("do that")
	case (row.Audience|e.Audience)&protocol.Addressees != 0:
		return channel.CheckReach(tx.Channels, tx.Actor, e.Values("p"))
	}
	return nil
}

func (tx *Tx) checkGuestInChannel() error {
	c, err := channel.Access(tx.Channels, tx.Event.Channel, tx.Actor)
	if err != nil {
		return err
	}
	if c.Type != channel.DM || slices.Contains(tidyingKinds, tx.Event.Kind) {
		return nil
	}

	members, err := tx.Channels.Members(c.ID)
	if err != nil {
		return err
	}
	return channel.CheckReach(tx.Channels, tx.Actor, channel.Keys(members))
}

// tellGuests sends a new roster to each guest whose role or channels this write has changed.
func (tx *Tx) tellGuests() error {
	keys := slices.Clone(tx.Change.Keys)
	for _, eviction := range tx.Change.Evictions {
		keys = append(keys, eviction.Key)
	}
	for _, id := range tx.Change.Channels {
		guests, err := tx.Channels.GuestsIn(id)
		if err != nil {
			return err
		}
		keys = append(keys, guests...)
	}

	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		roster, err := channel.GuestRoster(tx.Channels, tx.Members, key)
		if err != nil {
			return err
		}
		if roster == nil {
			continue
		}

		roster.Tags = append(roster.Tags, protocol.Tag{"p", key})
		if _, err := tx.Publish(act.Draft{Draft: *roster, Audience: protocol.Addressees, Transient: true}); err != nil {
			return err
		}
	}
	return nil
}
