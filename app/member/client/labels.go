package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// labelLife is how long a name is believed, so that a busy channel does not cost a
	// request for each message.
	labelLife = time.Minute
	maxLabels = 4096
)

// label is what a key or a channel is called.
type label struct {
	name    string
	kind    channel.Type // of a channel
	relay   string       // of a channel: the key that signed its name
	agent   bool         // of a key
	expires time.Time
}

func isAgent(profile *protocol.Event) bool {
	return profile.Tag("auth") != "" || gjson.Get(profile.Content, "bot").Bool()
}

// called returns the name of a key, or its npub if it has none.
func called(labels map[string]label, key string) string {
	return cmp.Or(labels[key].name, protocol.Npub(key))
}

// lookUp returns the labels of keys and channel ids. One that has no name is missing.
func (c *Client) lookUp(ctx context.Context, subjects []string) (map[string]label, error) {
	labels, now := map[string]label{}, c.clock.Now()
	var unknown []string
	for _, subject := range distinct(subjects) {
		if known, _ := c.labels.Get(subject); now.Before(known.expires) {
			labels[subject] = known
		} else {
			unknown = append(unknown, subject)
		}
	}

	for part := range slices.Chunk(unknown, pageSize) {
		keys := slices.DeleteFunc(slices.Clone(part), func(subject string) bool { return !protocol.IsID(subject) })
		events, err := c.query(ctx,
			filter{"kinds": []int{protocol.KindProfile}, "authors": keys},
			filter{"kinds": []int{protocol.KindChannelMetadata}, "#d": part})
		if err != nil {
			return nil, err
		}

		for _, e := range events {
			if e.Kind == protocol.KindProfile {
				labels[e.PubKey] = label{name: profile.NameIn(e), agent: isAgent(e)}
			} else {
				ch := channelIn(e)
				labels[ch.ID] = label{name: ch.Name, kind: ch.Type, relay: e.PubKey}
			}
		}

		for _, subject := range part {
			fresh := labels[subject]
			fresh.expires = now.Add(labelLife)
			c.labels.Add(subject, fresh)
		}
	}
	return labels, nil
}
