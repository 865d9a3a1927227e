package client

import (
	"context"
	"slices"
	"time"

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
	expires time.Time
}

// lookUp returns the labels of keys and channel ids. One that has no name is missing.
func (c *Client) lookUp(ctx context.Context, subjects []string) (map[string]label, error) {
	labels, now := map[string]label{}, c.clock.Now()
	var unknown []string
	for _, subject := range slices.Compact(slices.Sorted(slices.Values(subjects))) {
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
				labels[e.PubKey] = label{name: profile.NameIn(e)}
			} else {
				ch := channelIn(e)
				labels[ch.ID] = label{name: ch.Name, kind: ch.Type}
			}
		}

		for _, subject := range part {
			c.labels.Add(subject, label{labels[subject].name, labels[subject].kind, now.Add(labelLife)})
		}
	}
	return labels, nil
}
