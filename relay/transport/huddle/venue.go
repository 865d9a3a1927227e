package huddle

import (
	"encoding/json"
	"errors"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// The kinds that tell a huddle's story. Its starter signs the first, and the relay the rest.
const (
	KindStarted = 48100
	KindJoined  = 48101
	KindLeft    = 48102
	KindEnded   = 48103
)

// link is the content of those kinds.
type link struct {
	Channel string `json:"ephemeral_channel_id"`
}

// venue is where a huddle is held: in a channel with a TTL that was made for it out of a
// parent, or in a lasting channel, which is then its own parent.
type venue struct {
	channel, parent string
	ttl             int64
}

// enter finds the venue for the actor, and seats a member of its parent.
func enter(tx *ingest.Tx, id, parent string) (venue, error) {
	c, err := channel.Live(tx.Channels, id)
	if err != nil {
		return venue{}, orNotMember(err)
	}
	if c == nil {
		return venue{}, errNotMember
	}
	if c.TTL == 0 {
		return venue{channel: id, parent: id}, nil
	}

	if linked, err := startedFrom(tx.Events, c, parent); !linked {
		return venue{}, orNotMember(err)
	}

	v := venue{channel: id, parent: parent, ttl: c.TTL}
	if _, err := channel.Access(tx.Channels, id, tx.Actor); !errors.Is(err, channel.ErrNoAccess) {
		return v, err
	}

	if role, err := tx.Channels.Role(parent, tx.Actor); role == channel.None {
		return venue{}, orNotMember(err)
	}
	if c.Archived {
		return venue{}, errEnded
	}
	return v, tx.ChannelRules().PutMember(c, tx.Actor, channel.Plain)
}

func orNotMember(err error) error {
	if err == nil {
		return errNotMember
	}
	if errors.Is(err, channel.ErrNoAccess) {
		return errNotMember
	}
	return err
}

// startedFrom reports whether the channel's creator announced it in the parent, so that
// nobody gets in by naming a parent of their own.
func startedFrom(events history.Store, c *channel.Channel, parent string) (bool, error) {
	const recent = 100
	starts, err := history.Entries(events, protocol.Filter{
		Kinds: []int{KindStarted}, Authors: []string{c.CreatedBy}, Tags: map[string][]string{"h": {parent}},
	}, recent)
	for _, start := range starts {
		var named link
		if json.Unmarshal([]byte(start.Content), &named) == nil && protocol.ChannelID(named.Channel) == c.ID {
			return true, nil
		}
	}

	return false, err
}

// admits checks that the huddle goes on, and that a key may be in it.
func (v venue) admits(tx store.Tx, key string) error {
	for _, id := range []string{v.parent, v.channel} {
		c, err := channel.Access(tx.Channels, id, key)
		if err != nil {
			return orNotMember(err)
		}
		if c.Archived {
			return errEnded
		}
	}
	return nil
}

// tell has the relay say in the parent what the actor did.
func (v venue) tell(tx *ingest.Tx, kind int) {
	tx.Emit(act.Draft{Channel: v.parent, Draft: protocol.Draft{
		Kind: kind, Tags: protocol.Tags{{"h", v.parent}, {"p", tx.Actor}}, Content: protocol.JSON(link{v.channel}),
	}})
}

// touch puts off the channel's expiry, which only counts what is written.
func (v venue) touch(tx *ingest.Tx) error {
	c, err := channel.Live(tx.Channels, v.channel)
	if c == nil {
		return err
	}
	return tx.ChannelRules().Touch(c)
}

// end closes the huddle, and archives a channel that was made for it.
func (v venue) end(tx *ingest.Tx) error {
	c, err := channel.Live(tx.Channels, v.channel)
	if c == nil || c.Archived {
		return err
	}

	v.tell(tx, KindEnded)
	if v.channel == v.parent || c.TTL == 0 {
		return nil
	}
	return tx.ChannelRules().AutoArchive(c)
}
