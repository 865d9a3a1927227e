package hub

import (
	"context"
	"fmt"
	"slices"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
)

// readers is who may read a channel, as of the last commit, or who could when it was deleted.
type readers struct {
	deleted bool
	open    bool
	dm      bool
	// members has the answer for each key that was asked about, so a change to a large channel
	// costs no more than those who listen to it.
	members  map[string]bool
	complete bool // members has them all
}

type channelKey struct {
	community community.ID
	channel   string
}

const (
	maxCachedChannels = 4096
	// mostLookups is how many keys are looked up one by one. For more, the whole channel is read.
	mostLookups = 64
)

// newReaders takes nil for a channel that does not exist, which nobody reads.
func newReaders(c *channel.Channel) *readers {
	if c == nil {
		return &readers{complete: true}
	}
	return &readers{deleted: c.Deleted, open: !c.Private, dm: c.Type == channel.DM, members: map[string]bool{}}
}

func (r *readers) admits(pass *member.Pass) bool { return r == nil || !r.deleted && r.has(pass) }

func (r *readers) has(pass *member.Pass) bool {
	for _, guest := range pass.Guests {
		if !r.dm && !r.members[guest] {
			return false
		}
	}
	return r.open || r.members[pass.Key]
}

// unknown returns the keys that has would ask about for some subscriptions, and that have not been read.
func (r *readers) unknown(subs []*subscription) (keys []string) {
	if r.complete {
		return nil
	}

	note := func(key string) {
		if _, known := r.members[key]; !known {
			keys = append(keys, key)
		}
	}
	for _, sub := range subs {
		pass := sub.session.pass.Load()
		if !r.open {
			note(pass.Key)
		}
		for _, guest := range pass.Guests {
			note(guest)
		}
	}

	slices.Sort(keys)
	return slices.Compact(keys)
}

// learn reads whether some keys are members of a channel.
func (r *readers) learn(channels channel.Store, id string, keys []string) error {
	if len(keys) > mostLookups {
		members, err := channels.Members(id)
		for _, m := range members {
			r.members[m.Key] = true
		}
		r.complete = err == nil
		return err
	}

	for _, key := range keys {
		role, err := channels.Role(id, key)
		if err != nil {
			return err
		}
		r.members[key] = role != channel.None
	}
	return nil
}

// readersOf returns a channel's readers, as far as some subscriptions need them, or nil for the global
// "channel". It is only called while changes are applied, so a commit cannot slip between the read
// and the cache.
func (h *Hub) readersOf(ctx context.Context, key channelKey, subs []*subscription) (*readers, error) {
	if key.channel == "" {
		return nil, nil
	}

	var unknown []string
	r, cached := h.readers.Get(key)
	if cached {
		unknown = r.unknown(subs)
		if len(unknown) == 0 {
			return r, nil
		}
	}

	err := h.env.DB.Read(ctx, key.community, func(tx store.Tx) error {
		if !cached {
			c, err := tx.Channels.Get(key.channel)
			if err != nil {
				return err
			}

			r = newReaders(c)
			unknown = r.unknown(subs)
		}
		return r.learn(tx.Channels, key.channel, unknown)
	})
	if err != nil {
		return nil, fmt.Errorf("reading who is in a channel: %w", err)
	}

	h.readers.Add(key, r)
	return r, nil
}
