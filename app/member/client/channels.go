package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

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
	// With names the others in a direct conversation.
	With []string `json:"with,omitempty"`

	party []string // the keys in a direct conversation, sorted
}

func channelIn(metadata *protocol.Event) Channel {
	return Channel{
		ID: metadata.Tag("d"), Name: metadata.Tag("name"), About: metadata.Tag("about"),
		Type:    channel.Type(metadata.Tag("t")),
		Private: metadata.Named("private") != nil, Archived: metadata.Tag("archived") == "true",
		party: slices.Sorted(slices.Values(metadata.Values("p"))),
	}
}

// Channels lists the channels and direct conversations by name.
func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	channels, err := c.channels(ctx)
	if err != nil {
		return nil, err
	}

	var keys []string
	for _, ch := range channels {
		keys = append(keys, ch.party...)
	}

	labels, err := c.lookUp(ctx, keys)
	for i, ch := range channels {
		for _, key := range c.others(ch.party) {
			channels[i].With = append(channels[i].With, called(labels, key))
		}
	}
	return channels, err
}

// channels is Channels without the names of those in direct conversations.
func (c *Client) channels(ctx context.Context) ([]Channel, error) {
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
// "@Name", or "@Name,@Other", is the direct conversation with those members.
func (c *Client) FindChannel(ctx context.Context, nameOrID string) (Channel, error) {
	all, err := c.channels(ctx)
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

	switch {
	case len(ids) == 0 && namesMembers(nameOrID):
		return c.findDM(ctx, all, nameOrID)
	case len(ids) == 0:
		return Channel{}, fmt.Errorf("there is no channel %q, or it is private and this key is not in it", nameOrID)
	case len(ids) == 1:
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

	err = c.publish(ctx, protocol.KindJoinChannel, "", protocol.Tags{{"h", ch.ID}, nonce()})
	ch.Joined = err == nil
	return ch, err
}

// NewChannel describes a channel to make.
type NewChannel struct {
	Name, About string
	Private     bool
	// Members are names or keys, to be added beside the client, who is the owner.
	Members []string
}

// CreateChannel makes a channel. It refuses a name that is in use, by which neither could be found.
func (c *Client) CreateChannel(ctx context.Context, wanted NewChannel) (Channel, error) {
	made := Channel{
		ID: uuid.NewString(), Name: channel.CleanName(wanted.Name), About: strings.TrimSpace(wanted.About),
		Type: channel.Stream, Private: wanted.Private, Joined: true,
	}

	all, err := c.channels(ctx)
	if err != nil {
		return Channel{}, err
	}
	if slices.ContainsFunc(all, func(ch Channel) bool { return strings.EqualFold(ch.Name, made.Name) }) {
		return Channel{}, fmt.Errorf("there is already a channel named %q", made.Name)
	}

	keys, err := c.findMembers(ctx, wanted.Members)
	if err != nil {
		return Channel{}, err
	}

	tags := protocol.Tags{{"h", made.ID}, {"name", made.Name}}
	if made.About != "" {
		tags = append(tags, protocol.Tag{"about", made.About})
	}
	if made.Private {
		tags = append(tags, protocol.Tag{"visibility", "private"})
	}
	if err := c.publish(ctx, protocol.KindCreateChannel, "", tags); err != nil {
		return Channel{}, err
	}

	if err := c.add(ctx, made.ID, keys); err != nil {
		return made, fmt.Errorf("the channel is made, but %w", err)
	}
	return made, nil
}

// AddMembers adds members, by their names or keys, to a channel.
func (c *Client) AddMembers(ctx context.Context, nameOrID string, namesOrKeys []string) (Channel, error) {
	ch, err := c.FindChannel(ctx, nameOrID)
	if err != nil {
		return ch, err
	}

	keys, err := c.findMembers(ctx, namesOrKeys)
	if err != nil {
		return ch, err
	}
	return ch, c.add(ctx, ch.ID, keys)
}

func (c *Client) add(ctx context.Context, id string, keys []string) error {
	for _, key := range c.others(keys) {
		if err := c.publish(ctx, protocol.KindPutUser, "", protocol.Tags{{"h", id}, {"p", key}, nonce()}); err != nil {
			return fmt.Errorf("%s was not added: %w", protocol.Npub(key), err)
		}
	}
	return nil
}
