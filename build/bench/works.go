package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// work is some measurements that share a fresh relay.
type work struct {
	name string
	run  func(*relay) ([]sample, error)
}

var works = []work{
	{"ingest and history", ingestAndHistory},
	{"fan-out", fanOut},
	{"latency", timeToOK},
	{"memory", func(r *relay) ([]sample, error) { return hold(r, 1000) }},
}

func ingestAndHistory(r *relay) ([]sample, error) {
	const sockets, events = 16, 20_000
	t, err := r.team(sockets, 20)
	if err != nil {
		return nil, err
	}
	clients, err := t.sockets(sockets)
	if err != nil {
		return nil, err
	}
	signed := make([][]*protocol.Event, sockets)
	for i, c := range clients {
		signed[i] = t.messages(c.key, events/sockets)
	}
	var samples []sample
	ingest := func() error {
		s, err := r.rate("Ingest", events, func() error {
			return together(clients, func(i int, c *client) error { return c.publish(signed[i]...) })
		})
		samples = append(samples, s)
		return err
	}
	if !r.searches {
		err = ingest()
	} else { // a search waits for the index
		var indexed sample
		indexed, err = r.rate("Ingest, until indexed", events, func() error {
			return cmp.Or(ingest(), clients[0].subscribe(1, filter{"kinds": []int{t.kind}, "search": word(0), "limit": 1}))
		})
		samples = append(samples, indexed)
	}
	for _, limit := range []int{500, 50} {
		if err != nil {
			break
		}
		var s sample
		s, err = history(t, clients[:8], limit)
		samples = append(samples, s)
	}
	return samples, err
}

func history(t *team, clients []*client, limit int) (sample, error) {
	each := 25_000 / limit
	return t.rate(fmt.Sprint("History by tag, limit ", limit), each*len(clients), func() error {
		return together(clients, func(i int, c *client) (err error) {
			for n := 0; n < each && err == nil; n++ {
				err = c.subscribe(limit, t.about(i+n, limit))
			}
			return err
		})
	})
}

func fanOut(r *relay) ([]sample, error) {
	const subscribers, events = 500, 200
	t, err := r.team(16, 1)
	if err != nil {
		return nil, err
	}
	listeners, err := t.listeners(subscribers)
	if err != nil {
		return nil, err
	}
	publisher, err := t.dial(t.keys[0])
	if err != nil {
		return nil, err
	}
	signed, places := t.messages(publisher.key, events), map[string]int{}
	for i, e := range signed {
		places[e.ID] = i
	}
	s, err := r.rate("Fan-out", subscribers*events, func() error {
		return together(append(listeners, publisher), func(_ int, c *client) error {
			if c == publisher {
				return c.publish(signed...)
			}
			return c.receive(places)
		})
	})
	return []sample{s}, err
}

func timeToOK(r *relay) ([]sample, error) {
	t, err := r.team(1, 1)
	if err != nil {
		return nil, err
	}
	c, err := t.dial(t.keys[0])
	if err != nil {
		return nil, err
	}
	signed := t.messages(c.key, 3000)
	s, err := r.latency("Time to OK", len(signed), func(i int) error { return c.publish(signed[i]) })
	return []sample{s}, err
}

// hold measures the server's memory while it holds subscribed sockets.
func hold(r *relay, sockets int) ([]sample, error) {
	t, err := r.team(16, 1)
	if err != nil {
		return nil, err
	}
	s, err := r.measure(fmt.Sprint("Memory with ", sockets, " sockets"), "MB", func() error {
		_, err := t.listeners(sockets)
		return err
	}, func(time.Duration) float64 { return r.usage().memory.resident })
	return []sample{s}, err
}
