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

// link is the content of those kinds.
type link struct {
	Channel string `json:"ephemeral_channel_id"`
}

// location is where a huddle is held: in a channel with a TTL that was made for it out of a
// parent, or in a lasting channel, which is then its own parent.
type location struct {
	channel, parent string
	ttl             int64
}

// enter finds the location for the actor, and adds a member of its parent to it.
func enter(tx *ingest.Tx, id, parent string) (location, error) {
	c, err := channel.Live(tx.Channels, id)
	if c == nil {
		return location{}, orNotMember(err)
	}
	if c.TTL == 0 {
		return location{channel: id, parent: id}, nil
	}

	if linked, err := startedFrom(tx.Events, c, parent); !linked {
		return location{}, orNotMember(err)
	}

	l := location{channel: id, parent: parent, ttl: c.TTL}
	if _, err := channel.Access(tx.Channels, id, tx.Actor); !errors.Is(err, channel.ErrNoAccess) {
		return l, err
	}

	if role, err := tx.Channels.Role(parent, tx.Actor); role == channel.None {
		return location{}, orNotMember(err)
	}
	if c.Archived {
		return location{}, errEnded
	}
	return l, tx.ChannelRules().PutMember(c, tx.Actor, channel.Plain)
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
	filter := protocol.Tagged("h", parent, protocol.KindHuddleStarted)
	filter.Authors = []string{c.CreatedBy}

	starts, err := history.Entries(events, filter, recent)
	for _, start := range starts {
		var named link
		if json.Unmarshal([]byte(start.Content), &named) != nil {
			continue
		}
		if protocol.ChannelID(named.Channel) == c.ID {
			return true, nil
		}
	}

	return false, err
}

// admits checks that the huddle goes on, and that a key may be in it.
func (l location) admits(tx store.Tx, key string) error {
	for _, id := range []string{l.parent, l.channel} {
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
func (l location) tell(tx *ingest.Tx, kind int) {
	tx.Emit(act.Draft{Channel: l.parent, Draft: protocol.Draft{
		Kind: kind, Tags: protocol.Tags{{"h", l.parent}, {"p", tx.Actor}}, Content: protocol.JSON(link{l.channel}),
	}})
}

// touch puts off the channel's expiry, which only counts what is written.
func (l location) touch(tx *ingest.Tx) error {
	c, err := channel.Live(tx.Channels, l.channel)
	if c == nil {
		return err
	}
	return tx.ChannelRules().Touch(c)
}

// end closes the huddle, and archives a channel that was made for it.
func (l location) end(tx *ingest.Tx) error {
	c, err := channel.Live(tx.Channels, l.channel)
	if c == nil || c.Archived {
		return err
	}

	l.tell(tx, protocol.KindHuddleEnded)
	if l.channel == l.parent || c.TTL == 0 {
		return nil
	}
	return tx.ChannelRules().AutoArchive(c)
}
