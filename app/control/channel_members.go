package control

import (
	"context"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// ChannelMember is a key's place in a channel.
type ChannelMember struct {
	Person
	Role string `json:"role"`
}

// ChannelMembers lists a channel's members in the order in which they joined.
func (c *Client) ChannelMembers(ctx context.Context, nameOrID string) ([]ChannelMember, error) {
	return request[[]ChannelMember](ctx, c, http.MethodGet, channelPath(nameOrID)+"/members", nil)
}

func listSeats(c *call) (any, error) {
	return c.read(func(tx store.Tx) (any, error) {
		ch, err := channel.Find(tx.Channels, c.r.PathValue("channel"))
		if err != nil {
			return nil, err
		}
		seats, err := tx.Channels.Members(ch.ID)
		if err != nil {
			return nil, err
		}
		return collect(seats, func(seat channel.Member) (ChannelMember, error) {
			p, err := person(tx, seat.Key)
			return ChannelMember{p, string(seat.Role)}, err
		})
	})
}

// AddToChannel adds a key to a channel, or changes its role there. With no role,
// a newcomer is a member and anyone else keeps theirs.
func (c *Client) AddToChannel(ctx context.Context, nameOrID, key, role string) (Channel, error) {
	return request[Channel](ctx, c, http.MethodPut, channelPath(nameOrID)+memberPath(key), roleChange{role})
}

func giveSeat(c *call, key string) (any, error) {
	in, err := decode[roleChange](c.r)
	if err != nil {
		return nil, err
	}
	tags := protocol.Tags{{"p", key}}
	if role := channel.Role(strings.ToLower(strings.TrimSpace(in.Role))); role.Valid() {
		tags = append(tags, protocol.Tag{"role", string(role)})
	} else if role != channel.None {
		return nil, refuse(http.StatusBadRequest, "a role in a channel is owner, admin, member, guest or bot, not %q", in.Role)
	}
	return c.changeChannel(func(tx *ingest.Tx, ch *channel.Channel) (Channel, error) {
		if err := tx.Roster().RequireInsider(key); err != nil {
			return Channel{}, err
		}
		return commandChannel(tx, ch.ID, protocol.KindPutUser, tags...)
	})
}

// RemoveFromChannel takes a key out of a channel, unless it is the last owner.
func (c *Client) RemoveFromChannel(ctx context.Context, nameOrID, key string) (Channel, error) {
	return request[Channel](ctx, c, http.MethodDelete, channelPath(nameOrID)+memberPath(key), nil)
}

func takeSeat(c *call, key string) (any, error) {
	return c.changeChannel(func(tx *ingest.Tx, ch *channel.Channel) (Channel, error) {
		return commandChannel(tx, ch.ID, protocol.KindRemoveUser, protocol.Tag{"p", key})
	})
}
