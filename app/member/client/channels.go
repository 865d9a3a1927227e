package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/protocol"
)

// Channel is a channel, or a direct conversation, that the client can read.
type Channel struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	About    string       `json:"about,omitempty"`
	Type     channel.Type `json:"type"`
	Private  bool         `json:"private"`
	Archived bool         `json:"archived,omitempty"`
	Joined   bool         `json:"joined"`
}

func channelIn(metadata *protocol.Event) Channel {
	return Channel{
		ID: metadata.Tag("d"), Name: metadata.Tag("name"), About: metadata.Tag("about"),
		Type:    channel.Type(metadata.Tag("t")),
		Private: metadata.Named("private") != nil, Archived: metadata.Tag("archived") == "true",
	}
}

// Channels lists the channels by name.
func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	joined, err := c.joined(ctx)
	if err != nil {
		return nil, err
	}

	events, err := c.all(ctx, filter{"kinds": []int{protocol.KindChannelMetadata}})
	channels := make([]Channel, len(events))
	for i, e := range events {
		channels[i] = channelIn(e)
		_, channels[i].Joined = slices.BinarySearch(joined, channels[i].ID)
	}
	slices.SortFunc(channels, func(a, b Channel) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return channels, err
}

// joined returns the sorted ids of the channels that the client is a member of.
func (c *Client) joined(ctx context.Context) ([]string, error) {
	lists, err := c.all(ctx, filter{"kinds": []int{protocol.KindChannelMembers}, "#p": []string{c.Key.Public()}})
	ids := make([]string, len(lists))
	for i, list := range lists {
		ids[i] = list.Tag("d")
	}
	slices.Sort(ids)
	return ids, err
}

// FindChannel returns the one channel with an id, or with a name as people type it.
func (c *Client) FindChannel(ctx context.Context, nameOrID string) (Channel, error) {
	all, err := c.Channels(ctx)
	if err != nil {
		return Channel{}, err
	}

	wanted := channel.CleanName(nameOrID)
	var found Channel
	var ids []string
	for _, ch := range all {
		if strings.EqualFold(ch.ID, wanted) {
			return ch, nil
		}
		if strings.EqualFold(ch.Name, wanted) {
			found, ids = ch, append(ids, ch.ID)
		}
	}

	switch len(ids) {
	case 0:
		return Channel{}, fmt.Errorf("there is no channel %q, or it is private and this key is not in it", nameOrID)
	case 1:
		return found, nil
	}
	return Channel{}, fmt.Errorf("%d channels are named %q; give the id of one: %s",
		len(ids), nameOrID, strings.Join(ids, ", "))
}

// JoinChannel makes the client a member of an open channel.
func (c *Client) JoinChannel(ctx context.Context, nameOrID string) (Channel, error) {
	ch, err := c.FindChannel(ctx, nameOrID)
	if err != nil {
		return ch, err
	}
	if ch.Joined {
		return ch, nil
	}

	tags := protocol.Tags{{"h", ch.ID}, nonce()}
	_, err = c.publish(ctx, protocol.Draft{Kind: protocol.KindJoinChannel, Tags: tags})
	ch.Joined = err == nil
	return ch, err
}

// members returns the keys of a channel's members, other than the client's.
func (c *Client) members(ctx context.Context, id string) ([]string, error) {
	lists, err := c.query(ctx, filter{"kinds": []int{protocol.KindChannelMembers}, "#d": []string{id}})
	if len(lists) == 0 {
		return nil, err
	}
	return slices.DeleteFunc(lists[0].Values("p"), func(key string) bool { return key == c.Key.Public() }), err
}
