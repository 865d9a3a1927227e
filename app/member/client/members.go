package client

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// Member is a person or an agent.
type Member struct {
	// Name is the one in their profile, or "".
	Name   string `json:"name"`
	Pubkey string `json:"pubkey"`
	// Role is the one in the channel that was asked about, or else in the community.
	Role  string `json:"role,omitempty"`
	Agent bool   `json:"agent,omitempty"`
	// Presence is what their app last said, such as "online" or "away", or "" if none is connected.
	Presence string `json:"presence,omitempty"`
}

// Members lists a channel's members, or with "" the community's: those who are there first, and then by name.
func (c *Client) Members(ctx context.Context, nameOrID string) ([]Member, error) {
	members, err := c.membersOf(ctx, nameOrID)
	if err != nil {
		return nil, err
	}

	presence := map[string]string{}
	for keys := range slices.Chunk(keysOf(members), pageSize) {
		statuses, err := c.query(ctx, filter{"kinds": []int{protocol.KindPresence}, "authors": keys})
		if err != nil {
			return nil, err
		}
		for _, status := range statuses {
			presence[status.Tag("p")] = status.Content
		}
	}

	present, absent := []Member{}, []Member{}
	for _, m := range members {
		if m.Presence = presence[m.Pubkey]; m.Presence != "" {
			present = append(present, m)
		} else {
			absent = append(absent, m)
		}
	}
	return append(present, absent...), nil
}

func (c *Client) membersOf(ctx context.Context, nameOrID string) ([]Member, error) {
	if nameOrID == "" {
		return c.communityMembers(ctx)
	}

	ch, err := c.FindChannel(ctx, nameOrID)
	if err != nil {
		return nil, err
	}
	return c.channelMembers(ctx, ch.ID)
}

func (c *Client) channelMembers(ctx context.Context, id string) ([]Member, error) {
	lists, err := c.query(ctx, filter{"kinds": []int{protocol.KindChannelMembers}, "#d": []string{id}, "limit": 1})
	if err != nil {
		return nil, err
	}
	return c.withNames(ctx, listedIn(lists))
}

// communityMembers also looks in the channels, since no roster has an open relay's visitors, or the
// agents that are admitted through their owners.
func (c *Client) communityMembers(ctx context.Context) ([]Member, error) {
	rosters, err := c.query(ctx, filter{"kinds": []int{protocol.KindRoster}, "limit": 1})
	if err != nil {
		return nil, err
	}

	lists, err := c.all(ctx, filter{"kinds": []int{protocol.KindChannelMembers}})
	if err != nil {
		return nil, err
	}

	known := map[string]Member{}
	for _, m := range listedIn(lists) {
		known[m.Pubkey] = Member{Pubkey: m.Pubkey, Agent: m.Agent || known[m.Pubkey].Agent}
	}
	for _, m := range listedIn(rosters) {
		m.Agent = known[m.Pubkey].Agent
		known[m.Pubkey] = m
	}
	return c.withNames(ctx, slices.Collect(maps.Values(known)))
}

// listedIn reads rosters, or channels' lists of members. In both, a tag ends with the role.
func listedIn(lists []*protocol.Event) (members []Member) {
	for _, list := range lists {
		for _, tag := range list.Tags {
			if len(tag) > 2 && (tag[0] == "p" || tag[0] == "member") {
				role := tag[len(tag)-1]
				members = append(members, Member{Pubkey: tag[1], Role: role, Agent: role == string(channel.Bot)})
			}
		}
	}
	return members
}

// withNames gives members the names that they have now, and sorts them by those.
func (c *Client) withNames(ctx context.Context, members []Member) ([]Member, error) {
	for _, m := range members { // a name may be newer than the cache
		c.labels.Remove(m.Pubkey)
	}

	labels, err := c.lookUp(ctx, keysOf(members))
	for i, m := range members {
		members[i].Name, members[i].Agent = labels[m.Pubkey].name, m.Agent || labels[m.Pubkey].agent
	}

	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Pubkey, b.Pubkey))
	})
	return members, err
}

func keysOf(members []Member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.Pubkey
	}
	return keys
}

// others returns keys without the client's own.
func (c *Client) others(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == c.Key.Public() })
}

// directory lets members be found by name. A name that the client shares with another means that other.
func (c *Client) directory(members []Member) *profile.Directory {
	d, me := &profile.Directory{}, Member{}
	for _, m := range members {
		if m.Pubkey == c.Key.Public() {
			me = m
		} else {
			d.Add(m.Name, m.Pubkey, m.Agent)
		}
	}

	if me.Pubkey != "" && len(d.Named(me.Name)) == 0 {
		d.Add(me.Name, me.Pubkey, me.Agent)
	}
	return d
}

// findMembers returns the keys that names or keys stand for. What reads as a key is never taken for a name.
func (c *Client) findMembers(ctx context.Context, namesOrKeys []string) (keys []string, err error) {
	if len(namesOrKeys) == 0 {
		return nil, nil
	}

	members, err := c.communityMembers(ctx)
	if err != nil {
		return nil, err
	}

	names := c.directory(members)
	for _, typed := range namesOrKeys {
		key, err := findMember(names, strings.TrimPrefix(strings.TrimSpace(typed), "@"))
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func findMember(names *profile.Directory, typed string) (string, error) {
	if profile.LooksLikeKey(typed) {
		return protocol.ParseKey(typed)
	}

	keys := names.Named(typed)
	switch len(keys) {
	case 0:
		return "", fmt.Errorf("nobody here is named %.64q", typed)
	case 1:
		return keys[0], nil
	}

	var npubs []string
	for _, key := range keys {
		npubs = append(npubs, protocol.Npub(key))
	}
	return "", fmt.Errorf("%d members are named %q; give the key of one: %s",
		len(keys), typed, strings.Join(npubs, ", "))
}
