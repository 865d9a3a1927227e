package daemon

import (
	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// generalID follows from the community's own id. A deleted channel's id stays
// taken, so "general" is made once, whatever becomes of it.
func generalID(tx *ingest.Tx) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("skep:general:"+tx.Community.UUID)).String()
}

// FoundGeneral gives a community its first channel, unless it has had it. Buzz
// Desktop makes one of its own unless it finds an open stream of this name.
func FoundGeneral(tx *ingest.Tx) error {
	if had, err := tx.Channels.Get(generalID(tx)); had != nil || err != nil {
		return err
	}
	_, _, err := tx.AsHost(protocol.Draft{Kind: protocol.KindCreateChannel, Tags: protocol.Tags{
		{"h", generalID(tx)},
		{"name", "general"},
		{"about", "Where everyone meets."},
		{"visibility", "open"},
		{"channel_type", string(channel.Stream)},
	}})
	return err
}

// NameOwner makes a key the community's owner and, if it is new to that role, an
// owner of "general" while that is open and in use.
func NameOwner(tx *ingest.Tx, key string) error {
	if before, err := tx.Members.Get(key); before.Role == member.Owner || err != nil {
		return err
	}
	if err := tx.Roster().SetOwner(key); err != nil {
		return err
	}
	general, err := channel.Live(tx.Channels, generalID(tx))
	if general == nil || general.Archived || general.Private {
		return err
	}
	_, _, err = tx.AsHost(protocol.Draft{Kind: protocol.KindPutUser, Tags: protocol.Tags{
		{"h", general.ID}, {"p", key}, {"role", string(channel.Owner)},
	}})
	return err
}
