package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skep-relay/skep/relay/protocol"
)

// archive is a private relay that is being filled with a team's history.
type archive struct {
	*team
	stored int
	roots  []*protocol.Event // of threads, one in each channel
}

const (
	channels      = 200
	threadReplies = 20
	// leastHistory fills a page of 50 in each channel, besides its thread.
	leastHistory = channels * (1 + threadReplies + 50)
)

// measureSizes compares what people do on two relays, whose sizes are given as "SMALL,LARGE".
func measureSizes(ctx context.Context, skep target, sizes string) error {
	var small, large int
	if _, err := fmt.Sscanf(sizes, "%d,%d", &small, &large); err != nil {
		return fmt.Errorf("-sizes wants two numbers, as in 100000,10000000: %w", err)
	}
	return compareSizes(ctx, skep, small, large, func(*archive) error { return nil })
}

// measureGrowth compares what people do at a tenth of a history and at all of it, and
// then tries the full relay with a hostile key and idle, and an empty one with many sockets.
func measureGrowth(ctx context.Context, skep target, messages int) error {
	err := compareSizes(ctx, skep, messages/10, messages, func(full *archive) error {
		if err := full.neighbour(); err != nil {
			return err
		}
		if err := full.restart(); err != nil {
			return err
		}

		results.add("the full relay", full.idle()...)
		return full.ctx.Err()
	})
	if err != nil {
		return err
	}

	skep.name = "an empty relay"
	return skep.use(ctx, func(r *relay) error { return memoryWithSockets(r, 10_000) })
}

// compareSizes has two histories take turns at what people do, and hands the second to then.
func compareSizes(ctx context.Context, skep target, small, large int, then func(*archive) error) error {
	if min(small, large) < leastHistory {
		return fmt.Errorf("each relay needs at least %d messages, to fill a page in each channel", leastHistory)
	}

	skep.patience = 12 * time.Hour
	return skep.useTwo(ctx, func(first, second *relay) error {
		few, err := newArchive(first, small)
		if err != nil {
			return err
		}
		many, err := newArchive(second, large)
		if err != nil {
			return err
		}

		if err := errors.Join(few.restart(), many.restart()); err != nil {
			return err
		}

		for _, w := range everyday {
			err := latency(w.name, w.calls,
				work{first, func(i int) error { return w.do(few, i) }},
				work{second, func(i int) error { return w.do(many, i) }})
			if err != nil {
				return err
			}
		}
		return then(many)
	})
}

// newArchive fills a fresh relay with messages.
func newArchive(r *relay, messages int) (*archive, error) {
	r.name = fmt.Sprint(messages, " messages")
	t, err := r.team(8, channels)
	if err != nil {
		return nil, err
	}

	a := &archive{team: t}
	return a, a.fill(messages)
}

func (a *archive) restart() error {
	a.stop()
	return a.start()
}

// fill publishes messages up to a total. One in twenty mentions the first key, and each
// channel gets one thread.
func (a *archive) fill(total int) error {
	clients, err := a.sockets(len(a.keys))
	if err != nil {
		return err
	}
	if err := a.startThreads(clients[0]); err != nil {
		return err
	}

	for a.stored < total {
		signed := make([][]*protocol.Event, len(clients))
		for end := min(total, a.stored+20_000); a.stored < end; a.stored++ {
			var tags []protocol.Tag
			if a.stored%20 == 0 {
				tags = append(tags, protocol.Tag{"p", a.keys[0].Public()})
			}
			i := a.stored / channels % len(clients)
			signed[i] = append(signed[i], a.message(a.keys[i], a.stored, tags...))
		}

		err := together(clients, func(i int, c *client) error { return c.publish(signed[i]...) })
		if err != nil {
			return err
		}
	}

	// A search waits for the index.
	return a.ask(1, filter{"kinds": []int{protocol.KindMessage}, "search": word(0), "limit": 1})
}

func (a *archive) startThreads(c *client) error {
	a.roots = a.messages(c.key, channels)
	events := slices.Clone(a.roots)
	for i := range channels * threadReplies {
		reply := protocol.Tag{"e", a.roots[i%channels].ID, "", "reply"}
		events = append(events, a.message(c.key, i, reply))
	}

	a.stored = len(events)
	return c.publish(events...)
}

// ask sends a query as the first key, and requires that many events.
func (a *archive) ask(want int, filters ...filter) error {
	answer, err := a.post(a.keys[0], "/query", filters)
	if err != nil {
		return err
	}
	if got := int(answer.Get("#").Int()); got != want {
		return fmt.Errorf("want %d events, got %d", want, got)
	}
	return nil
}

// timeline is the kinds that Buzz Desktop asks for when it opens a channel.
var timeline = []int{
	protocol.KindMessage, protocol.KindMessageV2, protocol.KindDiff, protocol.KindSystemMessage,
	protocol.KindForumPost, protocol.KindForumComment, protocol.KindHuddleStarted,
}

func (a *archive) openChannel(i int) error {
	return a.ask(51, filter{
		"kinds": timeline, "#h": []string{a.topics[i%channels]}, "limit": 50, "top_level": true, "include_aux": true,
	})
}

func (a *archive) listChannels(int) error {
	kinds := []int{protocol.KindMessage, protocol.KindMessageV2}
	latest := make([]filter, channels)
	for i, id := range a.topics {
		latest[i] = filter{"kinds": kinds, "#h": []string{id}, "limit": 1}
	}
	return cmp.Or(
		a.ask(channels, filter{"kinds": []int{protocol.KindChannelMembers}, "#p": []string{a.keys[0].Public()}}),
		a.ask(channels, filter{"kinds": []int{protocol.KindChannelMetadata}, "#d": a.topics}),
		a.ask(channels, latest...),
	)
}

// everyday is what people ask of a history.
var everyday = []struct {
	name  string
	calls int
	do    func(a *archive, i int) error
}{
	{"Open a channel", 200, (*archive).openChannel},
	{"Open a thread", 200, func(a *archive, i int) error {
		thread := filter{"kinds": timeline, "#e": []string{a.roots[i].ID}, "depth_limit": 64}
		return a.ask(threadReplies, thread)
	}},
	{"Mentions", 200, func(a *archive, _ int) error {
		return a.ask(20, filter{"kinds": timeline, "feed_types": []string{"mentions"}})
	}},
	{"Search", 50, func(a *archive, i int) error {
		return a.ask(20, filter{"kinds": timeline, "search": word(uint64(i)), "limit": 20})
	}},
	{"Channel list", 30, (*archive).listChannels},
}

// neighbour measures one key's latency while another, on eight sockets, asks for what
// makes the relay read all of its history and find nothing.
func (a *archive) neighbour() error {
	measure := func(beside string) error {
		a.name = beside
		return latency("Open a channel, as a neighbour", 1000, work{a.relay, a.openChannel})
	}
	if err := measure("a quiet key"); err != nil {
		return err
	}

	worst := []filter{
		{"kinds": []int{protocol.KindMessage}, "#h": a.topics, "authors": []string{a.owner.Public()}},
		{"kinds": []int{protocol.KindNote}, "search": "-nothing"},
	}
	var done atomic.Bool
	var load errgroup.Group
	for i := range 8 {
		c, err := a.dial(a.keys[1])
		if err != nil {
			return err
		}

		load.Go(func() error {
			for !done.Load() {
				if err := c.subscribe(0, worst[i%len(worst)]); err != nil {
					return err
				}
			}
			return nil
		})
	}

	err := measure("a hostile key")
	done.Store(true)
	// A hostile key that was refused would have left a quiet relay to measure.
	return errors.Join(err, load.Wait())
}
